package debugline

import (
	"bufio"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/xeisa/xeisa/internal/textfile"
)

// maxSourceSize is far above any source file.
const maxSourceSize = 16 << 20

// Sources finds and reads source files, each once. It may be used from many goroutines.
type Sources struct {
	dirs []string

	mu      sync.Mutex
	files   map[string][]string
	missing []string
}

// NewSources looks for each file in dirs first, under ever shorter tails of
// its recorded path, and then at that path itself.
func NewSources(dirs ...string) *Sources {
	return &Sources{dirs: dirs, files: map[string][]string{}}
}

// Text returns a line without its ending. It is the user's text: it may hold
// anything, control characters too.
func (s *Sources) Text(at Position) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines, seen := s.files[at.File]
	if !seen {
		if lines = s.read(at.File); lines == nil {
			s.missing = append(s.missing, at.File)
		}
		s.files[at.File] = lines
	}
	if at.Line < 1 || at.Line > len(lines) {
		return "", false
	}
	return lines[at.Line-1], true
}

// Missing lists the files that were asked for and not found.
func (s *Sources) Missing() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(slices.Values(s.missing))
}

func (s *Sources) read(recorded string) []string {
	// The binary may have been built on another system.
	parts := strings.FieldsFunc(recorded, func(r rune) bool { return r == '/' || r == '\\' })
	for i := range parts {
		for _, dir := range s.dirs {
			if lines := readSource(filepath.Join(dir, filepath.Join(parts[i:]...))); lines != nil {
				return lines
			}
		}
	}
	return readSource(recorded)
}

func readSource(path string) []string {
	f, ok := textfile.OpenRegular(path)
	if !ok {
		return nil
	}
	defer f.Close()
	// Files of /proc and the like are regular, claim to be empty and may never end.
	info, err := f.Stat()
	if err != nil || info.Size() > maxSourceSize {
		return nil
	}
	var lines []string
	scanner := bufio.NewScanner(textfile.AsUTF8(io.LimitReader(f, info.Size())))
	scanner.Buffer(nil, maxSourceSize)
	for scanner.Scan() {
		lines = append(lines, strings.TrimPrefix(scanner.Text(), "\ufeff"))
	}
	return lines
}
