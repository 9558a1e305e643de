package emulator_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/testkit/emutest"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// The launch has an offset and a partial group. See testdata/linked.cl.
func TestLinkedProgram(t *testing.T) {
	const width, local, offset = 21, 16, 7
	var want []int32
	for y := range int32(2) {
		for x := range int32(width) {
			value := x + offset + 100*y + 1000*min(local, width-x/local*local) + 10000*2
			for depth := range x % 3 {
				value = value ^ 1 + 10*(depth+2)
			}
			want = append(want, value, [...]int32{-x, 2 * x}[x%2], 5, local)
		}
	}
	expected, _ := binary.Append(nil, binary.LittleEndian, want)
	l := &launch.Launch{Launch: driver.Launch{
		Global: []int{width, 2}, Local: []int{local, 2}, Offset: []int{offset},
		Arguments: []driver.Argument{{Buffer: make([]byte, len(expected))}, {Value: make([]byte, 8)}},
	}}
	builds, _ := filepath.Glob("testdata/linked-*.bin")
	for _, build := range builds {
		r, err := emulator.Run(t.Context(), dispatch(t, l, build), emulator.Options{Checks: observe.AllChecks})
		if must(t, err); !bytes.Equal(r.Buffers[0], expected) || len(r.Findings) > 0 {
			t.Errorf("%s: found %+v, and left\n%x", build, r.Findings, r.Buffers[0])
		}
	}
	if len(builds) == 0 || bytes.ContainsFunc(l.Arguments[0].Buffer, func(r rune) bool { return r != 0 }) {
		t.Errorf("%d builds ran, and the launch has %x", len(builds), l.Arguments[0].Buffer)
	}
}

func TestArgumentsShareABuffer(t *testing.T) {
	k := emutest.Kernel(t, kerneltest.Kernel(t, decode.Xe2, `
		(W) send.ugm (1|M0) null r3 r2:1 0x1000000 0x62008504
		(W) send.ugm (1|M0) r4 r3 null:0 0x4000 0x62108500
		(W) add (1|M0) r4.0<1>:d r4.0<0;1,0>:d 7:w
		(W) send.ugm (1|M0) null r2 r4:1 0x0 0x02008584`), emutest.Info)
	buffer := bytes.Repeat([]byte{0xFF}, 8)
	d, err := driver.New(k, driver.Launch{Global: []int{1}, Arguments: []driver.Argument{{Buffer: buffer}, {Buffer: buffer, Offset: 4}}})
	must(t, err)
	r, err := emulator.Run(t.Context(), d, emulator.Options{})
	if must(t, err); !bytes.Equal(r.Buffers[0], []byte{7, 0, 0, 0, 0, 0, 0, 0}) || !bytes.Equal(r.Buffers[0], r.Buffers[1]) {
		t.Errorf("left %x", r.Buffers)
	}
}

func TestGrid(t *testing.T) {
	body := kerneltest.Kernel(t, decode.Xe2, "nop")
	l := caseLaunch(0, 0)
	l.Global, l.Local = []int{48, 7, 2}, []int{0, 0, 0}
	d, err := driver.New(emutest.Kernel(t, body, emutest.Info), l)
	if must(t, err); d.Local != [3]int{48, 1, 2} || d.Item(3, 4, 1) != [3]int{17, 3, 1} {
		t.Errorf("chose %v, where thread 4 of group 3 has %v", d.Local, d.Item(3, 4, 1))
	}
	info := strings.Replace(emutest.Info, "slm_size", "required_work_group_size: [4, 7, 1], work_group_walk_order_dimensions: [1, 0, 2], slm_size", 1)
	d, err = driver.New(emutest.Kernel(t, body, info), l)
	if must(t, err); d.Item(1, 0, 8) != [3]int{5, 1, 0} {
		t.Errorf("with y fastest, channel 8 of group 1 has %v", d.Item(1, 0, 8))
	}
}

func TestRefusals(t *testing.T) {
	body := kerneltest.Kernel(t, decode.Xe2, "nop")
	refused := func(want, info string, l driver.Launch) {
		t.Helper()
		d, err := driver.New(emutest.Kernel(t, body, info), l)
		if err == nil {
			_, err = emulator.Run(t.Context(), d, emulator.Options{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for want, spoil := range map[string]func(*driver.Launch){
		"has 0 dimensions":            func(l *driver.Launch) { l.Global = nil },
		"more dimensions":             func(l *driver.Launch) { l.Local = []int{1, 1} },
		"the global size [0]":         func(l *driver.Launch) { l.Global[0] = 0 },
		"2^40 in all":                 func(l *driver.Launch) { l.Global = []int{1 << 30, 1 << 30, 1 << 30} },
		"over the limit of steps":     func(l *driver.Launch) { l.Global = []int{1 << 30, 1 << 9} },
		"the local size [2048]":       func(l *driver.Launch) { l.Local[0] = 2048 },
		"the offset [-1]":             func(l *driver.Launch) { l.Offset = []int{-1} },
		"lacks argument 1":            func(l *driver.Launch) { l.Arguments = l.Arguments[:1] },
		"has no buffer for it":        func(l *driver.Launch) { l.Arguments[0] = driver.Argument{Value: []byte{1}} },
		"257 bytes into a buffer of ": func(l *driver.Launch) { l.Arguments[0].Offset = 257 },
	} {
		l := caseLaunch(16, 16)
		spoil(&l)
		refused(want, emutest.Info, l)
	}
	for _, c := range [][3]string{
		{"simd_size: 16", "simd_size: 3", "SIMD width of 3"},
		{"grf_count: 128", "grf_count: 9999", "9999 registers"},
		{"slm_size: 256", "slm_size: 99999999", "shared local memory"},
		{"slm_size: 256", "required_work_group_size: [8, 1, 1]", "requires [8 1 1]"},
		{"size: 1024", "size: 999999999", "scratch and private memory"},
		{"offset: 20", "offset: -4", "local_size at -4"},
		{"load: 16", "load: 24", "no instruction starts at 0x18"},
		{"local_size", "sync_buffer", "not modelled: the implicit argument sync_buffer"},
		{"addrspace: global", "addrspace: image", "not modelled: argument 0 is of the kind image"},
		{"arg_bypointer", "arg_byvalue", "takes a value of 8 bytes, and the launch gives 0"},
		{"addrmode: stateless", "addrmode: slm", "needs a size"},
		{"name: k", "name: other", "does not describe k"},
	} {
		refused(c[2], strings.Replace(emutest.Info, c[0], c[1], 1), caseLaunch(16, 16))
	}
}

func TestProgressAndCancelling(t *testing.T) {
	d, err := driver.New(emutest.Kernel(t, kerneltest.Kernel(t, decode.Xe2, "LOOP:\n(W) jmpi LOOP"), emutest.Info), caseLaunch(64, 16))
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var shown [2]int
	_, err = emulator.Run(ctx, d, emulator.Options{MaxSteps: 1 << 60, Progress: func(groups, of int) { shown = [2]int{groups, of}; cancel() }})
	if !errors.Is(err, context.Canceled) || shown != [2]int{0, 4} {
		t.Errorf("showed %v, and ended with %v", shown, err)
	}
}
