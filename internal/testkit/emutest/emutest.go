// Package emutest makes kernels that can be launched out of listings.
package emutest

import (
	"debug/elf"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// Info is the .ze_info of a SIMD16 kernel k(global in, global out). Its threads
// start at the second instruction, with their local ids in r1. r2 has the two
// pointers as qwords, then as dwords a bindless handle of in, and the local size.
// The buffers are also entries 0 and 1 of the binding table.
const Info = `
kernels:
  - name: k
    execution_env: {grf_count: 128, simd_size: 16, slm_size: 256, inline_data_payload_size: 32, offset_to_skip_per_thread_data_load: 16}
    payload_arguments:
      - {arg_type: arg_bypointer, arg_index: 0, offset: 0, size: 8, addrmode: stateless, addrspace: global}
      - {arg_type: arg_bypointer, arg_index: 1, offset: 8, size: 8, addrmode: stateless, addrspace: global}
      - {arg_type: arg_bypointer, arg_index: 0, offset: 16, size: 4, addrmode: bindless, addrspace: global}
      - {arg_type: local_size, offset: 20, size: 4}
    per_thread_payload_arguments: [{arg_type: local_id, offset: 0, size: 32}]
    binding_table_indices: [{bti_value: 0, arg_index: 0}, {bti_value: 1, arg_index: 1}]
    per_thread_memory_buffers: [{type: scratch, usage: single_space, size: 1024}]
`

// Kernel returns the kernel k of a program with the given .ze_info. Its code is
// a nop, then body, then the end of the thread.
func Kernel(tb testing.TB, body *decode.Kernel, info string) *decode.Kernel {
	p := body.Platform
	code := slices.Concat(kerneltest.Code(tb, p, "nop"), kerneltest.Bytes(body), kerneltest.Code(tb, p, "(W) send.gtwy (1|M0) null r0 null:0 0x0 0x02000010 {EOT}"))
	k := kerneltest.Decode(tb, p, code)
	k.Name, k.Zebin = "k", zebin(code, info)
	return k
}

func zebin(code []byte, info string) []byte {
	const names, headerSize, zeInfo = "\x00.text.k\x00.ze_info\x00.strtab\x00", 64, 0xff000011
	sections := []elf.Section64{{}, {Name: 1, Type: uint32(elf.SHT_PROGBITS)}, {Name: 9, Type: zeInfo}, {Name: 18, Type: uint32(elf.SHT_STRTAB)}}
	var contents []byte
	for i, data := range []string{"", string(code), info, names} {
		sections[i].Off, sections[i].Size = uint64(headerSize+len(contents)), uint64(len(data))
		contents = append(contents, data...)
	}
	header := elf.Header64{Shoff: uint64(headerSize + len(contents)), Shentsize: headerSize, Shnum: uint16(len(sections)), Shstrndx: 3}
	file, _ := binary.Append(nil, binary.LittleEndian, header)
	file, _ = binary.Append(append(file, contents...), binary.LittleEndian, sections)
	return file
}
