// Package detect works out which platform each kernel is for.
//
// The first evidence that decides is used: the user's flag, the container, a
// log or listing that the code does not contradict, a trial decoding, and the
// other kernels. If several platforms remain, either they read every word
// alike and the choice does not matter, or the kernel is refused.
package detect

import (
	"cmp"
	"fmt"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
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

// Kernel is the evidence for one kernel's platform, and what came of it.
type Kernel struct {
	Name, Where string // of the kernel, and of its file as shown to the user
	Folder      string
	Code        func() ([]byte, error)

	Raw     bool     // it is in no container
	Stated  arch.Set // by the container or the witness
	Witness string   // the log or listing, as shown to the user
	Trial   Trial    // unless a container states the platform

	// Choose sets one of these.
	Platform decode.Platform
	Err      error

	reason      reason
	among       arch.Set // the platforms that agree, for byAgreement
	contradicts arch.Set // what the file says against the flag, or the witness against the file
}

// PlatformName is the platform's name, or "xehpc or xe2" if nothing tells those apart.
func (k *Kernel) PlatformName() string {
	if k.among != 0 {
		return k.among.String()
	}
	return k.Platform.String()
}

// Choose gives each kernel of each input a platform or an error. The flag, if
// set, overrides all evidence. Related inputs share their evidence.
func Choose(inputs [][]*Kernel, flag decode.Platform, related bool) {
	open := chooseByEvidence(inputs, flag, related)
	if len(open) == 0 {
		return
	}
	// Only now is it worth reading every word, which may be new evidence for all.
	parallel.Do(open, (*Kernel).tryAll)
	for _, k := range chooseByEvidence(inputs, flag, related) {
		k.chooseIfAgreed()
	}
}

func (k *Kernel) tryAll() {
	if k.Trial.listed {
		return
	}
	code, err := k.Code()
	k.Trial, k.Err = tryAll(code, k.allowed()), err
	if err == nil && !k.Trial.MayBeCode() {
		k.Err = NotCode(k.Name, code)
	}
}

// chooseByEvidence returns the kernels that remain open. A kernel that its own
// evidence leaves so goes with its folder, then its input, then the other sides.
func chooseByEvidence(inputs [][]*Kernel, flag decode.Platform, related bool) []*Kernel {
	folders := map[string]arch.Set{}
	ofInput := make([]arch.Set, len(inputs))
	var everywhere arch.Set
	for i, kernels := range inputs {
		for _, k := range kernels {
			if k.Err == nil && k.chooseAlone(flag) {
				folders[k.Folder] |= arch.Only(k.Platform)
				ofInput[i] |= arch.Only(k.Platform)
			}
		}
		if related {
			everywhere |= ofInput[i]
		}
	}
	var open []*Kernel
	for i, kernels := range inputs {
		for _, k := range kernels {
			if k.Err == nil && k.reason == undecided && !k.chooseInCompany(folders[k.Folder], ofInput[i], everywhere) {
				open = append(open, k)
			}
		}
	}
	return open
}

// allowed returns the platforms that the kernel's own evidence allows.
func (k *Kernel) allowed() arch.Set {
	if !k.Raw && k.Stated != 0 {
		return k.Stated
	}
	return cmp.Or(k.Trial.best()&k.Stated, k.Trial.best())
}

func (k *Kernel) chooseAlone(flag decode.Platform) bool {
	allowed := k.allowed()
	switch {
	case flag != 0:
		k.Platform, k.reason = flag, byFlag
		if !allowed.Has(flag) && (!k.Raw || k.Trial.MayBeCode()) {
			k.contradicts, k.Witness = allowed, ""
		} else if !k.Stated.Has(flag) {
			k.contradicts = k.Stated
		}
		return true
	case !allowed.Single():
		return false
	case allowed&k.Stated == 0:
		k.reason, k.contradicts = byBytes, k.Stated
	case k.Raw:
		k.reason = byWitness
	default:
		k.reason = byContainer
	}
	k.Platform = allowed.Newest()
	return true
}

func (k *Kernel) chooseInCompany(circles ...arch.Set) bool {
	allowed := k.allowed()
	if allowed&k.Stated == 0 {
		k.contradicts = k.Stated
	}
	for _, circle := range circles {
		// In mixed company a wider circle knows no better.
		if shared := allowed & circle; shared != 0 {
			if shared.Single() {
				k.Platform, k.reason = shared.Newest(), byCompany
			}
			break
		}
	}
	return k.reason != undecided
}

func (k *Kernel) chooseIfAgreed() {
	allowed := k.allowed()
	if !k.Trial.agree(allowed) {
		k.Err = &container.Refusal{Cause: fmt.Sprintf("may be %v, which read it differently", allowed), Cure: "give the platform with -p"}
		return
	}
	k.Platform, k.reason, k.among = allowed.Newest(), byAgreement, allowed
}
