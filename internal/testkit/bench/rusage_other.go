//go:build !unix

package main

import (
	"errors"
	"os"
	"time"
)

func peakMemory(*os.ProcessState) int64 { return 0 }

func ownCPU() (time.Duration, error) { return 0, errors.ErrUnsupported }
