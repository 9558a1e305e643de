package main

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The sweep is written as templates of OpenCL C. One is compiled once for each
// type on its line "// types:", and for each size on its line "// sub-groups:".
// For those on "// uniform:", each work-item is a group, so that the compiler
// keeps every value in a scalar register. These stand for something of the type:
//
//	$T  the type      $E  its element   $N     its number of lanes, or nothing
//	$S  $U  signed and unsigned integers of its shape   $BITS  of its element
//	INPUTS  declares a, b, c and x
//
// A line with lists such as [[min max]] is repeated for every choice from each,
// where _ is nothing, and $1 and $2 repeat what was chosen. Each line
//
//	CASE type [~ulps] [+absolute] [for element,...]: expression [ORACLE expression]
//
// stores a column. PoCL evaluates the oracle instead, if there is one. It has no
// half arithmetic, so there $T is float, and results are rounded as they are stored.
//
//go:embed programs/*.cl
var templates embed.FS

var (
	list     = regexp.MustCompile(`\[\[(.*?)\]\]`)
	caseLine = regexp.MustCompile(`^\s*CASE (\S+?)(?: ~(\d+))?(?: \+(\S+?))?(?: for (\S+?))?: (.*?)(?: ORACLE (.*))?$`)
)

// setting returns the words on a template's line "// key:".
func setting(template, key string) []string {
	_, rest, _ := strings.Cut(template, "\n// "+key+":")
	line, _, _ := strings.Cut(rest, "\n")
	return strings.Fields(line)
}

// sweep returns the programs that try each operation at its edges.
func sweep() (programs []*program) {
	files, _ := templates.ReadDir("programs")
	for _, file := range files {
		text, _ := templates.ReadFile("programs/" + file.Name())
		template := string(text)
		add := func(t, suffix string) *program {
			p := instantiate(template, clType(t))
			p.template = strings.TrimSuffix(file.Name(), ".cl")
			p.name = p.template + "-" + t + suffix
			programs = append(programs, p)
			return p
		}
		sizes := setting(template, "sub-groups")
		for _, t := range setting(template, "types") {
			if len(sizes) == 0 {
				add(t, "")
			}
			for _, size := range sizes {
				p := add(t, "-"+size)
				p.simd, _ = strconv.Atoi(size)
				p.reference = "#define SIMD " + size + "\n" + p.reference
			}
		}
		for _, t := range setting(template, "uniform") {
			p := add(t, "-uniform")
			p.source, p.group = "#define get_global_id get_group_id\n"+p.source, 1
		}
	}
	return programs
}

func instantiate(template string, t clType) *program {
	p := &program{
		kernels: []string{"test"}, input: t.element(), items: max(inputCount/t.room(), groupSize), group: groupSize,
		needs: setting(template, "needs"),
	}
	if t.element() == "double" {
		p.needs = append(p.needs, "double")
	}
	computed := t
	if t.element() == "half" {
		computed = "float" + clType(t.suffix())
	}
	names := strings.NewReplacer("$E", string(t.element()), "$N", t.suffix(), "$S", string(t.signed()), "$U", string(t.unsigned()), "$BITS", strconv.Itoa(t.bits()))
	var source, reference strings.Builder
	for line := range strings.Lines(names.Replace(template)) {
		if strings.HasPrefix(strings.TrimSpace(line), "//") {
			continue
		}
		for _, line := range expand(strings.TrimSuffix(line, "\n"), 1) {
			onGPU, onCPU := p.translate(line, t)
			fmt.Fprintln(&source, strings.ReplaceAll(onGPU, "$T", string(t)))
			fmt.Fprintln(&reference, strings.ReplaceAll(onCPU, "$T", string(computed)))
		}
	}
	p.source, p.reference = prelude+source.String(), "#define REFERENCE\n"+prelude+reference.String()
	return p
}

// expand returns a line for each choice from its lists, of which the first has the given number.
func expand(line string, number int) (lines []string) {
	at := list.FindStringSubmatchIndex(line)
	if at == nil {
		return []string{line}
	}
	for choice := range strings.FieldsSeq(line[at[2]:at[3]]) {
		if choice == "_" {
			choice = ""
		}
		chosen := strings.ReplaceAll(line[:at[0]]+choice+line[at[1]:], "$"+strconv.Itoa(number), choice)
		lines = append(lines, expand(chosen, number+1)...)
	}
	return lines
}

// translate returns a line as the GPU and as PoCL get it, and adds the column of a case.
func (p *program) translate(line string, t clType) (onGPU, onCPU string) {
	if strings.TrimSpace(line) == "INPUTS" {
		declare := func(load string) string {
			return fmt.Sprintf("$T a = %[1]s(%[2]s, 0), b = %[1]s(%[2]s, 1), c = %[1]s(%[2]s, 2), x = %[1]s(%[2]s, 3);", load, t)
		}
		if t.element() == "half" {
			return declare("INPUT"), strings.ReplaceAll(declare("INPUT_HALVES"), "("+string(t), "("+t.suffix())
		}
		return declare("INPUT"), declare("INPUT")
	}
	m := caseLine.FindStringSubmatch(line)
	if m == nil {
		return line, line
	}
	of, ulps, absolute, only, expression, oracle := clType(strings.ReplaceAll(m[1], "$T", string(t))), m[2], m[3], m[4], m[5], cmp.Or(m[6], m[5])
	if only != "" && !slices.Contains(strings.Split(only, ","), string(t.element())) {
		return "", ""
	}
	allowed := tolerance{inexact: ulps+absolute != ""}
	allowed.ulps, _ = strconv.ParseUint(ulps, 10, 64)
	allowed.absolute, _ = strconv.ParseFloat(absolute, 64)
	if of.element() == "half" {
		allowed.ulps = min(allowed.ulps, 4) // the most that OpenCL allows any function of halves
	}
	result := p.add(expression, of, allowed)
	if onGPU = fmt.Sprintf("%s = %s;", result, expression); of.element() == "half" {
		return onGPU, fmt.Sprintf("vstore_half%s(%s, i, (global half *)(out + %d));", of.suffix(), oracle, p.columns[len(p.columns)-1].offset)
	}
	if of.lanes() > 1 {
		oracle = fmt.Sprintf("convert_%s(%s)", of, oracle)
	}
	return onGPU, fmt.Sprintf("%s = %s;", result, oracle)
}
