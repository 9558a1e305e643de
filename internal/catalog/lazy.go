package catalog

import (
	"slices"
	"sync"
)

// lazy is something large that is made from a file when it is needed, and let go once a few others
// have been. The kernels of a program are listed together, so each is made about once in a pass over all.
type lazy[T any] struct {
	make  func() (T, error)
	among *recent[T]
}

// recent holds the values that were asked for last. It is safe for many goroutines.
type recent[T any] struct {
	most int
	lock sync.Mutex
	held []made[T] // the latest first
}

type made[T any] struct {
	by    *lazy[T]
	value func() (T, error)
}

func (l *lazy[T]) get() (T, error) {
	r, m := l.among, made[T]{l, sync.OnceValues(l.make)}
	r.lock.Lock()
	if i := slices.IndexFunc(r.held, func(m made[T]) bool { return m.by == l }); i >= 0 {
		m = r.held[i]
		r.held = slices.Delete(r.held, i, i+1)
	}
	r.held = slices.Insert(r.held[:min(len(r.held), r.most-1)], 0, m)
	r.lock.Unlock()
	return m.value()
}
