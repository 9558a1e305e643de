package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// A store is a folder of builds and answers. Each file is named after all that
// went into it, so that one is never used for a program that has since changed.
type store struct {
	dir       string
	compilers string   // their folder; if empty, nothing that is missing is made
	used      []string // names, in order
}

// keep returns the path of a file, and makes it if it is missing.
func (s *store) keep(name, extension, recipe string, produce func() ([]byte, error)) (string, error) {
	name = fmt.Sprintf("%s.%.4x.%s", name, sha256.Sum256([]byte(recipe)), extension)
	path := filepath.Join(s.dir, name)
	if _, err := os.Stat(path); err != nil {
		if s.compilers == "" {
			return "", fmt.Errorf("%s is not stored", name)
		}
		content, err := produce()
		if err != nil {
			return "", err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return "", err
		}
	}
	s.used = append(s.used, name)
	return path, nil
}

func (s *store) answers(p *program) ([]byte, error) {
	path, err := s.keep(p.name, "out", p.reference+fmt.Sprint(p.launch()), func() ([]byte, error) { return answers(p) })
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// zebin returns the path of a build. An empty file remembers that the compiler refused.
func (s *store) zebin(p *program, b build) (string, error) {
	path, err := s.keep(p.name+"."+b.String(), "bin", p.source+strings.Join(b.arguments(p), " "), func() ([]byte, error) {
		zebin, err := b.compile(p, s.compilers)
		if errors.Is(err, errRefused) {
			log.Printf("%s.%s: %v", p.name, b, err)
			return nil, nil
		}
		return zebin, err
	})
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return "", errRefused
	}
	return path, err
}

// pack writes the files that were used as an archive.
func (s *store) pack(path string) error {
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	archive := tar.NewWriter(zipped)
	for _, name := range s.used {
		content, err := os.ReadFile(filepath.Join(s.dir, name))
		if err == nil {
			err = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))})
		}
		if err == nil {
			_, err = archive.Write(content)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), zipped.Close(), os.WriteFile(path, packed.Bytes(), 0o644))
}

// unpack adds the files of such an archive.
func (s *store) unpack(packed io.Reader) error {
	zipped, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	for archive := tar.NewReader(zipped); ; {
		header, err := archive.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		content, err := io.ReadAll(archive)
		if err := errors.Join(err, os.WriteFile(filepath.Join(s.dir, filepath.Base(header.Name)), content, 0o644)); err != nil {
			return err
		}
	}
}
