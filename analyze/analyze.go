// Package analyze looks at one kernel: what it contains, and which waits it lacks.
package analyze

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/stats"
)

// Statistics is what a kernel contains. Every figure is static: it says what is
// in the code, not how often that runs.
type Statistics struct {
	Figures Figures
	Loops   []Loop // outer loops before those inside them
}

// Figures holds measurements by the keys of docs/stats.md, such as
// "instructions". One that cannot be told, as the SIMD width of raw code, is absent.
type Figures map[string]float64

// Loop has the figures of one pass through a loop, its inner loops included.
type Loop struct {
	PC      uint32 // of its header
	Depth   int    // 1 for an outermost loop
	Figures Figures
}

// Stats counts what k and each of its loops contain.
func Stats(k *decode.Kernel) Statistics {
	counted := stats.Of(flow.Build(k))
	s := Statistics{Figures: figuresOf(&counted.Scope)}
	for n := range counted.Loops {
		loop := &counted.Loops[n]
		s.Loops = append(s.Loops, Loop{loop.PC, int(loop.Depth), figuresOf(&loop.Scope)})
	}
	return s
}

func figuresOf(scope *stats.Scope) Figures {
	figures := Figures{}
	for _, f := range scope.Figures() {
		figures[f.Key] = f.Value
	}
	return figures
}
