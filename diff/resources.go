package diff

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/proof"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/reason"
)

// explainResources compares what lies outside the instructions.
func (e *explainer) explainResources() {
	a, b := e.A.Kernel, e.B.Kernel
	if a.Platform != b.Platform {
		e.noteResource(setting("platform", a.Platform.String(), b.Platform.String()))
	}
	if !slices.EqualFunc(a.Entries, b.Entries, proof.SameRole) {
		e.note(None, None, ClassControl, setting("entry points", entryNames(a), entryNames(b)))
	}
	x, y := &a.Resources, &b.Resources
	if x.Known && y.Known {
		e.compareCounts(x, y)
	} else if proof.BothStateRegisters(x, y) {
		e.compareCount("registers", x.Registers, y.Registers)
	} else if before, after := hazard.NeedsLargeGRF(e.A.Graph), hazard.NeedsLargeGRF(e.B.Graph); after && !before {
		e.noteResource(reason.Reason{Kind: reason.NowLargeGRF})
	} else if before && !after {
		e.noteResource(reason.Reason{Kind: reason.NoLongerLargeGRF})
	}
	if x.Known != y.Known {
		return // raw code says nothing to compare with
	}
	if differences := settingDifferences(x.Arguments, y.Arguments); len(differences) > 0 {
		e.noteResource(abridge(reason.ArgumentLayout, differences)...)
	}
	for _, difference := range settingDifferences(x.Settings, y.Settings) {
		e.noteResource(difference)
	}
	if differences := settingDifferences(x.FormatSpecific, y.FormatSpecific); x.Format == y.Format && len(differences) > 0 {
		e.noteResource(abridge(reason.Container, differences)...)
	}
	e.compareData(x.Data, y.Data)
}

func (e *explainer) compareCounts(x, y *decode.Resources) {
	e.compareCount("registers", x.Registers, y.Registers)
	e.compareCount("SIMD width", x.SIMD, y.SIMD)
	e.compareCount("barriers", x.Barriers, y.Barriers)
	e.compareCount("SLM bytes", x.SLM, y.SLM)
	e.compareCount("scratch bytes", x.Scratch, y.Scratch)
	if x.SpillKnown && y.SpillKnown {
		e.compareCount("spill bytes", x.Spill, y.Spill)
	}
	e.compareCount("private bytes", x.Private, y.Private)
}

func (e *explainer) noteResource(why ...reason.Reason) { e.note(None, None, ClassResources, why...) }

func setting(name, before, after string) reason.Reason {
	return reason.Reason{Kind: reason.Setting, Subject: name, Before: reason.Name(before), After: reason.Name(after)}
}

func (e *explainer) compareCount(name string, before, after int) {
	if before != after {
		e.noteResource(reason.Reason{Kind: reason.Setting, Subject: name, Before: reason.Number(before), After: reason.Number(after)})
	}
}

func entryNames(k *decode.Kernel) string {
	var names []string
	for _, entry := range k.Entries {
		names = append(names, entry.Name)
	}
	return strings.Join(names, ", ")
}

// settingDifferences lists the settings that differ. A name may occur several times.
func settingDifferences(before, after []decode.Setting) (differences reason.List) {
	if slices.Equal(before, after) {
		return nil
	}
	var names []string
	values := map[string]*[2][]string{}
	for side, settings := range [][]decode.Setting{before, after} {
		for _, s := range settings {
			if values[s.Name] == nil {
				names, values[s.Name] = append(names, s.Name), new([2][]string)
			}
			values[s.Name][side] = append(values[s.Name][side], s.Value)
		}
	}
	for _, name := range names {
		if v := values[name]; !slices.Equal(v[0], v[1]) {
			differences = append(differences, setting(name, strings.Join(v[0], ", "), strings.Join(v[1], ", ")))
		}
	}
	return differences
}

// abridge puts the first differences under a topic, and counts the rest.
func abridge(topic reason.Kind, differences reason.List) reason.List {
	const shown = 2
	if rest := len(differences) - shown; rest > 0 {
		differences = append(differences[:shown], reason.Reason{Kind: reason.MoreSettings, Count: rest})
	}
	return append(reason.List{{Kind: topic}}, differences...)
}

func (e *explainer) compareData(before, after []decode.Data) {
	if slices.EqualFunc(before, after, func(x, y decode.Data) bool { return x.Name == y.Name && bytes.Equal(x.Bytes, y.Bytes) }) {
		return
	}
	e.noteResource(abridge(reason.DataDiffers, settingDifferences(summarize(before), summarize(after)))...)
}

// summarize stands a size and a checksum in for each block of data.
func summarize(blocks []decode.Data) []decode.Setting {
	settings := make([]decode.Setting, len(blocks))
	for n, block := range blocks {
		settings[n] = decode.Setting{Name: block.Name, Value: fmt.Sprintf("%d bytes (CRC %08x)", len(block.Bytes), crc32.ChecksumIEEE(block.Bytes))}
	}
	return settings
}
