package onednn

import (
	"regexp"
	"slices"
	"strings"
)

// countRunTimeShapes gives executions to the primitives whose sizes or strides are
// known only when they run. A create line has * for those, and each exec line the numbers.
func (l *Log) countRunTimeShapes() {
	created, open := map[primitive]bool{}, map[primitive][]primitive{}
	for _, c := range l.creations {
		if !created[c.primitive] && strings.Contains(c.problem+c.details, "*") {
			open[l.outline(c.primitive)] = append(open[l.outline(c.primitive)], c.primitive)
		}
		created[c.primitive] = true
	}
	if len(open) == 0 {
		return
	}
	l.executed = slices.DeleteFunc(l.executed, func(run primitive) bool { return !created[run] && l.credit(run, open[l.outline(run)]) })
	for _, c := range l.creations {
		if l.executions[c.primitive] != 0 && slices.Contains(open[l.outline(c.primitive)], c.primitive) {
			l.executed = append(l.executed, c.primitive)
		}
	}
}

// credit gives the executions of run to the candidate that it fits, and reports whether there is any.
func (l *Log) credit(run primitive, candidates []primitive) bool {
	fitting := slices.DeleteFunc(slices.Clone(candidates), func(it primitive) bool {
		return !slices.EqualFunc(size.FindAllString(it.problem, -1), size.FindAllString(run.problem, -1), func(wanted, given string) bool {
			return wanted == "*" || wanted == given
		})
	})
	for _, it := range fitting {
		if len(fitting) > 1 {
			l.executions[it] = -1
		} else if l.executions[it] >= 0 {
			l.executions[it] += l.executions[run]
		}
	}
	return len(fitting) > 0
}

var (
	size = regexp.MustCompile(`\*|\d+`)
	// layout is what follows an argument's name and data type, as in src:f16::blocked:ab::f0.
	layout = regexp.MustCompile(`:[a-z0-9]*:(blocked|any|undef):[^ ,]*`)
)

// outline is a primitive without what may be left to run time: its sizes, and the layout of its memory.
func (l *Log) outline(it primitive) primitive {
	it.problem, it.details = size.ReplaceAllString(it.problem, "*"), withoutBlanks(layout.ReplaceAllString(l.details[it], ""))
	return it
}
