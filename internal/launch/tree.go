package launch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
)

// An Entry is a launch that has been found, and whose buffers are not kept.
type Entry struct {
	Path, Name, Binary string
	// Forced says that it is for whatever kernel is at hand, and not only for those of its name.
	Forced bool
}

// List finds the launches at a path: a YAML file, a captured folder, or a tree of those folders.
func List(path string) (entries []Entry, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() || exists(filepath.Join(path, catalog.LaunchSizes)) {
		l, err := Read(path)
		if err != nil {
			return nil, err
		}
		return []Entry{{Path: path, Name: l.Name, Binary: l.Binary, Forced: l.Name == ""}}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != catalog.LaunchSizes {
			return fileError(filepath.Join(path, name), err)
		}
		l := newLaunch(filepath.Join(path, filepath.Dir(name)))
		err = l.readProgram()
		entries = append(entries, Entry{Path: l.Path, Name: l.Name, Binary: l.Binary})
		return err
	})
	if err == nil && entries == nil {
		err = fmt.Errorf("%s: has no %s, nor has any folder in it, so it is not a launch", path, catalog.LaunchSizes)
	}
	return entries, err
}

// Runs reports whether the launch's own kernel has the very code of k.
func (e Entry) Runs(k *decode.Kernel) bool {
	found, err := newLaunch(e.Path).find(e.Binary, e.Name, k.Platform)
	if err != nil {
		return false
	}
	own, err := found.Decode()
	return err == nil && slices.Equal(own.Instructions, k.Instructions)
}
