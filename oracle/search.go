package oracle

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const cure = "name it in $IGA_LIB, or install it with scripts/get-iga"

// search never passes over $IGA_LIB: testing against another library than the
// one the user named would be worse than failing.
func search(load func(path string) (*Library, error)) (*Library, error) {
	if path := os.Getenv("IGA_LIB"); path != "" {
		l, err := load(inFolder(path))
		if err != nil {
			return nil, fmt.Errorf("$IGA_LIB: %w", err)
		}
		return l, nil
	}
	var unusable error
	for _, path := range append(installed(), fileNames()...) {
		l, err := load(path)
		if err == nil {
			return l, nil
		}
		if unusable == nil && (filepath.IsAbs(path) || errors.Is(err, ErrTooOld)) {
			unusable = err
		}
	}
	if unusable != nil {
		return nil, fmt.Errorf("%w; find a working one and %s", unusable, cure)
	}
	return nil, fmt.Errorf("%w (%s) in the oneAPI folders or the system's paths; %s",
		ErrNotFound, strings.Join(fileNames(), ", "), cure)
}

// fileNames lists the library's names, which the system's loader looks for in
// its own paths.
func fileNames() []string {
	switch runtime.GOOS {
	case "windows":
		return []string{"iga64.dll"}
	case "darwin":
		return []string{"libiga64.dylib"}
	}
	return []string{"libiga64.so", "libiga64.so.2", "libiga64.so.1"}
}

// installed lists the libraries in the known folders, best first.
func installed() []string {
	var found []string
	for _, pattern := range folderPatterns() {
		folders, _ := filepath.Glob(pattern) // a root that is no pattern matches nothing
		slices.Reverse(folders)              // "latest", then the newest release
		for _, folder := range folders {
			if path := inFolder(folder); path != folder {
				found = append(found, path)
			}
		}
	}
	return found
}

func folderPatterns() []string {
	var patterns []string
	if cache, err := os.UserCacheDir(); err == nil {
		patterns = append(patterns, filepath.Join(cache, "iga", "pinned"), filepath.Join(cache, "iga", "latest"))
	}
	for _, root := range oneAPIRoots() {
		for _, sub := range []string{"opt/debugger/lib", "gdb/intel64/lib", "opt/debugger/bin", "lib"} {
			patterns = append(patterns, filepath.Join(root, "debugger", "*", sub))
		}
	}
	return patterns
}

func oneAPIRoots() []string {
	var roots []string
	if root := os.Getenv("ONEAPI_ROOT"); root != "" {
		roots = append(roots, root)
	}
	if runtime.GOOS == "windows" {
		return append(roots, filepath.Join(os.Getenv("ProgramFiles(x86)"), "Intel", "oneAPI"))
	}
	if home, err := os.UserHomeDir(); err == nil {
		roots = append(roots, filepath.Join(home, "intel", "oneapi"))
	}
	return append(roots, "/opt/intel/oneapi")
}

// inFolder returns the library in the folder at path, or else path. A file
// that exists is made absolute, or the loader would look for it elsewhere.
func inFolder(path string) string {
	for _, name := range append(fileNames(), "") {
		file, err := filepath.Abs(filepath.Join(path, name))
		if info, statErr := os.Stat(file); err == nil && statErr == nil && !info.IsDir() {
			return file
		}
	}
	return path
}
