package container_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

const (
	multiZebin   = "zebin_multi_xehpg_22.43.bin"
	multiTokens  = "patchtokens_multi_xehpg_22.43.bin"
	callsZebin   = "zebin_calls_indirect_xehpc_22.43.bin"
	globalsZebin = "zebin_globals_xehpg_17537.bin"
)

func TestResources(t *testing.T) {
	k := loadtest.Decoded(t, loadtest.Sample(t, callsZebin))[0]
	want := decode.Resources{
		Known: true, Registers: 128, SIMD: 16, Private: 2560, Scratch: 65536,
		Arguments: []decode.Setting{
			{Name: "argument 0", Value: "pointer, 8 bytes at 32"},
			{Name: "argument 1", Value: "value, 4 bytes at 40"},
			{Name: "binding table", Value: "0: argument 0"},
			{Name: "enqueued_local_size", Value: "12 bytes at 64"},
			{Name: "global_id_offset", Value: "12 bytes at 0"},
			{Name: "local_size", Value: "12 bytes at 12"},
			{Name: "per-thread local_id", Value: "192 bytes at 0"},
			{Name: "private_base_stateless", Value: "8 bytes at 48"},
		},
		Settings: []decode.Setting{
			{Name: "has_4gb_buffers", Value: "true"},
			{Name: "has_no_stateless_write", Value: "true"},
			{Name: "has_stack_calls", Value: "true"},
			{Name: "subgroup_independent_forward_progress", Value: "true"},
		},
		Format: "zebin",
		FormatSpecific: []decode.Setting{
			{Name: ".ze_info version", Value: "1.0 to 1.38"},
			{Name: "ELF header", Value: "ABI 0.1, type 0x1, machine 205, flags 0x0"},
			{Name: "note 1 (product)", Value: "1271"},
			{Name: "note 3 (steppings and generator)", Value: "0x270700"},
			{Name: "note 4 (format version)", Value: "1.0 to 1.38"},
		},
	}
	if !reflect.DeepEqual(k.Resources, want) {
		t.Errorf("got  %+v\nwant %+v", k.Resources, want)
	}
}

func TestEntriesAndRelocations(t *testing.T) {
	kernels := loadtest.Decoded(t, loadtest.Sample(t, callsZebin))
	got := fmt.Sprint(kernels[0].Entries, kernels[0].Relocations, kernels[1].Entries)
	const want = "[{skip_per_thread_data_load 128 false}] [{392 2 poly 0} {424 3 poly 0} {480 2 twice 0} {512 3 twice 0}] [{poly 48 true} {twice 440 true}]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBothFormatsStateTheSameFacts(t *testing.T) {
	for zebin, tokens := range map[string]string{multiZebin: multiTokens, callsZebin: "patchtokens_calls_indirect_xehpc_22.43.bin"} {
		others := loadtest.Decoded(t, loadtest.Sample(t, tokens))
		for i, k := range loadtest.Decoded(t, loadtest.Sample(t, zebin)) {
			k.Instructions, others[i].Instructions, k.Zebin = nil, nil, nil
			k.Resources.Format, k.Resources.FormatSpecific = others[i].Resources.Format, others[i].Resources.FormatSpecific
			if !reflect.DeepEqual(k, others[i]) {
				t.Errorf("%s:\nzebin        %+v\npatch tokens %+v", zebin, k, others[i])
			}
		}
	}
}

func TestProgramData(t *testing.T) {
	zebin := loadtest.Decoded(t, loadtest.Sample(t, globalsZebin))[0].Resources
	tokens := loadtest.Decoded(t, loadtest.Sample(t, "patchtokens_globals_xehpg_22.43.bin"))[0].Resources
	primes := []byte{2, 0, 0, 0, 3, 0, 0, 0, 5, 0, 0, 0, 7, 0, 0, 0, 11, 0, 0, 0, 13, 0, 0, 0, 17, 0, 0, 0, 19}
	for _, r := range []decode.Resources{zebin, tokens} {
		if want := []decode.Data{{Name: "constant data", Bytes: primes}, {Name: "global data", Bytes: []byte{5}}}; !reflect.DeepEqual(r.Data, want) {
			t.Errorf("data is %v, want %v", r.Data, want)
		}
		if !slices.Contains(r.Settings, decode.Setting{Name: "global data size", Value: "68"}) {
			t.Errorf("no size of the globals in %v", r.Settings)
		}
	}
	printf := loadtest.Decoded(t, loadtest.Sample(t, "zebin_printf_xe2_26.27.bin"))[0].Resources
	if !slices.Contains(printf.Settings, decode.Setting{Name: "address of .str.1", Value: "printf strings+0xe"}) {
		t.Errorf("no address of the second string in %v", printf.Settings)
	}
}

func TestImagesAndSamplers(t *testing.T) {
	volume := loadtest.Decoded(t, loadtest.Sample(t, "patchtokens_images_xehpg_22.43.bin"))[1].Resources
	for _, want := range []decode.Setting{
		{Name: "argument 1", Value: "image_2d_array"},
		{Name: "argument 2", Value: "sampler, sampler_index=0, sampler_type=texture; sampler_snap_wa, 4 bytes at 68"},
		{Name: "binding table", Value: "0: argument 0; 1: argument 1; 2: argument 3"},
	} {
		if !slices.Contains(volume.Arguments, want) {
			t.Errorf("no %v in %v", want, volume.Arguments)
		}
	}
}

func TestAnUnusedBindingTableIsLeftOut(t *testing.T) {
	for sample, used := range map[string]bool{"bare_saxpy_xehpg_22.43.gen": true, "O0_saxpy_xehpc_22.43.bin": false} {
		arguments := loadtest.Decoded(t, loadtest.Sample(t, sample))[0].Resources.Arguments
		if slices.ContainsFunc(arguments, func(s decode.Setting) bool { return s.Name == "binding table" }) != used {
			t.Errorf("%s has %v", sample, arguments)
		}
	}
}
