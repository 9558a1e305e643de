package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/plain"
)

// readGivenLogs returns the log that the user gave for each input, or nil.
func readGivenLogs(paths []string, inputs int) ([]*verboseLog, error) {
	if len(paths) > 1 && len(paths) != inputs {
		return nil, fmt.Errorf("%d logs for %s; give --log once for all, or once for each", len(paths), plain.Count(inputs, "input"))
	}
	logs := make([]*verboseLog, len(paths))
	for i, path := range paths {
		f, err := os.Open(path)
		if err == nil {
			logs[i], err = parseLog(path, f)
			f.Close()
		}
		if err != nil {
			return nil, inFile(path, err)
		}
		if logs[i] == nil {
			return nil, &Error{path, "has no line of oneDNN's verbose output", "run with ONEDNN_VERBOSE=2 and save standard output"}
		}
	}
	if len(logs) == inputs {
		return logs, nil
	}
	return slices.Repeat(append(logs, nil)[:1], inputs), nil
}

// place is one folder's files and the logs that may describe them.
type place struct {
	files   []string
	logs    []*verboseLog
	kernels []*Kernel // the raw ones that were asked for
	dir     string
}

// applyLogs gives raw kernels the device and the labels of their logs.
func (s *Set) applyLogs(given []*verboseLog, options Options) {
	if !options.wantsLogs() {
		return
	}
	places, claims := s.placesOfDumps(given)
	for _, p := range places {
		switch {
		case options.CodeOnly || len(p.logs) == 0:
		case len(p.logs) == 1:
			p.label(p.logs[0], claims[p.logs[0]] > 1)
		default:
			s.Notes = append(s.Notes, fmt.Sprintf("%s: %d verbose logs, so no labels; choose one with --log", p.dir, len(p.logs)))
		}
		p.nameDevice(options.Platform)
		for _, log := range p.logs {
			s.logs = append(s.logs, log.path)
		}
	}
}

// placesOfDumps returns the folders that have raw kernels, and how many of them each log serves.
func (s *Set) placesOfDumps(given []*verboseLog) ([]*place, map[*verboseLog]int) {
	type key struct {
		dir   string
		given *verboseLog
	}
	var places []*place
	known := map[key]*place{}
	claims := map[*verboseLog]int{}
	for i, in := range s.Inputs {
		within := in.places()
		for _, k := range in.Kernels {
			if k.Format != Raw || k.Err != nil {
				continue
			}
			id := key{filepath.Dir(k.Path), given[i]}
			if k.Path == stdinPath {
				id.dir = stdinPath
			}
			p := known[id]
			if p == nil {
				p = in.placeOf(id.dir, within, given[i])
				known[id], places = p, append(places, p)
				for _, log := range p.logs {
					claims[log]++
				}
			}
			p.kernels = append(p.kernels, k)
		}
	}
	return places, claims
}

// placeOf finds a folder's logs: the one given, its own, or those of the
// nearest folder above it that is still within the input.
func (in *Input) placeOf(dir string, within map[string]*place, given *verboseLog) *place {
	p := &place{dir: dir}
	switch {
	case in.Folder:
		p.files = within[dir].files
		for below, above := "", dir; above != below && p.logs == nil; below, above = above, filepath.Dir(above) {
			if within[above] != nil {
				p.logs = within[above].logs
			}
		}
	case dir != stdinPath:
		p.lookBeside()
	}
	if given != nil {
		p.logs = []*verboseLog{given}
	}
	return p
}

// places sorts a folder's files by the folder that they are in.
func (in *Input) places() map[string]*place {
	places := map[string]*place{}
	for _, e := range in.entries {
		dir := filepath.Dir(e.path)
		if places[dir] == nil {
			places[dir] = new(place)
		}
		p := places[dir]
		p.files = append(p.files, e.name())
		if e.log != nil {
			p.logs = append(p.logs, e.log)
		}
	}
	return places
}

// lookBeside finds the logs beside a file that was named by itself. That
// folder may hold anything, so only a few likely files are opened.
func (p *place) lookBeside() {
	const mostOpened = 16
	list, _ := os.ReadDir(p.dir)
	opened := 0
	for _, item := range list {
		p.files = append(p.files, item.Name())
		if opened < mostOpened && namedAsLog(item.Name()) {
			opened++
			if log := logBeside(filepath.Join(p.dir, item.Name())); log != nil {
				p.logs = append(p.logs, log)
			}
		}
	}
}

func namedAsLog(file string) bool {
	file = strings.ToLower(file)
	return strings.Contains(file, "verbose") || slices.Contains([]string{".log", ".txt", ".out"}, filepath.Ext(file))
}

// logBeside returns nil for whatever is not a log that is quick to read.
func logBeside(path string) *verboseLog {
	f, ok := openRegular(path)
	if !ok {
		return nil
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || info.Size() > MaxFileSize {
		return nil
	}
	log, _ := parseLog(path, f)
	return log
}

// label makes every label a guess if other folders lay claim to the log too.
func (p *place) label(log *verboseLog, contested bool) {
	labels := log.labels(p.files)
	for _, k := range p.kernels {
		if k.Label = labels[filepath.Base(k.Path)]; k.Label != nil && contested {
			k.Label.Guess = true
		}
	}
}

func (p *place) nameDevice(flag decode.Platform) {
	stated, witness, err := hardwareOf(p.logs)
	for _, k := range p.kernels {
		switch {
		case k.choice.stated != 0:
		case err != nil && flag == 0:
			k.Err = inFile(k.Path, err)
		default:
			k.choice.stated, k.choice.witness = stated, witness
		}
	}
}

// hardwareOf returns what several logs allow between them.
func hardwareOf(logs []*verboseLog) (set arch.Set, witness string, err error) {
	for _, log := range logs {
		s, w, refused := log.hardware()
		if s != 0 {
			set, witness = set|s, w
		}
		if refused != nil {
			err = refused
		}
	}
	if set != 0 {
		err = nil
	}
	return set, witness, err
}
