package catalog

import (
	"bytes"
	"hash/maphash"
	"sync"
)

// copies finds the raw kernels that have the same code. oneDNN dumps a kernel
// anew for each primitive that uses it. It may miss some, and is safe for many goroutines.
type copies struct {
	lock   sync.Mutex
	latest map[likeness]*Kernel
}

// likeness is what tells most kernels apart without a look at all their code.
type likeness struct {
	size   int
	middle uint64
}

var seed = maphash.MakeSeed()

func likenessOf(code []byte) likeness {
	const sampled = 512
	middle := code[len(code)/2:]
	return likeness{len(code), maphash.Bytes(seed, middle[:min(len(middle), sampled)])}
}

// find returns a kernel that has been added with the given code, or nil.
func (c *copies) find(code []byte) *Kernel {
	c.lock.Lock()
	k := c.latest[likenessOf(code)]
	c.lock.Unlock()
	if k == nil || !bytes.Equal(k.code.held, code) {
		return nil
	}
	return k
}

// add offers a kernel whose code stays in memory.
func (c *copies) add(k *Kernel) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.latest == nil {
		c.latest = map[likeness]*Kernel{}
	}
	c.latest[likenessOf(k.code.held)] = k
}
