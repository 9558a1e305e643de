package machine

import (
	"path/filepath"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// Most kernels of the corpus have no launch, but each of their instructions can still be
// prepared. Images and the clock are what is left out.
func TestRealCodeIsModelled(t *testing.T) {
	kerneltest.EachInCorpus(t, 5, func(path string, k *decode.Kernel) {
		if filepath.Base(path) == "images.bin" {
			return
		}
		m := &Machine{Program: Program{Platform: k.Platform, Code: k.Instructions, Registers: 256}}
		for i := range k.Instructions {
			in, err := m.prepare(i)
			if err == nil && in.Op == decode.Send && !in.Send.Desc.InRegister {
				_, err = m.layOutMessage(in, in.Send.Desc.Value)
			}
			if err != nil && k.Instructions[i].Op != decode.Illegal && k.Instructions[i].Src[0].File != decode.FileTM {
				t.Fatalf("%s: %v: %v", path, k.Instructions[i], err)
			}
		}
	})
}
