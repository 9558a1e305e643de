package onednn

import (
	"slices"
	"strings"
)

// LogMarker follows "onednn", or "dnnl" before version 2.5.
const LogMarker = "dnn_verbose,"

// Log is what an ONEDNN_VERBOSE log says of a run's GPU primitives.
type Log struct {
	Path    string
	Devices []string
	// Note says why the log gives fewer labels than it might, or how it was read.
	Note string

	creations  []creation // in order; those that may have made a kernel
	executions map[primitive]int
	executed   []primitive          // in order of first execution
	details    map[primitive]string // as they were written
	runs       int                  // a log that was appended to holds several
	incomplete bool                 // some records are lost
}

// primitive identifies a primitive as well as a log can.
type primitive struct {
	kind, implementation, problem string
	details                       string // propagation, memory, attributes and algorithm, without the blanks that wrapping loses
}

func withoutBlanks(text string) string { return strings.ReplaceAll(text, " ", "") }

// A creation is a primitive, and the family of a main kernel that it makes.
type creation struct {
	primitive
	family string
}

func creationOf(it primitive) creation { return creation{it, familyOfPrimitive(it.kind)} }

// record is what follows a LogMarker.
type record struct {
	operation string   // none if it is of no interest
	fields    []string // after the operation
}

// A primitive's record has: engine, primitive, implementation, four of details, problem, time.
const primitiveFields = 9

func parseRecord(text string) record {
	// A log that was pasted from a web page has other kinds of blank.
	fields := strings.Split(strings.ReplaceAll(text, "\u00a0", " "), ",")
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	// A version, a timestamp and a component may come before the operation.
	start := slices.IndexFunc(fields[:min(len(fields), 4)], func(field string) bool {
		return field == "info" || field == "exec" || field == "create" || strings.HasPrefix(field, "create") && strings.Contains(field, "cache_")
	})
	isOther := func(field string) bool { return field == "graph" || field == "error" || field == "warn" }
	switch {
	case start < 0 && len(fields) <= 4 && !slices.ContainsFunc(fields, isOther):
		return record{operation: "cut"}
	case start < 0 || slices.ContainsFunc(fields[:start], isOther):
		return record{}
	}
	return record{fields[start], fields[start+1:]}
}

func (r record) startsRun() bool {
	return r.operation == "info" && len(r.fields) > 0 && strings.HasPrefix(r.fields[0], "oneDNN v")
}

// isCut reports whether the record is the start of one for a primitive that may run on a GPU.
func (r record) isCut() bool {
	return r.operation != "" && r.operation != "info" && len(r.fields) < primitiveFields && (len(r.fields) < 2 || strings.Contains(r.fields[0], "gpu"))
}

// logParser holds what a record needs of those before it.
type logParser struct {
	*Log
	nested []primitive // GEMMs that the next primitive may have been built on
	// lastWasNested says that another primitive made the last creation.
	lastWasNested bool
}

func newLogParser() *logParser {
	return &logParser{Log: &Log{executions: map[primitive]int{}, details: map[primitive]string{}}}
}

func (p *logParser) finish() *Log {
	p.flushNested()
	p.countRunTimeShapes()
	return p.Log
}

func (p *logParser) add(r record) {
	if r.startsRun() {
		p.runs++
	}
	if r.operation == "info" {
		p.addInfo(r.fields)
		return
	}
	if len(r.fields) < primitiveFields || !strings.Contains(r.fields[0], "gpu") {
		return
	}
	details := strings.Join(r.fields[3:7], ",")
	it := primitive{kind: r.fields[1], implementation: r.fields[2], details: withoutBlanks(details), problem: r.fields[7]}
	if len(details) > len(p.details[it]) {
		p.details[it] = details
	}
	if r.operation != "exec" {
		p.addCreation(it, r.operation)
	} else if p.executions[it]++; p.executions[it] == 1 {
		p.executed = append(p.executed, it)
	}
}

func (p *logParser) addInfo(fields []string) {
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
