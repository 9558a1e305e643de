package onednn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/plain"
)

// Label says which primitive of a verbose log a dump belongs to.
type Label struct {
	Primitive      string // such as "convolution"
	Implementation string // such as "jit:ir"
	Problem        string // such as "mb32_ic64oc64_ih56oh56kh3sh1dh0ph1"
	Details        string // propagation kind, memory descriptors, attributes and algorithm

	// Executions counts the primitive's exec lines. It is -1 if the log has none at
	// all, or does not tell which of several primitives with run-time shapes ran.
	Executions int
	// Guess is set when the label rests on the order of creation. Otherwise
	// the log has no other primitive that the dump could belong to.
	Guess bool
}

func (l *Label) String() string {
	text := l.Primitive + " " + l.Problem
	switch {
	case l.Executions == 0:
		text += ", never run"
	case l.Executions > 0:
		text += ", " + plain.Count(l.Executions, "run")
	}
	if l.Guess {
		text += " (guess)"
	}
	return text
}

// A family is the primitives that make kernels of one name.
const (
	gemmFamily = "gemm"
	convFamily = "conv"
	gatedMLP   = "gated_mlp"
)

func familyOfPrimitive(kind string) string {
	switch kind {
	case "matmul", "inner_product", "gemm":
		return gemmFamily
	case "convolution", "deconvolution":
		return convFamily
	}
	return kind
}

// familyOfKernel returns the family that makes a kernel, if its name tells. A
// primitive has one main kernel, and may have helpers that are dumped after it.
func familyOfKernel(name string) (family string, helper bool) {
	switch name {
	case "conv_reorder", "reorder", "zero_out":
		return convFamily, true
	}
	for _, part := range [...]string{"systolic_gemm_copy", "gemm_zero_fill", "gemm_post_ops"} {
		if strings.Contains(name, part) {
			return gemmFamily, true
		}
	}
	for _, rule := range [...]struct{ part, family string }{
		{"sdpa", "sdpa"}, {"reorder", "reorder"}, {"gemm", gemmFamily}, {"matmul", gemmFamily}, {"inner_product", gemmFamily},
		{"conv", convFamily}, {"pool", "pooling"}, {"eltwise", "eltwise"}, {"softmax", "softmax"}, {"binary", "binary"},
		{"bnorm", "batch_normalization"}, {"lnorm", "layer_normalization"}, {"gnorm", "group_normalization"},
		{"concat", "concat"}, {"reduc", "reduction"}, {"resampling", "resampling"}, {"prelu", "prelu"},
		{"shuffle", "shuffle"}, {"lrn", "lrn"}, {gatedMLP, gatedMLP}, {"_sum", "sum"},
	} {
		if strings.Contains(name, rule.part) {
			return rule.family, false
		}
	}
	return "", false
}

// dump is a oneDNN dump as far as its file name tells.
type dump struct {
	file, family string
	helper       bool
	counter      int
	creation     int // index in the log's creations, or -1
}

// Labels returns the labels that a log supports, by file name. Logs carry no
// id of a kernel, so the evidence is names, counts and order.
func (l *Log) Labels(files []string) map[string]*Label {
	var dumps []dump
	for _, file := range files {
		if name, counter, _ := ParseDumpName(file); counter != NoCounter {
			family, helper := familyOfKernel(name)
			dumps = append(dumps, dump{file, family, helper, counter, -1})
		}
	}
	slices.SortStableFunc(dumps, func(a, b dump) int { return cmp.Compare(a.counter, b.counter) })
	// A counter that comes twice was left by another run.
	oneRun := l.runs <= 1 && len(slices.CompactFunc(slices.Clone(dumps), func(a, b dump) bool { return a.counter == b.counter })) == len(dumps)
	if oneRun {
		l.matchInOrder(dumps)
	}

	sole := l.solePrimitives()
	mains := map[string]int{}
	for _, d := range dumps {
		if !d.helper {
			mains[d.family]++
		}
	}
	labels := map[string]*Label{}
	for i, d := range dumps {
		if d.helper && i > 0 && dumps[i-1].family == d.family {
			dumps[i].creation = dumps[i-1].creation
		}
		if it, ok := sole[d.family]; ok && mains[d.family] == 1 {
			labels[d.file] = l.label(it, !oneRun)
		} else if dumps[i].creation >= 0 {
			labels[d.file] = l.label(l.creations[dumps[i].creation].primitive, true)
		}
	}
	return labels
}

// solePrimitives returns the primitive of each family that has only one.
func (l *Log) solePrimitives() map[string]primitive {
	sole, several := map[string]primitive{}, map[string]bool{}
	all := slices.Clone(l.creations)
	for _, it := range l.executed {
		all = append(all, creationOf(it))
	}
	for _, c := range all {
		if other, ok := sole[c.family]; ok && other != c.primitive || several[c.family] {
			several[c.family] = true
			delete(sole, c.family)
			continue
		}
		sole[c.family] = c.primitive
	}
	return sole
}

// matchInOrder gives main kernels their creations. First come the families
// that have as many of both; between their kernels, the others are tried again.
func (l *Log) matchInOrder(dumps []dump) {
	l.matchEqualCounts(dumps, 0, len(l.creations))
	last := -1
	for _, d := range dumps {
		if d.creation >= 0 && d.creation < last {
			// The orders disagree, so this is not one thread's log of these dumps.
			for i := range dumps {
				dumps[i].creation = -1
			}
			return
		}
		last = max(last, d.creation)
	}
	start, from := 0, 0
	for i, d := range dumps {
		if d.creation >= 0 {
			l.matchEqualCounts(dumps[start:i], from, d.creation)
			start, from = i+1, d.creation+1
		}
	}
	if start > 0 {
		l.matchEqualCounts(dumps[start:], from, len(l.creations))
	}
}

func (l *Log) matchEqualCounts(dumps []dump, from, to int) {
	if len(dumps) == 0 {
		return
	}
	creations, mains := map[string][]int{}, map[string][]*dump{}
	for i := from; i < to; i++ {
		family := l.creations[i].family
		creations[family] = append(creations[family], i)
	}
	for i, d := range dumps {
		if !d.helper && d.family != "" {
			mains[d.family] = append(mains[d.family], &dumps[i])
		}
	}
	for family, list := range mains {
		if len(list) == len(creations[family]) {
			for i, d := range list {
				d.creation = creations[family][i]
			}
		}
	}
}

func (l *Log) label(it primitive, guess bool) *Label {
	label := &Label{it.kind, it.implementation, it.problem, l.details[it], l.executions[it], guess || l.incomplete}
	if len(l.executed) == 0 {
		label.Executions = -1
	}
	return label
}
