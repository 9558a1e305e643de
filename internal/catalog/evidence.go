package catalog

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/parallel"
)

// reason is the kind of evidence that decided a kernel's platform, the best first.
type reason uint8

const (
	undecided   reason = iota
	byFlag             // -p
	byContainer        // the file says so
	byWitness          // a log or listing says so
	byBytes            // no other platform explains every bit
	byCompany          // the kernels that it came with
	byAgreement        // nothing, and it does not matter
)

// choice is the evidence for a kernel's platform, and what came of it.
type choice struct {
	stated  arch.Set // by the container or the witness
	witness string   // the log or listing, as shown to the user

	reason      reason
	among       arch.Set // the platforms that agree, for byAgreement
	contradicts arch.Set // what the file says against the flag, or the witness against the file
}

// choosePlatforms gives each kernel a platform or an error.
func (s *Set) choosePlatforms(options Options) {
	open := s.chooseByEvidence(options)
	if len(open) == 0 {
		return
	}
	// Only now is it worth reading every word, which may be new evidence for all.
	parallel.Do(open, (*Kernel).tryAll)
	for _, k := range s.chooseByEvidence(options) {
		k.chooseIfAgreed()
	}
}

func (k *Kernel) tryAll() {
	code, err := k.Code()
	k.trial, k.Err = tryAll(code, k.candidates()), err
	if err == nil && !k.trial.mayBeCode() {
		k.Err = inFile(k.Path, errNotCode(k.Name, code))
	}
}

// chooseByEvidence returns the kernels that remain open. A kernel that its own
// evidence leaves so goes with its folder, then its input, then the other sides.
func (s *Set) chooseByEvidence(options Options) []*Kernel {
	folders := map[string]arch.Set{}
	inputs := make([]arch.Set, len(s.Inputs))
	var everywhere arch.Set
	for i, in := range s.Inputs {
		for _, k := range in.Kernels {
			if k.Err == nil && k.chooseAlone(options.Platform) {
				folders[filepath.Dir(k.Path)] |= arch.Only(k.Platform)
				inputs[i] |= arch.Only(k.Platform)
			}
		}
		if options.Related {
			everywhere |= inputs[i]
		}
	}
	var open []*Kernel
	for i, in := range s.Inputs {
		for _, k := range in.Kernels {
			if k.Err == nil && k.choice.reason == undecided && !k.chooseInCompany(folders[filepath.Dir(k.Path)], inputs[i], everywhere) {
				open = append(open, k)
			}
		}
	}
	return open
}

// candidates returns the platforms that the kernel's own evidence allows.
func (k *Kernel) candidates() arch.Set {
	if k.Format != Raw && k.choice.stated != 0 {
		return k.choice.stated
	}
	return cmp.Or(k.trial.best()&k.choice.stated, k.trial.best())
}

func (k *Kernel) chooseAlone(flag decode.Platform) bool {
	c, candidates := &k.choice, k.candidates()
	switch {
	case flag != 0:
		k.Platform, c.reason = flag, byFlag
		if !candidates.Has(flag) && (k.Format != Raw || k.trial.mayBeCode()) {
			c.contradicts, c.witness = candidates, ""
		} else if !c.stated.Has(flag) {
			c.contradicts = c.stated
		}
		return true
	case !candidates.Single():
		return false
	case candidates&c.stated == 0:
		c.reason, c.contradicts = byBytes, c.stated
	case k.Format == Raw:
		c.reason = byWitness
	default:
		c.reason = byContainer
	}
	k.Platform = candidates.Newest()
	return true
}

func (k *Kernel) chooseInCompany(circles ...arch.Set) bool {
	c, candidates := &k.choice, k.candidates()
	if candidates&c.stated == 0 {
		c.contradicts = c.stated
	}
	for _, circle := range circles {
		// In mixed company a wider circle knows no better.
		if shared := candidates & circle; shared != 0 {
			if shared.Single() {
				k.Platform, c.reason = shared.Newest(), byCompany
			}
			break
		}
	}
	return c.reason != undecided
}

func (k *Kernel) chooseIfAgreed() {
	candidates := k.candidates()
	if !k.trial.agree(candidates) {
		k.Err = &Error{k.Where(), fmt.Sprintf("may be %v, which read it differently", candidates), "give the platform with -p"}
		return
	}
	k.Platform, k.choice.reason, k.choice.among = candidates.Newest(), byAgreement, candidates
}
