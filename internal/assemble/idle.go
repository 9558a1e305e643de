package assemble

import (
	"sync"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/encode"
)

// tools is what one listing leaves for the next of its platform. They make it quicker, and change no result.
type tools struct {
	encoder *encode.Encoder
	repeats repeats
}

// idle holds the tools that are not in use. A sync.Pool would drop them at each collection.
var idle = struct {
	sync.Mutex
	tools map[*decode.Decoder][]*tools
}{tools: map[*decode.Decoder][]*tools{}}

func borrow(d *decode.Decoder) (t *tools) {
	idle.Lock()
	defer idle.Unlock()
	list := idle.tools[d]
	if len(list) == 0 {
		return &tools{encoder: encode.New(d)}
	}
	t, idle.tools[d] = list[len(list)-1], list[:len(list)-1]
	return t
}

func giveBack(d *decode.Decoder, t *tools) {
	idle.Lock()
	defer idle.Unlock()
	idle.tools[d] = append(idle.tools[d], t)
}
