package onednn

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/textfile"
)

const (
	// LogMarker follows "onednn", or "dnnl" before version 2.5.
	LogMarker = "dnn_verbose,"
	// maxLogLine is far above oneDNN's longest line. Longer ones are other output.
	maxLogLine = 64 << 10
)

// Log is what an ONEDNN_VERBOSE log says of a run's GPU primitives.
type Log struct {
	Path       string
	Devices    []string
	creations  []creation // in order; those that may have made a kernel
	executions map[primitive]int
	executed   []primitive // in order of first execution
	runs       int         // a log that was appended to holds several
	lines      int
}

// primitive identifies a primitive as well as a log can.
type primitive struct {
	kind, implementation, problem string
	details                       string // propagation, memory, attributes and algorithm
}

// A creation is a primitive, and the family of a main kernel that it makes.
type creation struct {
	primitive
	family string
}

func creationOf(it primitive) creation { return creation{it, familyOfPrimitive(it.kind)} }

// logParser holds what a line needs of those before it.
type logParser struct {
	*Log
	nested []primitive // GEMMs that the next primitive may have been built on
	// lastWasNested says that another primitive made the last creation.
	lastWasNested bool
}

// ParseLog returns nil if the text has no line of oneDNN's.
func ParseLog(path string, text io.Reader) (*Log, error) {
	p := logParser{Log: &Log{Path: path, executions: map[primitive]int{}}}
	lines := bufio.NewReaderSize(textfile.AsUTF8(text), maxLogLine)
	for {
		line, err := lines.ReadSlice('\n')
		p.addLine(line)
		if err == io.EOF {
			break
		}
		if err != nil && err != bufio.ErrBufferFull {
			return nil, err
		}
	}
	if p.lines == 0 {
		return nil, nil
	}
	p.flushNested()
	p.countRunTimeShapes()
	return p.Log, nil
}

// addLine reads the records of a line. Anything may come before one, such as
// a timestamp, another thread's output or another record.
func (p *logParser) addLine(line []byte) {
	if !bytes.Contains(line, []byte("_verbose,")) {
		return
	}
	text := strings.ReplaceAll(string(line), "dnnl_verbose,", LogMarker)
	for _, record := range strings.Split(text, LogMarker)[1:] {
		p.lines++
		// A log that was pasted from a web page has other kinds of blank.
		fields := strings.Split(strings.ReplaceAll(record, "\u00a0", " "), ",")
		for i := range fields {
			fields[i] = strings.TrimSpace(fields[i])
		}
		p.addRecord(fields)
	}
}

func (p *logParser) addRecord(fields []string) {
	// A version, a timestamp and a component may come before the operation.
	start := slices.IndexFunc(fields[:min(len(fields), 4)], func(field string) bool {
		operation, _, _ := strings.Cut(field, ":")
		return operation == "info" || operation == "exec" || strings.HasPrefix(operation, "create")
	})
	if start < 0 || slices.Contains(fields[:start], "graph") {
		return
	}
	operation, fields := fields[start], fields[start+1:]
	if operation == "info" {
		p.addInfo(fields)
		return
	}
	// engine, primitive, implementation, four of details, problem, time
	if len(fields) < 9 || !strings.Contains(fields[0], "gpu") {
		return
	}
	it := primitive{kind: fields[1], implementation: fields[2], details: strings.Join(fields[3:7], ","), problem: fields[7]}
	switch {
	case operation == "exec":
		if p.executions[it]++; p.executions[it] == 1 {
			p.executed = append(p.executed, it)
		}
	case operation == "create" || strings.Contains(operation, "cache_"):
		p.addCreation(it, operation)
	}
}

func (p *logParser) addInfo(fields []string) {
	if len(fields) > 0 && strings.HasPrefix(fields[0], "oneDNN v") {
		p.runs++
	}
	if len(fields) < 4 || fields[0] != "gpu" || fields[1] != "engine" {
		return
	}
	for _, field := range fields[3:] {
		if name, ok := strings.CutPrefix(field, "name:"); ok && !slices.Contains(p.Devices, name) {
			p.Devices = append(p.Devices, name)
		}
	}
}

// addCreation folds the GEMM that a matmul is built on into the matmul: the
// GEMM's lines come first, and only the matmul's executions are logged.
func (p *logParser) addCreation(it primitive, operation string) {
	switch {
	case strings.HasSuffix(operation, ":cache_hit"):
	case it.kind == "gemm":
		if !slices.Contains(p.nested[max(len(p.nested)-1, 0):], it) {
			p.nested = append(p.nested, it)
		}
	default:
		if familyOfPrimitive(it.kind) == gemmFamily && len(p.nested) > 0 {
			p.nested = p.nested[:len(p.nested)-1]
		}
		p.flushNested()
		last := len(p.creations) - 1
		if it.kind == gatedMLP && p.lastWasNested && p.creations[last].family == gemmFamily {
			// Its matmul is logged before it and dumped after it, and has no exec line.
			p.creations = append(p.creations[:last], creationOf(it), creation{it, gemmFamily})
		} else {
			p.creations = append(p.creations, creationOf(it))
		}
		p.lastWasNested = strings.HasPrefix(operation, "create_nested")
	}
}

func (p *logParser) flushNested() {
	for _, it := range p.nested {
		p.creations = append(p.creations, creationOf(it))
	}
	p.nested = nil
}
