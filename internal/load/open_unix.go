//go:build unix

package load

import (
	"os"
	"syscall"
)

// openFile is os.Open without the five calls that find out that a file cannot be polled.
func openFile(path string) (*os.File, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return os.Open(path) // which tries again if it was interrupted, or words the error
	}
	return os.NewFile(uintptr(fd), path), nil
}
