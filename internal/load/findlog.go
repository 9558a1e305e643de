package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// readGivenLogs returns the log that the user gave for each input, or nil.
func readGivenLogs(paths []string, inputs int) ([]*verboseLog, error) {
	if len(paths) > 1 && len(paths) != inputs {
		return nil, fmt.Errorf("%d logs for %s; give --log once for all, or once for each", len(paths), count(inputs, "input"))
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

// place is one folder's dumps and the logs that may describe them.
type place struct {
	files []string
	logs  []*verboseLog
}

// applyLogs gives raw kernels the device and the labels of their logs.
func (s *Set) applyLogs(given []*verboseLog, options Options) {
	if !options.wantsLogs() {
		return
	}
	beside := map[string]*place{}
	for i, in := range s.Inputs {
		var dirs []string
		kernels := map[string][]*Kernel{}
		for _, k := range in.Kernels {
			if dir := filepath.Dir(k.Path); k.Format == Raw && k.Err == nil {
				if kernels[dir] == nil {
					dirs = append(dirs, dir)
				}
				kernels[dir] = append(kernels[dir], k)
			}
		}
		places := in.places()
		for _, dir := range dirs {
			var p place
			switch {
			case in.Folder:
				p = *places[dir]
			case in.Path != stdinPath:
				if beside[dir] == nil {
					beside[dir] = lookBeside(dir)
				}
				p = *beside[dir]
			}
			if given[i] != nil {
				p.logs = given[i : i+1]
			}
			s.applyPlace(dir, p, kernels[dir], options)
		}
	}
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
func lookBeside(dir string) *place {
	const mostOpened = 16
	p := new(place)
	list, _ := os.ReadDir(dir)
	opened := 0
	for _, item := range list {
		p.files = append(p.files, item.Name())
		if opened < mostOpened && namedAsLog(item.Name()) {
			opened++
			if log := logBeside(filepath.Join(dir, item.Name())); log != nil {
				p.logs = append(p.logs, log)
			}
		}
	}
	return p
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

func (s *Set) applyPlace(dir string, p place, kernels []*Kernel, options Options) {
	if len(p.logs) == 0 {
		return
	}
	stated, witness, err := hardwareOf(p.logs)
	var labels map[string]*Label
	switch {
	case options.CodeOnly:
	case len(p.logs) == 1:
		labels = p.logs[0].labels(p.files)
	default:
		if note := fmt.Sprintf("%s: %d verbose logs, so no labels; choose one with --log", dir, len(p.logs)); !slices.Contains(s.Notes, note) {
			s.Notes = append(s.Notes, note)
		}
	}
	for _, k := range kernels {
		k.Label = labels[filepath.Base(k.Path)]
		switch {
		case k.choice.stated != 0:
		case err != nil && options.Platform == 0:
			k.Err = inFile(k.Path, err)
		default:
			k.choice.stated, k.choice.witness = stated, witness
		}
	}
}

// hardwareOf returns what several logs allow between them.
func hardwareOf(logs []*verboseLog) (set platformSet, witness string, err error) {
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
