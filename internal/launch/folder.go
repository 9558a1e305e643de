package launch

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/emulator/driver"
)

// The files that belong to one argument.
var (
	valueFile  = regexp.MustCompile(`^Argument(\d+)\.bin$`)
	localFile  = regexp.MustCompile(`^Local(\d+)\.txt$`)
	offsetFile = regexp.MustCompile(`^SVM_Arg_Offset_(\d+)\.txt$`)
	bufferFile = regexp.MustCompile(`_Arg_(\d+)_Buffer_(\d+)\.bin$`)
)

func (l *Launch) readFolder() error {
	if err := l.readSizes(filepath.Join(l.Path, catalog.LaunchSizes)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: has no worksizes.txt, so it is not a launch; give one Enqueue_ folder of a capture, or a YAML file", l.Path)
	} else if err != nil {
		return err
	}
	if err := l.readProgram(); err != nil {
		return err
	}
	return l.readArguments()
}

func (l *Launch) readProgram() error {
	name, err := l.readText(filepath.Join(l.Path, catalog.LaunchName))
	if l.Name = strings.TrimSpace(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if own := filepath.Join(l.Path, catalog.LaunchProgram); exists(own) {
		l.Binary = own
	}
	return nil
}

func (l *Launch) readArguments() error {
	shared := map[string][]byte{}
	for _, kind := range []struct {
		folder string
		name   *regexp.Regexp
		read   func(path string, argument int) error
	}{
		{"", valueFile, func(path string, n int) (err error) {
			l.Arguments[n].Value, err = l.readFile(path, maxSmallFile)
			return err
		}},
		{"", localFile, func(path string, n int) error { return l.readNumber(path, &l.Arguments[n].Local) }},
		{"", offsetFile, func(path string, n int) error { return l.readNumber(path, &l.Arguments[n].Offset) }},
		{"Pre", bufferFile, func(path string, n int) error { return l.readShared(path, &l.Arguments[n], shared) }},
	} {
		if err := l.each(kind.folder, kind.name, kind.read); err != nil {
			return err
		}
	}
	for i := range l.Arguments {
		if a := &l.Arguments[i]; a.Buffer == nil && len(a.Value) == 8 {
			a.Buffer = shared[string(a.Value)] // it may have no file of its own, but another's handle
		}
	}
	return l.each("Post", bufferFile, func(path string, n int) error {
		contents, err := l.readBuffer(path)
		if err != nil {
			return err
		}
		return fileError(path, l.expect(n, contents))
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// each calls read with each file of a subfolder whose name matches, and the argument that it names.
func (l *Launch) each(folder string, name *regexp.Regexp, read func(path string, argument int) error) error {
	folder = filepath.Join(l.Path, folder)
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fileError(folder, err)
	}
	seen := map[int]string{}
	for _, entry := range entries {
		match, path := name.FindStringSubmatch(entry.Name()), filepath.Join(folder, entry.Name())
		if match == nil || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		n, err := strconv.Atoi(match[1])
		switch {
		case err != nil || n >= MaxArguments:
			return fmt.Errorf("%s: over the limit of %d arguments", path, MaxArguments)
		case seen[n] != "":
			return fmt.Errorf("%s: is for the same argument as %s", path, seen[n])
		}
		for seen[n] = entry.Name(); len(l.Arguments) <= n; {
			l.Arguments = append(l.Arguments, driver.Argument{})
		}
		if err := read(path, n); err != nil {
			return err
		}
	}
	return nil
}

// readShared reads a buffer, unless an argument with the same handle or the same buffer number has it already.
func (l *Launch) readShared(path string, a *driver.Argument, shared map[string][]byte) (err error) {
	if a.Buffer, err = l.readBuffer(path); err != nil {
		return err
	}
	keys := []string{"number " + bufferFile.FindStringSubmatch(path)[2]}
	if !container.AllZero(a.Value) {
		keys = append(keys, string(a.Value))
	}
	for _, key := range keys {
		if earlier, known := shared[key]; known && !bytes.Equal(earlier, a.Buffer) {
			return fmt.Errorf("%s: differs from the file of another argument that is the same buffer", path)
		} else if known {
			a.Buffer = earlier
		}
	}
	for _, key := range keys {
		shared[key] = a.Buffer
	}
	return nil
}

func (l *Launch) readNumber(path string, to *int) error {
	text, err := l.readText(path)
	if err != nil {
		return err
	}
	if *to, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || *to < 0 {
		return fmt.Errorf("%s: does not hold a number of bytes", path)
	}
	return nil
}

func (l *Launch) readSizes(path string) error {
	text, err := l.readText(path)
	if err != nil {
		return err
	}
	lines := strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) != 3 {
		return fmt.Errorf("%s: needs three lines: the global size, the local size and the offset", path)
	}
	for i, sizes := range []*[]int{&l.Global, &l.Local, &l.Offset} {
		for word := range strings.FieldsSeq(lines[i]) {
			n, err := strconv.Atoi(word)
			if err != nil {
				return fmt.Errorf("%s:%d: %.40q is not a size", path, i+1, word)
			}
			*sizes = append(*sizes, n)
		}
	}
	return nil
}
