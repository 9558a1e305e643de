package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A random program keeps a few variables of random types, and changes them in
// nested branches, loops and calls. Its result is defined by construction:
//
//   - Integers wrap, since all arithmetic that could overflow is unsigned.
//   - Floats meet only operations that are correctly rounded, and neither the
//     bits of a NaN nor the sign of a zero reach an integer.
//   - Every index is masked, every divisor is positive and every loop is bounded.
//   - Local memory is written at one's own index, and read between two barriers
//     that all work-items reach.
//   - Each word of the totals gets one kind of atomic, whose order cannot matter.

// batch is how many share a compilation, most of whose cost is fixed.
const batch = 5

// randomPrograms returns programs with the kernels of the first count seeds, rounded up to whole batches.
func randomPrograms(count int) (programs []*program) {
	for first := 0; first < count; first += batch {
		p := &program{name: fmt.Sprintf("random-%03d", first), input: "uint", items: 2 * groupSize, group: groupSize}
		second := clType("float")
		if first/batch%4 == 3 {
			second, p.needs = "double", []string{"double"}
		}
		var results []string
		for i := range integerVariables {
			results = append(results, p.add(fmt.Sprint("v", i), "ulong", tolerance{}))
		}
		results = append(results, p.add("w", "uint4", tolerance{}), p.add("f0", "float", tolerance{inexact: true}), p.add("f1", "float", tolerance{inexact: true}))
		text := prelude
		for seed := first; seed < first+batch; seed++ {
			g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), name: fmt.Sprint("seed", seed), floats: []clType{"float", second}}
			p.kernels, text = append(p.kernels, g.name), text+g.kernel(results)
		}
		p.source, p.reference = text, "#define REFERENCE\n"+text
		programs = append(programs, p)
	}
	return programs
}

const integerVariables = 6

var integerTypes = []clType{"char", "uchar", "short", "ushort", "int", "uint", "int", "uint", "long", "ulong"}

type generator struct {
	*rand.Rand
	name             string
	integers, floats []clType // of the variables v0... and f0...
	functions        int      // how many may be called
	names            int      // of loop counters so far
}

// A scope says what a statement may do.
type scope struct {
	depth   int
	uniform bool // all work-items of the group get here together
	inLoop  bool // which a work-item may leave by itself
	returns bool // in a function, and not in the kernel
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// fill replaces each % and letter in a pattern by something random, from left to right.
// T is the type t, U its unsigned form and W that as wide as an int or wider.
// e is an expression of type t, i of any integer type and f of floats; c is a condition.
func (g *generator) fill(pattern string, t clType, depth int) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(pattern, "%")
		if b.WriteString(before); !found {
			return b.String()
		}
		switch pattern = after[1:]; after[0] {
		case 'T':
			b.WriteString(string(t))
		case 'U':
			b.WriteString(string(t.unsigned()))
		case 'W':
			b.WriteString(map[bool]string{false: "uint", true: "ulong"}[t.bits() == 64])
		case 'e':
			b.WriteString(g.expression(t, depth-1))
		case 'i':
			b.WriteString(g.expression(pick(g, integerTypes...), depth-1))
		case 'f':
			b.WriteString(g.expression(pick(g, g.floats...), depth-1))
		case 'c':
			b.WriteString(g.condition(depth - 1))
		case 'n':
			fmt.Fprint(&b, 1+g.IntN(pick(g, 7, 31, 126)))
		default:
			b.WriteByte(after[0])
		}
	}
}

var integerForms = []string{
	"(%W)%e + (%W)%e", "(%W)%e - (%W)%e", "(%W)%e * (%W)%e", "(%W)%e * (%W)%e + (%W)%e", "(%W)%e + (%W)%e + (%W)%e", "-(%W)%e", "(%W)%e * %n",
	"%e & %e", "%e | %e", "%e ^ %e", "~%e", "(%e & %e) | ~%e", "(%W)%e << (%i & 31)", "%e >> (%i & 7)", "%e >> %n", "(%W)%e << %n",
	"%e / %n", "%e %% %n", "%e / (%T)((%i & 126) + 1)", "%e %% (%T)((%U)%e >> 1 | 1)", "%c ? %e : %e", "%c", "%i",
	"min(%e, %e)", "max(%e, %e)", "abs(%e)", "add_sat(%e, %e)", "sub_sat(%e, %e)", "hadd(%e, %e)", "rhadd(%e, %e)", "mul_hi(%e, %e)",
	"rotate(%e, %e)", "clz(%e)", "popcount(%e)", "bitselect(%e, %e, %e)", "convert_%T_sat(%i)", "convert_%T_sat(%f)",
	"keep[%i & 7]", "words[%i & 511]", "((global const uchar *)in)[%i & 2047]", "table[%i & 15]", "as_uchar4((uint)%e).z", "as_short2((uint)%e).y",
}

var floatForms = []string{
	"%e + %e", "%e - %e", "%e * %e", "fma(%e, %e, %e)", "-%e", "fabs(%e)", "fmin(%e, %e)", "fmax(%e, %e)",
	"floor(%e)", "ceil(%e)", "rint(%e)", "trunc(%e)", "%c ? %e : %e", "%i", "%f", "(short)%i * 0.125f",
}

func (g *generator) expression(t clType, depth int) string {
	forms := integerForms
	switch {
	case depth > 0 && g.IntN(5) > 0 && t.isFloat():
		forms = floatForms
	case t.isFloat():
		forms = []string{"f0", "f1", "f0", "f1", "%n.25f"}
	case depth <= 0 || g.IntN(6) == 0:
		v := fmt.Sprint("v", g.IntN(len(g.integers)))
		forms = []string{v, v, v, v, v, "%n", "seven", "id", "w." + pick(g, "x", "y", "z", "w"), fmt.Sprintf("%#xul", pick(g, t.edges()...))}
	}
	return fmt.Sprintf("(%s)(%s)", t, g.fill(pick(g, forms...), t, depth))
}

func (g *generator) condition(depth int) string {
	compare := pick(g, "<", "<=", ">", ">=", "==", "!=", "<", ">")
	forms := []string{"%e " + compare + " %e", "%e " + compare + " %e", "%e & %n", "%f " + compare + " %f", "(id & %n) == 0"}
	if depth > 0 {
		forms = append(forms, "%c && %c", "%c || %c", "!%c")
	}
	return "((" + g.fill(pick(g, forms...), pick(g, integerTypes...), depth) + ") != 0)"
}

func (g *generator) block(s scope, statements int) string {
	var b strings.Builder
	for range statements {
		b.WriteString(g.statement(s) + "\n")
	}
	return b.String()
}

func (g *generator) statement(s scope) string {
	n := g.IntN(len(g.integers))
	v, t := fmt.Sprint("v", n), g.integers[n]
	switch kind := g.IntN(20); {
	case kind < 6 && s.depth > 0:
		return g.control(s)
	case kind < 8 && s.uniform:
		return g.fill("shared[lid] = %e; barrier(CLK_LOCAL_MEM_FENCE); "+v+" ^= shared[(lid + (uint)%i) & 63]; barrier(CLK_LOCAL_MEM_FENCE);", t, 1)
	case kind < 8 && s.inLoop:
		return g.fill("if (%c) "+pick(g, "break;", "continue;"), t, 2)
	case kind == 8 && s.returns:
		return g.fill("if (%c) return %e;", t, 2)
	case kind < 10 && g.functions > 0:
		return g.fill(fmt.Sprintf("%s ^= %s_%d(in, out, keep, id, seven, %%i, %%i, %%f);", v, g.name, g.IntN(g.functions)), t, 1)
	case kind == 10:
		return g.fill("keep[%i & 7] += %e;", "uint", 2)
	case kind == 11:
		operations := []string{"add", "sub", "xor", "or", "max"}
		n := g.IntN(len(operations))
		return g.fill(fmt.Sprintf("atomic_%s(totals + %d + (%%i & 7), %%e);", operations[n], 8*n), "uint", 2)
	case kind == 12:
		return g.fill(pick(g, "w = w.yzwx + (uint4)(%e, %e, 1, %n);", "w.xz ^= w.wy * %e;", "w = select(w, w.wzyx, w > %e);", "w += vload4(%i & 63, words);",
			"w = shuffle(w, w.yxwz + %e);", "w.lo += as_uint2(convert_ushort4_sat(w >> %n));"), "uint", 1)
	case kind < 15:
		n := g.IntN(len(g.floats))
		return fmt.Sprintf("f%d = %s;", n, g.expression(g.floats[n], 2))
	}
	return g.fill(pick(g, v+" ^= %e;", v+" = (%W)"+v+" + (%W)%e;", v+" = (%W)%e - (%W)"+v+";"), t, 3)
}

// control returns a branch or a loop.
func (g *generator) control(s scope) string {
	s.depth--
	divergent, loop := s, s
	divergent.uniform, loop.uniform, loop.inLoop = false, false, true
	body := func(s scope) string { return "{\n" + g.block(s, 1+g.IntN(3)) + "}" }
	g.names++
	k := fmt.Sprint("k", g.names)
	switch g.IntN(7) {
	case 0:
		return "if " + g.condition(2) + body(divergent)
	case 1, 2:
		return "if " + g.condition(2) + body(divergent) + " else " + body(divergent)
	case 3:
		return g.fill("switch (%i & 7) {\ncase 0: ", "", 2) + body(divergent) + " break;\ncase 1: case 5: " + body(divergent) + "\ncase 2: " + body(divergent) + " break;\n}"
	case 4:
		return fmt.Sprintf("for (uint %s = %s & 7; %[1]s > 0; %[1]s--) %[3]s", k, g.expression("uint", 1), body(loop))
	case 5:
		return fmt.Sprintf("{ uint %s = 0; do %s while (++%[1]s < 4 && %[3]s); }", k, body(loop), g.condition(1))
	}
	s.inLoop = !s.uniform
	return fmt.Sprintf("for (uint %s = 4; %[1]s < seven; %[1]s++) %s", k, body(s))
}

// variables declares them, from two integers and a float.
func (g *generator) variables(first, second, float string) string {
	g.integers = nil
	text := "global const uint *words = (global const uint *)in;\n"
	for n := range integerVariables {
		g.integers = append(g.integers, pick(g, integerTypes...))
		text += fmt.Sprintf("%s v%d = %s * %#xul + words[(id * %d + %d) & 511];\n", g.integers[n], n, pick(g, first, second), pick(g, 0, 1, g.Uint64()), 1+g.IntN(9), g.IntN(inputCount))
	}
	return text + fmt.Sprintf("uint4 w = (uint4)((uint)v0, (uint)v1, (uint)v2, (uint)id);\n%s f0 = %s; %s f1 = (char)v3;\n", g.floats[0], float, g.floats[1])
}

// kernel returns a kernel, after the functions that it calls. It assigns its variables to results.
// The functions are told the work-item's id: to find it, those that 22.43 compiles for PVC overwrite other registers.
func (g *generator) kernel(results []string) (text string) {
	for range g.IntN(3) {
		text += fmt.Sprintf("%s ulong %s_%d(global const uchar *in, global uchar *results, uint *keep, size_t id, uint seven, ulong p, uint q, float r) {\n", pick(g, "static", "NOINLINE", "NOINLINE"), g.name, g.functions)
		text += g.variables("p", "q", "r") + g.block(scope{depth: 1, returns: true}, 3) + "return v0 ^ v1 ^ v2 ^ v3 ^ v4 ^ v5 ^ w.x ^ (f0 < f1);\n}\n"
		g.functions++
	}
	text += fmt.Sprintf("KERNEL(%s) {\nlocal %s shared[64];\nsize_t id = i;\nuint keep[8];\nfor (uint k = 0; k < 8; k++) keep[k] = i * k;\n", g.name, pick(g, integerTypes...))
	text += g.variables("i", "INPUT(uint, 3)", "(int)INPUT(uint, 1)") + g.block(scope{depth: 2 + g.IntN(2), uniform: true}, 6+g.IntN(5))
	for n, value := range []string{"v0 ^ keep[v1 & 7]", "v1", "v2", "v3", "v4", "v5", "w", "f0", "f1"} {
		text += results[n] + " = " + value + ";\n"
	}
	return text + "}\n"
}
