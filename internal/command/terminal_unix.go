//go:build !windows

package command

import (
	"errors"
	"syscall"
)

func enableEscapes(uintptr) bool { return true }

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
