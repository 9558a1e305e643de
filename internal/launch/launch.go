// Package launch reads launches from files, and compares what a run left with what they expect.
package launch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/textfile"
)

// A Launch is a captured folder or a YAML file.
type Launch struct {
	driver.Launch
	Path   string
	Binary string // the path of its own program, if it has one
	Name   string // of the kernel, if it says

	// By argument: what its buffer should hold afterwards, and the type of its elements, where the launch says.
	Expected map[int][]byte
	Types    map[int]decode.Type

	Files    []string // all that were read
	Warnings []string // about the file that Kernel last chose
	room     int64    // the bytes that may yet be read or made
}

// The limits of a launch, beside the driver's.
const (
	MaxArguments = 1024
	maxSmallFile = 1 << 20 // any but a buffer
)

func newLaunch(path string) *Launch {
	return &Launch{Path: path, Expected: map[int][]byte{}, Types: map[int]decode.Type{}, room: 2 * driver.MaxMemory}
}

// Read reads a launch from a folder that the OpenCL Intercept Layer captured, or from a YAML file.
func Read(path string) (*Launch, error) {
	l := newLaunch(path)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fileError(path, err)
	case info.IsDir():
		err = l.readFolder()
	default:
		err = l.readYAML()
	}
	return l, err
}

func fileError(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// reserve counts a buffer against the limit before it is made.
func (l *Launch) reserve(bytes int64) error {
	if l.room -= bytes; bytes > driver.MaxMemory || l.room < 0 {
		return fmt.Errorf("over the limit of %d MiB of buffers", driver.MaxMemory>>20)
	}
	return nil
}

func (l *Launch) readFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	f, ok := textfile.OpenRegular(path)
	if !ok {
		return nil, fmt.Errorf("%s: not a regular file that can be read", path)
	}
	defer f.Close()
	if info.Size() > limit {
		return nil, fmt.Errorf("%s: over the limit of %d MiB", path, limit>>20)
	}
	if err := l.reserve(info.Size()); err != nil {
		return nil, fileError(path, err)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, fileError(path, err)
	}
	l.Files = append(l.Files, path)
	return data, nil
}

func (l *Launch) readBuffer(path string) ([]byte, error) {
	data, err := l.readFile(path, driver.MaxMemory)
	if err == nil && len(data) == 0 {
		err = fmt.Errorf("%s: is empty", path)
	}
	return data, err
}

func (l *Launch) readText(path string) (string, error) {
	data, err := l.readFile(path, maxSmallFile)
	if err == nil {
		data, err = io.ReadAll(textfile.AsUTF8(bytes.NewReader(data)))
	}
	return strings.TrimPrefix(string(data), "\ufeff"), err
}

// expect records what an argument's buffer should hold afterwards.
func (l *Launch) expect(argument int, contents []byte) error {
	if argument >= len(l.Arguments) || l.Arguments[argument].Buffer == nil {
		return fmt.Errorf("argument %d has no buffer before the run", argument)
	}
	if before := len(l.Arguments[argument].Buffer); before != len(contents) {
		return fmt.Errorf("has %d bytes, and the buffer has %d before the run", len(contents), before)
	}
	l.Expected[argument] = contents
	return nil
}
