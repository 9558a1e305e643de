package decode

import (
	"strconv"
	"sync"
)

// words holds the pieces of the syntax as blocks, indexed by the values they stand for.
type words struct {
	numbers    [256]block // "12"
	ops        [128]block
	files      [32]block
	types      [32]block // ":ud"
	conditions [16]block // "(eq)"
	predicates [16]block // ".anyv"
	pipes      [8]block  // "F@"
	modes      [4]block  // ".dst"
}

var sharedWords = sync.OnceValue(func() *words {
	w := new(words)
	for i := range w.numbers {
		w.numbers[i].n = uint8(len(strconv.AppendInt(w.numbers[i].text[:0], int64(i), 10)))
	}
	fill := func(blocks []block, before string, names []string, after string) {
		for i, name := range names {
			blocks[i] = blockOf(before + name + after)
		}
	}
	fill(w.ops[:], "", opNames[:], "")
	fill(w.files[:], "", fileNames[:], "")
	fill(w.types[:], ":", typeNames[:], "")
	fill(w.conditions[:], "(", conditionNames[:], ")")
	fill(w.predicates[PredicateAnyV:], ".", predicateNames[PredicateAnyV:], "")
	fill(w.pipes[PipeOwn:], "", []string{"", "A", "F", "I", "L", "M"}, "@")
	fill(w.modes[TokenSrc:], ".", tokenModeNames[TokenSrc:], "")
	w.types[TypeNone] = blockOf(":Type::INVALID") // as IGA prints the factors of dpas that it cannot name
	return w
})
