//go:build darwin || freebsd || linux || netbsd

package oracle

import "github.com/ebitengine/purego"

// Local symbols let two releases live in one process.
func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return purego.Dlsym(library, name)
}
