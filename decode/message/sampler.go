package message

// The phrases in this file are IGA's output, kept so that listings match; see NOTICE.

// The fields of a sampler message.
var (
	samplerIndex      = bits{11, 8}
	samplerOpcode     = bits{16, 12}
	samplerOpcodeHigh = bits{31, 31}
	samplerMode       = bits{18, 17}
	samplerModeHigh   = bits{29, 29}
	samplerHalfResult = bits{30, 30}
)

// One function samples nothing. Before Xe2 it takes a mode of its own.
const samplerFlush, samplerFlushMode = 0x1F, 3

// samplerModes says how wide a message is, in half widths, and how its
// parameters and result differ from floats.
var samplerModes = [8]struct {
	halves         uint8
	integerResult  bool
	halfParameters bool
}{
	0: {1, true, false}, 1: {1, false, false}, 5: {1, false, true},
	4: {2, true, false}, 2: {2, false, false}, 6: {2, false, true},
}

// samplerFunctions names the functions of DG2 and PVC.
var samplerFunctions = [64]string{
	0x00: "sample",
	0x01: "sample+LOD bias",
	0x02: "sample override LOD",
	0x03: "sample compare",
	0x04: "sample gradient",
	0x05: "sample compare+LOD bias",
	0x06: "sample compare+override LOD",
	0x07: "sample load",
	0x08: "sample gather4",
	0x09: "sample override lod",
	0x0A: "sample res info",
	0x0B: "sample info",
	0x0C: "sample+killpix",
	0x10: "sample gather4+compare",
	0x11: "sample gather4+pixel offset",
	0x12: "sample gather4 pixel offset+compare",
	0x14: "sample derivatives+compare",
	0x16: "sample min",
	0x17: "sample max",
	0x18: "sample with lod forced to 0",
	0x19: "sample compare+with lod forced to 0",
	0x1A: "sample load with lod forced to 0",
	0x1C: "sample ld2 multi-sample wide",
	0x1D: "sample load mcs auxiliary data",
	0x1E: "sample load multi-sample",
	0x1F: "sample multi-sample without mcs",
}

// samplerSignature gives a function's parameters in payload order. Some pack the
// array index with a float; half-precision parameters have no room for that.
type samplerSignature struct{ name, parameters, unpacked string }

var samplerFunctionsXe2 = [64]samplerSignature{
	0x00: {"sample", "u,v,r,ai,mlod", ""},
	0x01: {"sample_b", "bias_ai,u,v,r,mlod", "bias,u,v,r,ai,mlod"},
	0x02: {"sample_l", "lod_ai,u,v,r", "lod,u,v,r,ai"},
	0x03: {"sample_c", "ref,u,v,r,ai,mlod", ""},
	0x04: {"sample_d", "u,dudx,dudy,v,dvdx,dvdy,r,mlod", ""},
	0x05: {"sample_b_c", "ref,bias_ai,u,v,r,mlod", "ref,bias,u,v,r,ai,mlod"},
	0x06: {"sample_l_c", "ref,lod_ai,u,v,r", "ref,lod,u,v,r,ai"},
	0x07: {"sampler_ld", "u,v,lod,r", ""},
	0x08: {"gather4", "u,v,r,ai", ""},
	0x09: {"sampler_lod", "u,v,r,ai", ""},
	0x0A: {"sampler_resinfo", "lod", ""},
	0x0B: {"sample_info", "dummy", ""},
	0x0C: {"sampler_killpix", "u,v,r", ""},
	0x0D: {"gather4_l", "lod_ai,u,v,r", "lod,u,v,r,ai"},
	0x0E: {"gather4_b", "bias_ai,u,v,r", "bias,u,v,r,ai"},
	0x0F: {"gather_i", "u,v,r,ai", ""},
	0x10: {"gather4_c", "ref,u,v,r,ai", ""},
	0x11: {"sample_d_c", "ref,u,dudx,dudy,v,dvdx,dvdy,r", ""},
	0x12: {"sample_mlod", "mlod,u,v,r,ai", ""},
	0x13: {"sample_c_mlod", "mlod,ref,u,v,r,ai", ""},
	0x14: {"sample_d_c_mlod", "ref,u,dudx,dudy,v,dvdx,dvdy,mlod_r", ""},
	0x15: {"gather4_i_c", "ref,u,v,r,ai", ""},
	0x17: {"gather4_l_c", "ref,lod_ai,u,v,r", "ref,lod,u,v,r,ai"},
	0x18: {"sample_lz", "u,v,r,ai", ""},
	0x19: {"sample_c_lz", "ref,u,v,r,ai", ""},
	0x1A: {"ld_lz", "u,v,r", ""},
	0x1B: {"ld_l", "u,v,r,lod", ""},
	0x1C: {"ld2dms_w", "si,mcs0,mcs1,mcs2,mcs3,u,v,r", ""},
	0x1D: {"ld_mcs", "u,v,r", ""},
	0x1F: {"cache_flush", "dummy", ""},
	0x20: {"sample_po", "u,v,r,offuvr,mlod", ""},
	0x21: {"sample_po_b", "bias_offuvr,u,v,r,mlod", ""},
	0x22: {"sample_po_l", "lod_offuv,u,r,v", ""},
	0x23: {"sample_po_c", "ref,u,v,offuv_r,mlod", ""},
	0x24: {"sample_po_d", "u,dudx,dudy,v,dvdx,dvdy,offuvr_r,mlod", ""},
	0x26: {"sample_po_l_c", "ref,lod_offuv,u,v,r", ""},
	0x28: {"gather4_po", "u,v,r,offuv", ""},
	0x2D: {"gather4_po_l", "lod_offuv,u,v,r", ""},
	0x2E: {"gather4_po_b", "bias_offuv,v,r", ""},
	0x2F: {"gather4_po_i", "u,v,r,offuv", ""},
	0x30: {"gather4_po_c", "ref,u,v,offuv_r", ""},
	0x35: {"gather4_po_i_c", "ref,u,v,offuv_r", ""},
	0x37: {"gather4_po_l_c", "ref,lod_offuv,u,v,r", ""},
	0x38: {"sample_po_lz", "u,v,r,offuvr", ""},
	0x39: {"sample_po_c_lz", "ref,u,v,offuv_r", ""},
}

var samplerFunctionsXe3 = func() [64]samplerSignature {
	f := samplerFunctionsXe2
	f[0x11], f[0x14] = f[0x14], f[0x11]
	f[0x25] = samplerSignature{"sample_po_b_c", "ref,bias_offuvr,u,v,r,mlod", ""}
	f[0x34] = samplerSignature{"sample_po_d_c", "ref,u,dudx,dudy,v,dvdx,dvdy,offuv_r", ""}
	return f
}()

func (m *Message) samplerFunction() uint32 {
	return m.read(samplerOpcodeHigh)<<5 | m.read(samplerOpcode)
}

func (m *Message) samplerFunctionFromXe2() *samplerSignature {
	if m.from.Generation >= Xe3 {
		return &samplerFunctionsXe3[m.samplerFunction()]
	}
	return &samplerFunctionsXe2[m.samplerFunction()]
}

func (m *Message) samplerMode() uint32 {
	return m.read(samplerModeHigh)<<2 | m.read(samplerMode)
}

// samplerFunctionName is empty for a reserved function.
func (m *Message) samplerFunctionName() string {
	if m.from.Generation >= Xe2 {
		return m.samplerFunctionFromXe2().name
	}
	return samplerFunctions[m.samplerFunction()]
}

func (m *Message) decodeSampler() {
	halfWidth := uint8(8)
	if m.from.Generation >= Xe2 {
		halfWidth = 16
	}
	m.Op, m.Sampler = OpSample, uint8(m.read(samplerIndex))
	m.Lanes = halfWidth * samplerModes[m.samplerMode()].halves
	m.Model, m.Surface, m.Data = ModelBTI, m.read(bindingIndex), D32
	if m.Surface == indexBindless && m.from.ExDescInRegister {
		m.Model, m.Surface, m.SurfaceInRegister = ModelBSS, 0, true
	}
	if m.readFlag(samplerHalfResult) {
		m.Data = D16
	}
	if m.samplerFunction() == samplerFlush && (m.from.Generation >= Xe2 || m.samplerMode() == samplerFlushMode) {
		m.Op = OpSamplerFlush
		return
	}
	m.require(m.samplerFunctionName() != "" && m.Lanes != 0)
}

func (m *Message) describeSampler(t text) text {
	t = m.describeSamplerMode(t).addIf(m.Data == D16, " 16b").add(" ")
	return m.describeSamplerFunction(t).add(" using sampler index ").decimal(uint32(m.Sampler))
}

func (m *Message) describeSamplerMode(t text) text {
	mode := samplerModes[m.samplerMode()]
	if m.Lanes == 0 {
		return t.addIf(!m.has(samplerModeHigh), "unknown simd mode")
	}
	t = t.add("simd").decimal(uint32(m.Lanes))
	switch {
	case mode.integerResult:
		return t.add(" with integer return")
	case mode.halfParameters && m.Lanes == 8:
		return t.add(" half with precision parameters") // as IGA words it
	}
	return t.addIf(mode.halfParameters, " with half precision parameters")
}

func (m *Message) describeSamplerFunction(t text) text {
	name := m.samplerFunctionName()
	if m.from.Generation < Xe2 {
		return t.add(name).addIf(name == "", "?")
	}
	f := m.samplerFunctionFromXe2()
	t = t.add(name).addIf(name == "", "<<invalid>>").add(":")
	if f.unpacked != "" && samplerModes[m.samplerMode()].halfParameters {
		return t.add(f.unpacked)
	}
	return t.add(f.parameters)
}
