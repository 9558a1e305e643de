package detect

import (
	"bytes"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/onednn"
)

// NotCode says what a file holds that failed its trial.
func NotCode(name string, data []byte) error {
	switch {
	case onednn.IsCPUDump(name) || looksLikeX86(data):
		return container.NotCode("x86 code, not a GPU kernel", "give the dnnl_dump_gpu_* files")
	case container.AllZero(data):
		return container.NotCode("nothing but zeros", container.CureNotCode)
	}
	return container.NotCode("not code for "+arch.All.List("or")+": over half of it is undecodable", container.CureNotCode)
}

// looksLikeX86 recognises the start of a function that saves registers.
func looksLikeX86(code []byte) bool {
	code = bytes.TrimPrefix(code, []byte("\xf3\x0f\x1e\xfa"))
	for _, prologue := range [...]string{"\x53\x55\x41", "\x55\x48\x89", "\x41\x57\x41", "\x48\x83\xec", "\x48\x81\xec"} {
		if bytes.HasPrefix(code, []byte(prologue)) {
			return true
		}
	}
	return false
}
