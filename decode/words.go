package decode

import "sync"

// words holds the pieces of the syntax as blocks, indexed by the values they stand for.
type words struct {
	numbers     [256]block // "12"
	registers   [256]block // "r12."
	verticals   [256]block // "<8;"
	widths      [256]block // "8,"
	horizontals [256]block // "1>"
	ops         [128]block
	files       [32]block
	types       [32]block // ":ud"
	conditions  [16]block // "(eq)"
	predicates  [16]block // ".anyv"
	pipes       [8]block  // "F@"
	modes       [4]block  // ".dst"
}

var sharedWords = sync.OnceValue(func() *words {
	w := new(words)
	for i := range w.numbers {
		number := func(b block) block {
			if i >= 100 {
				b = b.plus('0' + byte(i/100))
			}
			if i >= 10 {
				b = b.plus('0' + byte(i/10%10))
			}
			return b.plus('0' + byte(i%10))
		}
		w.numbers[i] = number(0)
		w.registers[i] = number(blockOf("r")).plus('.')
		w.verticals[i] = number(blockOf("<")).plus(';')
		w.widths[i], w.horizontals[i] = w.numbers[i].plus(','), w.numbers[i].plus('>')
	}
	w.verticals[NoStride], w.verticals[VxH], w.widths[NoStride] = blockOf("<"), blockOf("<"), 0

	fill := func(blocks []block, before string, names []string, after string) {
		for i, name := range names {
			blocks[i] = blockOf(before + name + after)
		}
	}
	fill(w.ops[:], "", opNames[:], "")
	fill(w.files[:], "", fileNames[:], "")
	fill(w.types[U1:], ":", typeNames[U1:], "")
	fill(w.conditions[:], "(", conditionNames[:], ")")
	fill(w.predicates[PredicateAnyV:], ".", predicateNames[PredicateAnyV:], "")
	fill(w.pipes[PipeOwn:], "", []string{"", "A", "F", "I", "L", "M", "S"}, "@")
	fill(w.modes[TokenSrc:], ".", tokenModeNames[TokenSrc:], "")
	return w
})
