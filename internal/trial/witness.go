package trial

import (
	"errors"
	"path/filepath"

	"github.com/xeisa/xeisa/internal/launch"
)

// save writes the launch of a difference, with the old kernel's results as what it expects.
// Kernels that have launches of their own get one each.
func (s *scenario) save(folder string, r *Result) error {
	d := r.Difference
	witness := func(side int) launch.Witness {
		w := launch.Witness{Launch: s.launch(side, d.contents), Kernel: s.kernels[side].Code, Expected: map[int][]byte{}}
		for n, b := range s.buffers {
			if b.arguments[side] != nil {
				w.Expected[b.arguments[side][0]] = d.left[before][n]
			}
		}
		return w
	}
	err := launch.ClearWitness(folder, r.Reason())
	switch {
	case err != nil:
	case s.launches[before] == s.launches[after]:
		err = witness(before).Save(folder)
	default:
		err = errors.Join(witness(before).Save(filepath.Join(folder, "before")), witness(after).Save(filepath.Join(folder, "after")))
	}
	if err == nil {
		r.Witness = folder
	}
	return err
}
