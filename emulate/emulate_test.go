package emulate_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/emulate"
	"github.com/xeisa/xeisa/internal/testkit/emutest"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

func TestOptionsAndErrors(t *testing.T) {
	launch := emulate.Launch{Global: []int{16}, Arguments: []emulate.Argument{{Buffer: make([]byte, 4)}, {Value: make([]byte, 8)}}}
	run := func(listing string, options emulate.Options) (*emulate.Result, error) {
		return emulate.Run(t.Context(), emutest.Kernel(t, kerneltest.Kernel(t, decode.Xe2, listing), emutest.Info), launch, options)
	}
	const storeUnwritten = "(W) send.ugm (1|M0) null r2 r9:1 0x0 0x02008584"
	if r, err := run(storeUnwritten, emulate.Options{}); err != nil || len(r.Findings) != 1 || r.Findings[0].Check != "uninitialised" || r.Findings[0].PC != 0x10 {
		t.Errorf("got %+v, %v", r, err)
	}
	if r, err := run(storeUnwritten, emulate.Options{NoChecks: true}); err != nil || r.Findings != nil || r.Counts != (emulate.Counts{Instructions: 2, Stored: 4}) {
		t.Errorf("without checks: %+v, %v", r, err)
	}
	if _, err := run("nop", emulate.Options{MaxSteps: 1}); !errors.Is(err, emulate.ErrSteps) {
		t.Errorf("two instructions in one step: %v", err)
	}
	if _, err := run("send.smpl (16|M0) r20 r3 null:0 0x0 0x04420001", emulate.Options{}); !errors.Is(err, emulate.ErrNotModelled) {
		t.Errorf("the sampler: %v", err)
	}
	if _, err := emulate.Run(t.Context(), kerneltest.Kernel(t, decode.Xe2, "nop"), launch, emulate.Options{}); err == nil || !strings.Contains(err.Error(), "zebin") {
		t.Errorf("raw code: %v", err)
	}
}
