// Package emulate runs a kernel on the CPU, and checks it as it runs. It models
// results, never time, and the same launch always gives the same result.
package emulate

import (
	"context"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
)

// A Launch is one call of a kernel, as clEnqueueNDRangeKernel takes it.
type Launch struct {
	// Global has one to three dimensions. Without Local, a size is chosen.
	Global, Local, Offset []int
	Arguments             []Argument
}

// An Argument is one of a value, a buffer and a local pointer.
type Argument struct {
	// Value has the bytes of a scalar, a vector or a struct. Eight zeros are also a null pointer.
	Value []byte
	// Buffer has a buffer's contents, and the pointer is to byte Offset of it.
	// Arguments with the same slice share one buffer.
	Buffer []byte
	Offset int
	// Local is the size in bytes of what a local pointer points to.
	Local int
}

// Options says how to run. The zero value makes every check.
type Options struct {
	NoChecks bool
	// MaxSteps limits the instructions of all threads together. Zero is 100 million.
	MaxSteps int64
}

// A Result is what a run left.
type Result struct {
	// Buffers has the whole buffer of each argument, and nil for one that has none.
	// A buffer that the kernel did not write is the launch's own slice.
	Buffers  [][]byte
	Findings []Finding
	Counts   Counts
	// Approximated names the operations that ran whose last bits may differ on hardware.
	Approximated []string
}

// A Finding is the first time that an instruction failed a check.
type Finding struct {
	Check    string // bounds, uninitialised, tokens, races or barriers
	Text     string
	PC       uint32
	WorkItem [3]int // its global id
}

// Counts is what all threads together executed.
type Counts struct {
	Instructions, MultiplyAdds int64
	Loaded, Stored             int64 // bytes of global memory
}

// Errors that Run may wrap.
var (
	// ErrNotModelled is an instruction, a message or an argument whose meaning is not known here.
	ErrNotModelled = machine.ErrNotModelled
	// ErrSteps is a run that reached MaxSteps.
	ErrSteps = machine.ErrSteps
)

// Run executes a launch of a kernel that package load read from a zebin. It changes neither.
func Run(ctx context.Context, k *decode.Kernel, launch Launch, options Options) (*Result, error) {
	l := driver.Launch{Global: launch.Global, Local: launch.Local, Offset: launch.Offset}
	for _, a := range launch.Arguments {
		l.Arguments = append(l.Arguments, driver.Argument(a))
	}
	d, err := driver.New(k, l)
	if err != nil {
		return nil, err
	}
	o := emulator.Options{Checks: observe.AllChecks, MaxSteps: options.MaxSteps}
	if options.NoChecks {
		o.Checks = 0
	}
	r, err := emulator.Run(ctx, d, o)
	if err != nil {
		return nil, err
	}
	c := r.Counts
	result := &Result{Buffers: r.Buffers, Approximated: c.Approximated, Counts: Counts{c.Instructions, c.MultiplyAdds, c.Global().Loaded, c.Global().Stored}}
	for _, f := range r.Findings {
		result.Findings = append(result.Findings, Finding{f.Check.Names()[0], f.Text, d.Program.Code[f.Index].PC, f.Item})
	}
	return result, nil
}
