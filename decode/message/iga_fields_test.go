package message_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/oracle"
)

// igaSend is a send in IGA's JSON. Its first source has a model only if IGA
// finds no fault in the descriptors.
type igaSend struct {
	Kind, Op string
	Dst      struct{ Len int8 }
	Srcs     []struct {
		Len     int8            `json:"alen"`
		Model   string          `json:"stype"`
		Surface json.RawMessage `json:"soff"`
		Offset  json.RawMessage `json:"aoff"`
	}
}

func igaSends(t *testing.T, p platform, code []byte) []igaSend {
	t.Helper()
	options := oracle.ListOptions{JSON: true, LoadStore: true, NumericLabels: true}
	listing, err := igatest.For(t, p.decoder.Platform()).Disassemble(p.decoder.Platform(), code, options)
	if err != nil {
		t.Fatal(err)
	}
	var kernel struct{ Elems []igaSend }
	if err := json.Unmarshal([]byte(listing.Text), &kernel); err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(kernel.Elems, func(e igaSend) bool { return e.Kind != "I" })
}

// access is the fields that both sides state for a load, a store or an atomic.
type access struct {
	op, model, surface, offset string
	dstLen, src0Len            int8
}

func igaAccess(s igaSend) access {
	a := access{s.Op, s.Srcs[0].Model, string(s.Srcs[0].Surface), cmp.Or(string(s.Srcs[0].Offset), "0"), s.Dst.Len, s.Srcs[0].Len}
	if strings.HasPrefix(a.surface, "{") {
		a.surface = "register"
	}
	return a
}

func ourAccess(in *decode.Instruction, m message.Message) access {
	a := access{in.Op.String(), m.Model.String(), "", fmt.Sprint(m.Offset), m.DstLen, m.Src0Len}
	if m.HasSyntax() {
		a.op = m.Op.String()
		if m.Kind == message.KindStore {
			a.dstLen = 0 // IGA shows no destination
		}
	}
	if m.OffsetX != 0 || m.OffsetY != 0 {
		a.offset = fmt.Sprintf("[%d,%d]", m.OffsetX, m.OffsetY)
	}
	if m.SurfaceInRegister {
		a.surface = "register"
	} else if m.Model != message.ModelFlat {
		a.surface = fmt.Sprint(m.Surface)
	}
	return a
}

// modelledAlike reports whether IGA models m as we do. On the older data ports it
// takes scratch and bindless surfaces for entries of the binding table, and
// before Xe2 it counts the URB's offsets in words.
func modelledAlike(p platform, m message.Message) bool {
	switch m.Unit {
	case message.UnitDC0, message.UnitDC1, message.UnitDCRO:
		return m.Space != message.SpaceScratch && !m.SurfaceInRegister
	case message.UnitURB:
		return p.decoder.Platform() >= decode.Xe2
	}
	return true
}

func TestFieldsAreIGAs(t *testing.T) {
	for _, p := range platforms() {
		t.Run(p.decoder.Platform().String(), func(t *testing.T) {
			compared := 0
			for seed := range *rounds {
				for code := range p.sweep(seed) {
					compared += compareAccesses(t, p, onlyAccesses(p, code))
				}
			}
			if compared < 5000 {
				t.Errorf("only %d messages were compared", compared)
			}
			t.Logf("%d messages agree", compared)
		})
	}
}

// onlyAccesses keeps the loads, stores and atomics, but for those with NoAccSBSet,
// for which IGA writes broken JSON.
func onlyAccesses(p platform, code []byte) (kept []byte) {
	kinds := []message.Kind{message.KindLoad, message.KindPrefetch, message.KindStore, message.KindAtomic}
	for in := range p.decoder.Instructions(code) {
		if m := in.Message(); !in.Options.Has(decode.NoAccSBSet) && slices.Contains(kinds, m.Kind) && modelledAlike(p, m) {
			kept = append(kept, in.Bytes()...)
		}
	}
	return kept
}

func compareAccesses(t *testing.T, p platform, code []byte) (compared int) {
	if len(code) == 0 {
		return 0
	}
	sends := igaSends(t, p, code)
	for in := range p.decoder.Instructions(code) {
		m, send := in.Message(), sends[in.PC/wordSize]
		if send.Srcs[0].Model == "" {
			// IGA refuses some widths on the older ports that ngen uses.
			if m.HasSyntax() {
				t.Fatalf("%x: IGA finds fault with %v", in.Bytes(), m)
			}
			continue
		}
		if got, want := ourAccess(in, m), igaAccess(send); got != want {
			t.Fatalf("%x: %v\n got %+v\nwant %+v", in.Bytes(), m, got, want)
		}
		compared++
	}
	return compared
}
