package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/container/debugline"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/stats"
)

// Sources finds source text for any number of kernels at once, and remembers
// what it lacked so that this can be said once.
type Sources struct {
	files *debugline.Sources

	mu           sync.Mutex
	withoutLines map[string]bool // files
	read         map[string]bool // the base names of the source files that were found
	damage       []string
}

// NewSources looks for moved source files in dirs.
func NewSources(dirs ...string) *Sources {
	return &Sources{files: debugline.NewSources(dirs...), withoutLines: map[string]bool{}, read: map[string]bool{}}
}

func (s *Sources) linesOf(k *catalog.Kernel) *debugline.Lines {
	lines, err := k.Lines()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.damage = append(s.damage, err.Error())
	} else if lines == nil && !k.Stub {
		s.withoutLines[k.Where()] = true
	}
	return lines
}

// HasRead says whether a source file with the name of the one at path was read.
func (s *Sources) HasRead(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.read[baseName(path)]
}

// Notes says what could not be shown. Kernels without debug data are
// mentioned only if the user asked for source lines.
func (s *Sources) Notes(asked bool) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	notes := slices.Compact(slices.Sorted(slices.Values(s.damage)))
	var bare []string
	for file := range s.withoutLines {
		bare = append(bare, file)
	}
	if asked && len(bare) > 0 {
		notes = append(notes, "no debug data in "+firstOf(bare)+", so no source lines; build with -g (oneDNN's dumps never have any)")
	}
	if missing := s.files.Missing(); len(missing) > 0 {
		notes = append(notes, "source not found: "+firstOf(missing)+"; give its folder with --source-path")
	}
	return notes
}

func firstOf(files []string) string {
	if len(files) == 1 {
		return files[0]
	}
	return slices.Min(files) + " and " + plain.Count(len(files)-1, "more file")
}

// findOrigins reads the line table, or guesses at regions where ngen wrote the code.
func (s *Side) findOrigins() {
	if s.hasOrigins {
		return
	}
	s.hasOrigins, s.lines = true, s.sources.linesOf(s.Kernel)
	if s.lines == nil && hazard.IsAllNgen(s.Graph) {
		s.regions = s.Stats().Regions()
	}
}

func (s *Side) hasLines() bool {
	s.findOrigins()
	return s.lines != nil
}

// Position returns the source line of instruction i, if the kernel has debug data for it.
func (s *Side) Position(i int32) (debugline.Position, bool) {
	s.findOrigins()
	return s.lines.At(s.Graph.Code[i].PC)
}

// SourceText returns a line of source, if its file can be found. It is the user's text.
func (s *Side) SourceText(at debugline.Position) (string, bool) {
	text, ok := s.sources.files.Text(at)
	if ok {
		s.sources.mu.Lock()
		defer s.sources.mu.Unlock()
		s.sources.read[baseName(at.File)] = true
	}
	return text, ok
}

// Region returns the heuristic label of the code around instruction i. Only
// ngen's kernels have one.
func (s *Side) Region(i int32) string {
	s.findOrigins()
	n, _ := slices.BinarySearchFunc(s.regions, i+1, func(r stats.Region, end int32) int { return cmp.Compare(r.End, end) })
	if n == len(s.regions) {
		return ""
	}
	return s.regions[n].Label
}

func shortPosition(at debugline.Position) string {
	return baseName(at.File) + ":" + strconv.Itoa(at.Line)
}

// baseName drops the folder from a path of any system.
func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }
