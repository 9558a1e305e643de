package onednn

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/textfile"
)

// LogsIn lists a folder, and reads its logs. It is for the folder of a file that
// was named by itself, which may hold anything, so only a few likely files are opened.
func LogsIn(dir string) (files []string, logs []*Log) {
	const mostOpened = 16
	list, _ := os.ReadDir(dir)
	opened := 0
	for _, item := range list {
		files = append(files, item.Name())
		if opened < mostOpened && NamedAsLog(item.Name()) {
			opened++
			if log := logBeside(filepath.Join(dir, item.Name())); log != nil {
				logs = append(logs, log)
			}
		}
	}
	return files, logs
}

// NamedAsLog reports whether a file is named as people name logs.
func NamedAsLog(file string) bool {
	file = strings.ToLower(file)
	return strings.Contains(file, "verbose") || slices.Contains([]string{".log", ".txt", ".out"}, filepath.Ext(file)) && file != "a.out"
}

// logBeside returns nil for whatever is not a log that is quick to read.
func logBeside(path string) *Log {
	const maxSize = 256 << 20
	f, ok := textfile.OpenRegular(path)
	if !ok {
		return nil
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || info.Size() > maxSize {
		return nil
	}
	log, _ := ParseLog(path, f)
	return log
}
