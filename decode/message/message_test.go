package message

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"testing"
)

func immediate(g Generation, u Unit, execSize uint8, exDesc, desc uint32, src1Len int8) Descriptor {
	return Descriptor{Generation: g, Unit: u, ExecSize: execSize, ExDesc: exDesc, Desc: desc, Src1Len: src1Len}
}

func inRegister(d Descriptor) Descriptor {
	d.ExDescInRegister, d.ExDescSubReg = true, 2
	return d
}

func run(bytes int) Extent { return Extent{Bytes: bytes, Runs: 1} }

func runs(n, bytes, stride int) Extent { return Extent{Bytes: bytes, Stride: stride, Runs: n} }

func TestEffectsAndExtents(t *testing.T) {
	var none Extent
	for _, c := range []struct {
		name            string
		d               Descriptor
		kind            Kind
		space           Space
		dst, src0, src1 Extent
	}{
		{"gather", immediate(XeHPC, UnitUGM, 32, 0, 0x08200580, 0), KindLoad, SpaceGlobal, run(128), run(256), none},
		{"narrow vector", immediate(XeHPC, UnitUGM, 4, 0, 0x04403580, 0), KindLoad, SpaceGlobal, runs(4, 16, 64), run(32), none},
		{"vector too long for its result", immediate(XeHPC, UnitUGM, 4, 0, 0x04203580, 0), KindLoad, SpaceGlobal, run(128), run(32), none},
		{"prefetch", immediate(Xe2, UnitUGM, 16, 0, 0x04000580, 0), KindPrefetch, SpaceGlobal, none, run(128), none},
		{"block", immediate(XeHPG, UnitSLM, 1, 0, 0x0210A500, 0), KindLoad, SpaceSLM, run(12), run(4), none},
		{"spill", inRegister(immediate(Xe2, UnitUGM, 1, 0x80000000, 0x4200E504, 2)), KindStore, SpaceScratch, none, run(4), run(128)},
		{"bindless store", inRegister(immediate(Xe2, UnitUGM, 16, 0, 0x22000504, 1)), KindStore, SpaceGlobal, none, run(64), run(64)},
		{"2D block of 32 registers", immediate(Xe2, UnitUGM, 1, 0, 0x03F00203, 0), KindLoad, SpaceGlobal, run(2048), run(32), none},
		{"2D store", immediate(XeHPC, UnitUGM, 1, 0, 0x02000207, 8), KindStore, SpaceGlobal, none, run(32), run(512)},
		{"strided", immediate(XeHPC, UnitUGM, 16, 0, 0x02100581, 0), KindLoad, SpaceGlobal, run(64), run(64), none},
		{"compare and swap", immediate(XeHPG, UnitUGM, 1, 0, 0x04100592, 2), KindAtomic, SpaceGlobal, run(4), run(8), runs(2, 4, 32)},
		{"typed", immediate(Xe2, UnitTGM, 8, 0, 0x6440F502, 0), KindLoad, SpaceTyped, run(256), run(128), none},
		{"fence", immediate(Xe2, UnitSLM, 1, 0, 0x0210001F, 0), KindFence, SpaceSLM, run(64), run(64), none},
		{"fence before the end on DG2", immediate(XeHPG, UnitUGM, 1, 0, 0x0210641F, 0), KindFence, SpaceGlobal, run(32), run(32), none},
		{"barrier", immediate(Xe2, UnitGTWY, 1, 0, 0x02000004, 0), KindBarrier, SpaceNone, none, thirdDword, none},
		{"end of thread", immediate(XeHPC, UnitGTWY, 8, 0, 0x02000010, 0), KindEndOfThread, SpaceNone, none, run(32), none},
		{"hwords", immediate(XeHPG, UnitDC1, 16, 0, 0x024D1BFF, 0), KindLoad, SpaceGlobal, run(128), run(8), none},
		{"high oword", immediate(XeHPG, UnitDC0, 8, 0, 0x021801FE, 0), KindLoad, SpaceSLM, Extent{16, 16, 0, 1}, thirdDword, none},
		{"stateless owords", immediate(XeHPG, UnitDC0, 8, 0, 0x021842FD, 0), KindLoad, SpaceGlobal, run(32), run(32), none},
		{"scratch block", immediate(XeHPG, UnitDC0, 16, 0, 0x020E1004, 2), KindStore, SpaceScratch, none, run(32), run(64)},
		{"scratch surface", inRegister(immediate(XeHPG, UnitDC0, 16, 0, 0x022803FB, 0)), KindLoad, SpaceScratch, run(64), thirdDword, none},
		{"untyped quad", immediate(XeHPG, UnitDC1, 1, 0, 0x02406001, 0), KindLoad, SpaceGlobal, runs(4, 4, 32), run(4), none},
		{"data after the addresses", immediate(XeHPG, UnitDC1, 8, 0, 0x04026E01, 0), KindStore, SpaceGlobal, none, run(64), none},
		{"two coordinates", immediate(XeHPG, UnitDC1, 8, 0, 0x04106E01, 0), KindLoad, SpaceGlobal, run(32), run(64), none},
		{"word atomic", immediate(XeHPG, UnitDC1, 8, 0, 0x0210F7FE, 1), KindAtomic, SpaceSLM, run(32), run(32), run(32)},
		{"sample", immediate(XeHPG, UnitSMPL, 16, 0, 0x0485A000, 2), KindSample, SpaceTyped, run(256), run(64), run(64)},
		{"sampler flush", immediate(XeHPG, UnitSMPL, 8, 0, 0x021FF000, 0), KindOther, SpaceTyped, run(32), run(32), none},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := Decode(c.d)
			if !m.Understood || m.Kind != c.kind || m.Space != c.space {
				t.Errorf("%v: understood %v, %v of %v; want %v of %v", m, m.Understood, m.Kind, m.Space, c.kind, c.space)
			}
			if got, want := [3]Extent{m.Dst(), m.Src0(), m.Src1()}, [3]Extent{c.dst, c.src0, c.src1}; got != want {
				t.Errorf("%v: extents %v, want %v", m, got, want)
			}
			if desc, exDesc := m.Unexplained(); desc != 0 || exDesc != 0 {
				t.Errorf("%v: unexplained bits %#x:%#x", m, exDesc, desc)
			}
		})
	}
}

func TestRegisterDescriptorIsUnknown(t *testing.T) {
	for unit, space := range map[Unit]Space{UnitUGM: SpaceUnknown, UnitDC0: SpaceUnknown, UnitSLM: SpaceSLM} {
		d := Descriptor{Generation: Xe2, Unit: unit, ExecSize: 16, DescInRegister: true, Src1Len: 2}
		want := Message{Unit: unit, Space: space, DstLen: UnknownLen, Src0Len: UnknownLen, Src1Len: 2, from: d}
		if got := Decode(d); got != want || got.Src1() != run(128) || got.String() != "?" {
			t.Errorf("%v: got %#v", unit, got)
		}
	}
}

func TestReservedValuesAreNotUnderstood(t *testing.T) {
	for name, d := range map[string]Descriptor{
		"opcode":        immediate(Xe2, UnitUGM, 16, 0, 0x0410053F, 0),
		"address size":  immediate(Xe2, UnitUGM, 16, 0, 0x04100400, 0),
		"data size":     immediate(Xe2, UnitUGM, 16, 0, 0x04100F80, 0),
		"no channel":    immediate(Xe2, UnitUGM, 16, 0, 0x04100582, 0),
		"fence scope":   immediate(Xe2, UnitUGM, 1, 0, 0x02100E1F, 0),
		"oword count":   immediate(XeHPG, UnitDC0, 8, 0, 0x02180700, 0),
		"a64 by index":  immediate(XeHPG, UnitDC1, 8, 0, 0x04140101, 0),
		"sampler mode":  immediate(XeHPG, UnitSMPL, 8, 0, 0x02160000, 0),
		"obsolete unit": immediate(XeHPG, UnitDC2, 8, 0, 0x02100000, 0),
	} {
		if m := Decode(d); m.Understood {
			t.Errorf("%s: %v is understood", name, m)
		}
	}
}

func TestOffsetIsUnexplainedBeforeXe2(t *testing.T) {
	m := Decode(immediate(XeHPC, UnitUGM, 16, 0x40000, 0x04100580, 0))
	if desc, exDesc := m.Unexplained(); m.Offset != 0 || desc != 0 || exDesc != 0x40000 {
		t.Errorf("offset %d, unexplained %#x:%#x", m.Offset, exDesc, desc)
	}
}

func TestJSON(t *testing.T) {
	got, err := json.Marshal(Decode(immediate(Xe2, UnitUGM, 16, 0x03FFC000, 0x62285502, 0)))
	const want = `{"unit":"ugm","op":"load_quad","kind":"load","understood":true,"space":"global",` +
		`"model":"bti","surface":3,"addr_bytes":4,"offset":-4,"data":"d32","vector":2,"channels":"xz",` +
		`"lanes":16,"l1":"cached","l3":"cached","dst_len":2,"src0_len":1,"src1_len":0}`
	if err != nil || string(got) != want {
		t.Errorf("got  %s (%v)\nwant %s", got, err, want)
	}
}

func randomDescriptor(r *rand.Rand) Descriptor {
	return Descriptor{
		Generation: Generation(r.IntN(int(Xe2) + 2)), Unit: Unit(r.IntN(len(unitNames) + 1)),
		ExecSize: 1 << r.IntN(6), Src1Len: int8(r.IntN(33) - 1),
		Desc: r.Uint32() & (r.Uint32() | r.Uint32()), DescInRegister: r.IntN(16) == 0,
		ExDesc: r.Uint32() << 11, ExDescInRegister: r.IntN(2) == 0,
	}
}

func TestAnyDescriptorIsSafe(t *testing.T) {
	r, names := rand.New(rand.NewPCG(1, 1)), Message{}.Fields()
	unnamed := regexp.MustCompile(`^\w+\(\d+\)$`)
	for range 20_000 {
		m := Decode(randomDescriptor(r))
		lengths := [3]int8{m.DstLen, m.Src0Len, m.Src1Len}
		for i, e := range [3]Extent{m.Dst(), m.Src0(), m.Src1()} {
			room := max(0, int(lengths[i]))
			if m.Op.isBlock2D() && room == block2DLongestLen {
				room++
			}
			if (e.Runs*e.Bytes == 0) != (room == 0) || m.registers(e) > room {
				t.Fatalf("%#v: operand %d of %d registers has extent %v", m.from, i, room, e)
			}
		}
		for i, f := range m.Fields() {
			if f.Name != names[i].Name || m.Understood && unnamed.MatchString(f.Value) {
				t.Fatalf("%#v: field %d is %v", m.from, i, f)
			}
		}
		if m.String() == "" {
			t.Fatalf("%#v has no description", m.from)
		}
	}
}

// AllocsPerRun counts for the whole process, and after an earlier test's garbage
// the runtime's scavenger may allocate its timer. The average is rounded down,
// and every run has the same descriptors: an allocation of ours counts in each.
func TestNothingIsAllocated(t *testing.T) {
	r, line := rand.New(rand.NewPCG(2, 2)), make([]byte, 0, 512)
	descriptors := make([]Descriptor, 40_000)
	for i := range descriptors {
		descriptors[i] = randomDescriptor(r)
		descriptors[i].Unit %= Unit(len(unitNames))
	}
	allocations := testing.AllocsPerRun(20, func() {
		for _, d := range descriptors {
			m := Decode(d)
			_, _, _, _ = m.AppendDescription(line), m.Dst(), m.Src0(), m.Src1()
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
