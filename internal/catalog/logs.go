package catalog

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/detect"
	"github.com/xeisa/xeisa/internal/onednn"
	"github.com/xeisa/xeisa/internal/plain"
)

// readGivenLogs returns the log that the user gave for each input, or nil.
func readGivenLogs(paths []string, inputs int) ([]*onednn.Log, error) {
	if len(paths) > 1 && len(paths) != inputs {
		return nil, fmt.Errorf("%d logs for %s; give --log once for all, or once for each", len(paths), plain.Count(inputs, "input"))
	}
	logs := make([]*onednn.Log, len(paths))
	for i, path := range paths {
		f, err := os.Open(path)
		if err == nil {
			logs[i], err = onednn.ParseLog(path, f)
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

// passOverAsLog keeps a folder's log that cannot be read from counting as a broken kernel.
func (e *entry) passOverAsLog() {
	if e.inFolder && e.err != nil && onednn.NamedAsLog(e.name()) && !namedAsDump(e.name()) {
		if _, isContent := errors.AsType[*container.Refusal](e.err); !isContent {
			cause, _ := errors.AsType[*Error](inFile(e.path, e.err))
			e.notes = append(e.notes, fmt.Sprintf("warning: %s: %s, so it gives no labels", e.path, cause.Cause))
			e.err = container.NotCode(cause.Cause, cause.Cure)
		}
	}
}

// place is one folder's files and the logs that may describe them.
type place struct {
	files   []string
	logs    []*onednn.Log
	kernels []*Kernel // the raw ones that were asked for
	dir     string
}

// applyLogs gives raw kernels the device and the labels of their logs.
func (s *Set) applyLogs(given []*onednn.Log, options Options) {
	if !options.wantsLogs() {
		return
	}
	places, claims := s.placesOfDumps(given)
	for _, p := range places {
		switch {
		case options.CodeOnly || len(p.logs) == 0:
		case len(p.logs) == 1:
			log := p.logs[0]
			p.label(log, claims[log] > 1)
			if note := log.Path + ": " + log.Note; log.Note != "" && !slices.Contains(s.Notes, note) {
				s.Notes = append(s.Notes, note)
			}
		default:
			s.Notes = append(s.Notes, fmt.Sprintf("%s: %d verbose logs, so no labels; choose one with --log", p.dir, len(p.logs)))
		}
		p.nameDevice(options.Platform)
		for _, log := range p.logs {
			s.logs = append(s.logs, log.Path)
		}
	}
}

// placesOfDumps returns the folders that have raw kernels, and how many of them each log serves.
func (s *Set) placesOfDumps(given []*onednn.Log) ([]*place, map[*onednn.Log]int) {
	type key struct {
		dir   string
		given *onednn.Log
	}
	var places []*place
	known := map[key]*place{}
	claims := map[*onednn.Log]int{}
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
func (in *Input) placeOf(dir string, within map[string]*place, given *onednn.Log) *place {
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
		p.files, p.logs = onednn.LogsIn(dir)
	}
	if given != nil {
		p.logs = []*onednn.Log{given}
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

// label makes every label a guess if other folders lay claim to the log too.
func (p *place) label(log *onednn.Log, contested bool) {
	labels := log.Labels(p.files)
	for _, k := range p.kernels {
		if k.Label = labels[unpackedName(filepath.Base(k.Path))]; k.Label != nil && contested {
			k.Label.Guess = true
		}
	}
}

func (p *place) nameDevice(flag decode.Platform) {
	stated, witness, err := detect.OfLogs(p.logs)
	for _, k := range p.kernels {
		switch {
		case k.choice.Stated != 0:
		case err != nil && flag == 0:
			k.Err = inFile(k.Path, err)
		default:
			k.choice.Stated, k.choice.Witness = stated, witness
		}
	}
}
