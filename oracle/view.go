package oracle

import (
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/xeisa/xeisa/decode"
)

// viewFunctions is the part of kv.h, IGA's "kernel view", that we call.
type viewFunctions struct {
	create, delete, specOfOp, mnemonic                 function
	opcode, subfunction, option, swsb, targets         function
	execSize, channelOffset, maskControl               function
	predicate, inverse, condition, flagReg, flagSub    function
	descriptors, descriptorRegs, exOffset, sendLengths function
	hasDst, sources, immediate                         function
	dst, src                                           operandFunctions
}

type operandFunctions struct {
	kind, file, reg, sub, dataType, modifier, region, displacement, macro function
}

func (f *viewFunctions) symbols() []symbol {
	return slices.Concat([]symbol{
		{"kv_create", &f.create},
		{"kv_delete", &f.delete},
		{"iga_opspec_from_op", &f.specOfOp},
		{"iga_opspec_mnemonic", &f.mnemonic},
		{"kv_get_opcode", &f.opcode},
		{"kv_get_subfunction", &f.subfunction},
		{"kv_has_inst_opt", &f.option},
		{"kv_get_swsb_info", &f.swsb},
		{"kv_get_inst_targets", &f.targets},
		{"kv_get_execution_size", &f.execSize},
		{"kv_get_channel_offset", &f.channelOffset},
		{"kv_get_mask_control", &f.maskControl},
		{"kv_get_predicate", &f.predicate},
		{"kv_get_is_inverse_predicate", &f.inverse},
		{"kv_get_flag_modifier", &f.condition},
		{"kv_get_flag_register", &f.flagReg},
		{"kv_get_flag_sub_register", &f.flagSub},
		{"kv_get_send_descs", &f.descriptors},
		{"kv_get_send_indirect_descs", &f.descriptorRegs},
		{"kv_get_send_exdesc_immoff", &f.exOffset},
		{"kv_get_message_len", &f.sendLengths},
		{"kv_get_has_destination", &f.hasDst},
		{"kv_get_number_sources", &f.sources},
		{"kv_get_source_immediate", &f.immediate},
	}, f.dst.symbols("kv_get_destination_"), f.src.symbols("kv_get_source_"))
}

func (f *operandFunctions) symbols(prefix string) []symbol {
	return []symbol{
		{prefix + "register_kind", &f.kind},
		{prefix + "register_type", &f.file},
		{prefix + "register", &f.reg},
		{prefix + "sub_register", &f.sub},
		{prefix + "data_type", &f.dataType},
		{prefix + "modifier", &f.modifier},
		{prefix + "region", &f.region},
		{prefix + "indirect_imm_off", &f.displacement},
		{prefix + "mme_number", &f.macro},
	}
}

// view is a kv_t with a cursor.
type view struct {
	*viewFunctions
	handle, pc uintptr
	out        [8]uint32 // where the library puts results; large enough for an iga::SWSB
}

func (l *Library) newView(p decode.Platform, code []byte) (*view, error) {
	gen, err := generation(p)
	if err != nil {
		return nil, err
	}
	v := &view{viewFunctions: &l.view}
	v.handle = v.create.call(uintptr(gen), uintptr(unsafe.Pointer(&code[0])), uintptr(len(code)),
		uintptr(unsafe.Pointer(&v.out)), 0, 0, 0)
	if v.handle != 0 {
		return v, nil
	}
	if err := l.Supports(p); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("IGA: %s", l.api.statusText.text(uintptr(v.out[0])))
}

func (v *view) release() { v.delete.call(v.handle) }

// get asks about the instruction at the cursor.
func (v *view) get(f function, args ...uintptr) int32 {
	var all [6]uintptr
	all[0], all[1] = v.handle, v.pc
	copy(all[2:], args)
	return int32(f.call(all[0], all[1], all[2], all[3], all[4], all[5]))
}

// at returns the address of out[i]. It stays valid because newView, by
// passing it to the library, has moved the view to the heap.
func (v *view) at(i int) uintptr { return uintptr(unsafe.Pointer(&v.out[i])) }

// numbering translates the enumerations that IGA renumbers between releases.
type numbering struct {
	files func() ([]decode.File, error) // by iga::RegName
	ops   sync.Map                      // iga::Op to decode.Op
}

// probeFiles finds the release's numbers of the register files. Those that
// know Xe3 have one more file, in the middle.
func (l *Library) probeFiles() ([]decode.File, error) {
	files := []decode.File{
		0, decode.FileNull, decode.FileA, decode.FileAcc, decode.FileMME, decode.FileFlag, decode.FileCE,
		decode.FileMsg, decode.FileSP, decode.FileSR, decode.FileCR, decode.FileN, decode.FileIP,
		decode.FileTDR, decode.FileTM, decode.FileFC, decode.FileDbg, decode.FileGRF,
	}
	code, err := l.Assemble(decode.XeHPG, "mov (1|M0) r1.0<1>:ud sr0.0<0;1,0>:ud", AssembleOptions{})
	if err != nil {
		return nil, err
	}
	v, err := l.newView(decode.XeHPG, code)
	if err != nil {
		return nil, err
	}
	defer v.release()
	grf, sr := int(v.get(v.dst.file)), int(v.get(v.src.file, 0))
	if i := slices.Index(files, decode.FileSR); sr == i+1 {
		files = slices.Insert(files, i, decode.FileS)
	}
	if grf != len(files)-1 {
		return nil, fmt.Errorf("%s (version %s) numbers its register files in an unknown way", l.path, l.Version())
	}
	return files, nil
}

// op translates an iga::Op by way of its mnemonic.
func (l *Library) op(p decode.Platform, number int32) decode.Op {
	if op, ok := l.numbering.ops.Load(number); ok {
		return op.(decode.Op)
	}
	gen, _ := generation(p) // the caller has a view, so p is known
	out := struct {
		spec, size uintptr
		name       [32]byte
	}{size: 31}
	l.view.specOfOp.call(uintptr(gen), uintptr(number), uintptr(unsafe.Pointer(&out.spec)))
	l.view.mnemonic.call(out.spec, uintptr(unsafe.Pointer(&out.name)), uintptr(unsafe.Pointer(&out.size)))
	name, op := goString(&out.name[0]), decode.Xor
	for op != decode.Invalid && op.String() != name {
		op--
	}
	l.numbering.ops.Store(number, op)
	return op
}
