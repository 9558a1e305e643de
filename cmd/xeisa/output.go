package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/xeisa/xeisa/internal/command"
)

const outputBuffer = 64 << 10

// writeTo gives write a buffer on the file at path, or on stdout if there is
// no path. The file appears whole or not at all, and is none of the inputs.
func writeTo(path string, stdout io.Writer, inputs []string, write func(*bufio.Writer) error) error {
	if path == "" || path == "-" {
		return buffered(stdout, write)
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, syscall.ELOOP):
		return fmt.Errorf("%s: cannot be written: its links lead in a circle; mend the link, or give -o another place", path)
	case err != nil:
		err = replace(path, nil, write)
	case !old.Mode().IsRegular():
		err = writeInPlace(path, write)
	case isAmong(old, inputs):
		return errOverwrite(path)
	default:
		err = replace(path, old, write)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: cannot be written: %v; give -o another place", path, cause.Err)
	}
	return err
}

func errOverwrite(path string) error {
	return fmt.Errorf("%s: is an input, and would be lost; give -o another name", path)
}

func buffered(to io.Writer, write func(*bufio.Writer) error) error {
	w := bufio.NewWriterSize(to, outputBuffer)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}

func isAmong(file fs.FileInfo, paths []string) bool {
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == "-" {
			info, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(file, info) {
			return true
		}
	}
	return false
}

// writeInPlace is for devices and pipes, which a rename would replace.
func writeInPlace(path string, write func(*bufio.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(f, write), f.Close())
}

// replace writes a draft beside path and renames it once it is whole.
func replace(path string, old fs.FileInfo, write func(*bufio.Writer) error) error {
	path = throughLinks(path)
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf(".xeisa-%016x.tmp", rand.Uint64()))
	defer removeOnSignal(draft)()
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	if old != nil {
		f.Chmod(old.Mode()) // not every file system has modes
	}
	if err := errors.Join(buffered(f, write), f.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// throughLinks returns the file that path leads to, which need not exist yet.
func throughLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir, path = resolved+string(filepath.Separator), filepath.Join(resolved, name)
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = target; !filepath.IsAbs(target) {
			path = dir + target // not cleaned, since .. may follow a link
		}
	}
	return path
}

// removeOnSignal removes a file if the process is stopped before stop is called.
func removeOnSignal(path string) (stop func()) {
	signals := make(chan os.Signal, 1)
	for _, s := range [...]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE} {
		if !signal.Ignored(s) { // as nohup has SIGHUP
			signal.Notify(signals, s)
		}
	}
	go func() {
		if _, signalled := <-signals; signalled {
			os.Remove(path)
			os.Exit(int(command.Trouble))
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}
