package compare

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

const (
	globalsZebin = "zebin_globals_xehpg_17537.bin"
	printfZebin  = "zebin_printf_xe2_26.27.bin"
	imagesTokens = "patchtokens_images_xehpg_22.43.bin"
	bareTokens   = "bare_saxpy_xehpg_22.43.gen"
)

// header returns the header of section i.
func (z zebin) header(i int) []byte {
	return z.data[binary.LittleEndian.Uint64(z.data[40:]):][64*i:][:64]
}

// with returns the file with another content in one section.
func (z zebin) with(section string, body []byte) []byte {
	z.data = slices.Concat(z.data, body)
	header := z.header(z.index(section))
	binary.LittleEndian.PutUint64(header[24:], uint64(len(z.data)-len(body)))
	binary.LittleEndian.PutUint64(header[32:], uint64(len(body)))
	return z.data
}

// An edit makes a variant of a sample.
type edit func(t *testing.T, sample string) []byte

func replaceFirst(t *testing.T, data []byte, old, new string) []byte {
	t.Helper()
	if !bytes.Contains(data, []byte(old)) {
		t.Fatalf("the sample has no %q", old)
	}
	return bytes.Replace(data, []byte(old), []byte(new), 1)
}

func unedited(t *testing.T, sample string) []byte { return loadtest.Sample(t, sample) }

func inFile(old, new string) edit {
	return func(t *testing.T, sample string) []byte { return replaceFirst(t, unedited(t, sample), old, new) }
}

func inZeInfo(old, new string) edit {
	return func(t *testing.T, sample string) []byte {
		z := newZebin(t, sample)
		return z.with(".ze_info", replaceFirst(t, z.body(".ze_info"), old, new))
	}
}

func atTop(lines string) edit { return inZeInfo("\nkernels:", "\n"+lines+"\nkernels:") }

func inKernel(line string) edit {
	return inZeInfo("\n    execution_env:", "\n    "+line+"\n    execution_env:")
}

// beside adds a line to the mapping that first has a key.
func beside(key, line string) edit {
	return func(t *testing.T, sample string) []byte {
		before, _, _ := strings.Cut(string(newZebin(t, sample).body(".ze_info")), " "+key+":")
		indent := strings.Repeat(" ", len(before)-strings.LastIndex(before, "\n"))
		return inZeInfo(" "+key+":", " "+line+"\n"+indent+key+":")(t, sample)
	}
}

func words(values ...uint32) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

func withNote(owner string, kind uint32, body string) edit {
	return func(t *testing.T, sample string) []byte {
		const notes = ".note.intelgt.compat"
		z := newZebin(t, sample)
		return z.with(notes, slices.Concat(z.body(notes), []byte(words(8, uint32(len(body)), kind)+owner+"\x00"+body)))
	}
}

// asKind gives a section another type.
func asKind(section string, kind elf.SectionType) edit {
	return func(t *testing.T, sample string) []byte {
		z := newZebin(t, sample)
		binary.LittleEndian.PutUint32(z.header(z.index(section))[4:], uint32(kind))
		return z.data
	}
}

// flipped changes the byte at a distance from the first place where some bytes stand.
func flipped(mark string, distance int) edit {
	return func(t *testing.T, sample string) []byte {
		data := unedited(t, sample)
		replaceFirst(t, data, mark, "")
		data[bytes.Index(data, []byte(mark))+distance] ^= 2
		return data
	}
}

var metadataCases = []struct {
	name, sample string
	a, b         edit
	says         string // nothing if the edit is harmless
}{
	{"walk order", printfZebin, unedited, inZeInfo("[ 0, 1, 2 ]", "[ 1, 0, 2 ]"), "intel_reqd_workgroup_walk_order"},
	{"no walk order", printfZebin, unedited, inZeInfo("intel_reqd_workgroup_walk_order:", "work_group_size_hint:"), "intel_reqd_workgroup_walk_order"},
	{"dispatch size", printfZebin, unedited, beside("intel_reqd_workgroup_walk_order", "intel_reqd_thread_group_dispatch_size: 2"), "dispatch_size"},
	{"a size that execution_env lacks", printfZebin, unedited, beside("intel_reqd_workgroup_walk_order", "reqd_work_group_size: [8, 1, 1]"), "reqd_work_group_size"},
	{"cache policy", printfZebin, atTop("l1_cache_policy: wb"), atTop("l1_cache_policy: uc"), "l1_cache_policy"},
	{"access type", globalsZebin, unedited, inZeInfo("readwrite", "readonly"), "restriction on argument"},
	{"constant address space", printfZebin, unedited, inZeInfo("addrspace:       global", "addrspace: constant"), "constant"},
	{"addressing mode", callsZebin, unedited, inZeInfo("stateless\n        addrspace", "stateful\n        addrspace"), "stateful pointer"},
	{"a pointer that is used as one", multiZebin, unedited, inZeInfo("buffer_address", "arg_bypointer\n        addrmode: stateless\n        addrspace: global"), "no stateless access"},
	{"is_ptr of an implicit argument", printfZebin, unedited, beside("offset", "is_ptr: true"), "is_ptr"},
	{"has_sample", printfZebin, unedited, beside("grf_count", "has_sample: true"), "has_sample"},
	{"has_printf_calls", printfZebin, unedited, inZeInfo("has_printf_calls: true", "has_printf_calls: false"), "has_printf_calls"},
	{"debug surface", printfZebin, unedited, inKernel("debug_env: {sip_surface_bti: 0}"), "sip_surface_bti"},
	{"a function's barriers", callsZebin, unedited, inZeInfo("poly\n    execution_env:", "poly\n    execution_env:\n      barrier_count: 1"), "function poly: barrier_count"},
	{"a function without a library", printfZebin, unedited, atTop("functions: [{name: f, execution_env: {grf_count: 256}}]"), "function f: grf_count"},
	{
		"the host's name of a variable", globalsZebin, atTop("global_host_access_table: [{device_name: counter, host_name: x}]"),
		atTop("global_host_access_table: [{device_name: table, host_name: x}]"), "host's variable x",
	},
	{"a version that is read otherwise", printfZebin, unedited, inZeInfo("'1.73'", "'1.50'"), ".ze_info version"},
	{"a version to come", printfZebin, inZeInfo("'1.73'", "'1.80'"), inZeInfo("'1.73'", "'1.81'"), ".ze_info version"},

	{"unknown at the top", printfZebin, unedited, atTop("required_libs: [m]"), "required_libs"},
	{"unknown and empty", printfZebin, unedited, atTop("novel:"), "novel"},
	{"unknown and deep", printfZebin, atTop("novel: {a: [{b: 1}]}"), atTop("novel: {a: [{b: 2}]}"), "novel"},
	{"unknown and grouped otherwise", printfZebin, atTop("novel: [[1, 2], [3]]"), atTop("novel: [[1], [2, 3]]"), "novel"},
	{"unknown and long", printfZebin, atTop("novel: " + strings.Repeat("x", 999) + "a"), atTop("novel: " + strings.Repeat("x", 999) + "b"), "novel"},
	{"unknown at another level", printfZebin, atTop("novel: 1"), inKernel("novel: 1"), "novel"},
	{"unknown and 0", printfZebin, unedited, beside("grf_count", "novel: 0"), "novel"},
	{"unknown and false", printfZebin, unedited, beside("grf_count", "novel: false"), "novel"},
	{"unknown of an argument", printfZebin, unedited, beside("access_type", "novel: 1"), "novel"},
	{"unknown of a binding", multiZebin, unedited, beside("bti_value", "novel: 1"), "novel"},
	{"unknown of a buffer", callsZebin, unedited, beside("usage", "novel: 1"), "novel"},
	{"unknown among the source's words", printfZebin, unedited, beside("type_name", "novel: 1"), "novel"},
	{"unknown and named like a cache policy", printfZebin, unedited, atTop("novel_cache_policy: 1"), `novel_cache_policy"`},

	{"product", printfZebin, unedited, withNote("IntelGT", 1, words(1275)), "note 1"},
	{"generator", printfZebin, unedited, withNote("IntelGT", 3, words(0)), "note 3"},
	{"IP version", printfZebin, unedited, withNote("IntelGT", 6, words(20<<22|2<<14)), "20.2.0"},
	{"note 7", printfZebin, unedited, withNote("IntelGT", 7, words(3)), "note 7"},
	{"note 8", printfZebin, unedited, withNote("IntelGT", 8, words(2)), "note 8"},
	{"unknown note", printfZebin, unedited, withNote("IntelGT", 9, words(0)), "note 9"},
	{"another owner's note", printfZebin, unedited, withNote("Someone", 5, words(1)), "note 5 of Someone"},
	{"unknown section", printfZebin, unedited, asKind(".spv", 0xff000020), "section .spv"},
	{"unknown section of notes", printfZebin, unedited, inFile(".note.intelgt.metrics", ".note.intelgt.novelty"), "section .note.intelgt.novelty"},
	{"ABI version", printfZebin, unedited, flipped(elf.ELFMAG, elf.EI_ABIVERSION), "ELF header"},

	{"unknown section of a wrapper", imagesTokens, unedited, asKind("SPIRV Object", 0xff000020), "section SPIRV Object"},
	{"stepping of patch tokens", bareTokens, unedited, flipped("CTNI", 20), "stepping"},
	{"size of the payload", bareTokens, unedited, flipped(words(25, 12), 9), "patch token 25"},
	{"unread field", bareTokens, unedited, flipped(words(23, 140), 8+4*13), "field 13 of patch token 23"},
	{"unknown token", bareTokens, unedited, inFile(words(25, 12), words(99, 12)), "patch token 99"},
	{"const of patch tokens", bareTokens, unedited, inFile("const\x00", "NONE\x00\x00"), "restriction on argument"},
	{"access to an image", imagesTokens, unedited, inFile("__write_only", "__read_write"), "writeonly"},

	{"a hint", printfZebin, unedited, beside("intel_reqd_workgroup_walk_order", "vec_type_hint: float4"), ""},
	{"a default spelt out", printfZebin, unedited, beside("grf_count", "has_dpas: false"), ""},
	{"a withdrawn key", printfZebin, unedited, beside("grf_count", "actual_kernel_start_offset: 192"), ""},
	{"a version that is read alike", printfZebin, unedited, inZeInfo("'1.73'", "'1.72'"), ""},
	{"costs", printfZebin, unedited, atTop("kernels_cost_info: [{name: report}]"), ""},
	{"the name of a type", printfZebin, unedited, inZeInfo("type_name:       '", "type_name: 'my_"), ""},
	{"the debugger's note", printfZebin, unedited, withNote("IntelGT", 5, words(2)), ""},
	{"virtual ISA", printfZebin, unedited, asKind(".spv", 0xff000013), ""},
}

// Each side is a folder that holds the unedited sample too, so that a digest that missed the edit would make a duplicate of it.
func TestAllMetadataCountsUnlessItIsHarmless(t *testing.T) {
	for _, c := range metadataCases {
		t.Run(c.name, func(t *testing.T) {
			a, b := c.a(t, c.sample), c.b(t, c.sample)
			dir := loadtest.Folder(t, files{"a/1.bin": a, "b/1.bin": a, "a/2.bin": a, "b/2.bin": b})
			for _, sides := range [][2]string{{"a", "b"}, {"b", "a"}} {
				var reasons []string
				for _, p := range matchPaths(t, filepath.Join(dir, sides[0]), filepath.Join(dir, sides[1])) {
					if r := p.Compare(); r.Status == Changed && p.DuplicateOf == nil {
						for _, change := range r.Diff.Changes {
							reasons = append(reasons, change.Reason)
						}
					} else if r.Status != Identical && r.Status != Changed {
						t.Fatalf("%s is %v (%v)", p.Kernel().Name, r.Status, r.Err)
					}
				}
				named := slices.ContainsFunc(reasons, func(why string) bool { return strings.Contains(why, c.says) && len(why) < 300 })
				if c.says != "" && !named || c.says == "" && reasons != nil {
					t.Errorf("from %s to %s the reasons are %q, want %q", sides[0], sides[1], reasons, c.says)
				}
			}
		})
	}
}
