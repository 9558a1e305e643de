package catalog

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/onednn"
	"github.com/xeisa/xeisa/internal/plain"
)

// walker lists the files below a folder.
type walker struct {
	entries []*entry
	passed  int           // files that need no reading to be passed over
	hidden  int           // folders that were left out
	above   []fs.FileInfo // the folders being walked, to which a link may lead back
}

// walk lists a folder's files, oneDNN's dumps in order of their counter, and
// then its folders. It follows links and leaves hidden folders out.
func (w *walker) walk(dir *entry, info fs.FileInfo) error {
	if slices.ContainsFunc(w.above, func(above fs.FileInfo) bool { return os.SameFile(above, info) }) {
		return nil
	}
	w.above = append(w.above, info)
	defer func() { w.above = w.above[:len(w.above)-1] }()

	list, err := os.ReadDir(dir.path)
	list = programOfLaunch(list)
	slices.SortFunc(list, func(a, b fs.DirEntry) int { return compareFiles(a.Name(), b.Name()) })
	type folder struct {
		*entry
		info fs.FileInfo
	}
	var folders []folder
	for _, item := range list {
		e := dir.child(item)
		if item.Type().IsRegular() {
			w.addFile(e)
			continue
		}
		switch info, err := os.Stat(e.path); {
		case err != nil && (namedAsDump(item.Name()) || onednn.NamedAsLog(item.Name())), err == nil && info.Mode().IsRegular():
			w.addFile(e)
		case err == nil && info.IsDir() && strings.HasPrefix(item.Name(), ".") && item.Name() != ".libs": // libtool builds there
			w.hidden++
		case err == nil && info.IsDir():
			folders = append(folders, folder{e, info})
		default:
			w.passed++
		}
	}
	for _, f := range folders {
		if f.err = w.walk(f.entry, f.info); f.err != nil {
			w.entries = append(w.entries, f.entry)
		}
	}
	return err
}

func (dir *entry) child(item fs.DirEntry) *entry {
	e := &entry{
		path: filepath.Join(dir.path, item.Name()), rel: path.Join(dir.rel, item.Name()), inFolder: true,
		target: filepath.Join(dir.target, item.Name()), linked: dir.linked,
	}
	if item.Type()&fs.ModeSymlink != 0 {
		e.target, e.linked = targetOf(e.target), true
	}
	return e
}

// targetOf returns a path without links, or as it is if that cannot be done.
func targetOf(path string) string {
	absolute, err := filepath.Abs(path)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return path
	}
	return absolute
}

// capturedData is how the OpenCL Intercept Layer names arguments and buffers. Numbers often pass for code.
var capturedData = regexp.MustCompile(`^(Argument\d+|Enqueue_\d+_Kernel_.*_Arg_\d+_(Buffer|Image|SVM).*)\.(bin|raw)$`)

func (w *walker) addFile(e *entry) {
	if onednn.IsCPUDump(e.name()) || capturedData.MatchString(e.name()) {
		w.passed++
		return
	}
	w.entries = append(w.entries, e)
}

func compareFiles(a, b string) int {
	_, m := rawName(a)
	_, n := rawName(b)
	return cmp.Or(cmp.Compare(m, n), plain.CompareNaturally(a, b))
}
