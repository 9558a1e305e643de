// Package detect works out which platform each kernel is for.
//
// The first evidence that decides is used: the user's flag, the container, a
// log or listing that the code does not contradict, a trial decoding, and the
// other kernels. If several platforms remain, either they read every word
// alike and the choice does not matter, or the kernel is refused. A platform
// that extends another, as Xe3 does Xe2, needs evidence of its own.
package detect

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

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
	setAside    arch.Set // the extensions that nothing speaks for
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
	for _, k := range slices.Concat(inputs...) {
		if flag == 0 && k.Raw && k.Err == nil && k.Trial.isXe3P() {
			k.Err = &container.Refusal{Cause: arch.Xe3P.Error() + ", going by its sends", Cure: "if it is damaged code for other hardware, give the platform with -p"}
		}
	}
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
	k.Trial, k.Err = tryAll(code, k.fitting()), err
	if err == nil && !k.Trial.MayBeCode() {
		k.Err = NotCode(k.Name, code)
	}
}

// chooseByEvidence returns the kernels that remain open. A kernel that its own
// evidence leaves so goes with its folder, then its input, then the other sides.
func chooseByEvidence(inputs [][]*Kernel, flag decode.Platform, related bool) (open []*Kernel) {
	proved := func(k *Kernel) arch.Set {
		if fitting := cmp.Or(arch.Only(flag), k.fitting()); fitting.Single() {
			return fitting
		}
		return 0
	}
	for k, circles := range inCompany(inputs, related, proved) {
		k.setAsideExtensions(circles)
	}
	chosen := func(k *Kernel) arch.Set {
		if k.chooseAlone(flag) {
			return arch.Only(k.Platform)
		}
		return 0
	}
	for k, circles := range inCompany(inputs, related, chosen) {
		if k.reason == undecided && !k.chooseInCompany(circles) {
			open = append(open, k)
		}
	}
	return open
}

// circles is the platforms of the kernels in a folder, in its input, and on all sides.
type circles [3]arch.Set

// inCompany asks each readable kernel for its platform, and then yields each with its circles.
func inCompany(inputs [][]*Kernel, related bool, platformOf func(*Kernel) arch.Set) iter.Seq2[*Kernel, circles] {
	folders := map[string]arch.Set{}
	ofInput := make([]arch.Set, len(inputs))
	var everywhere arch.Set
	for i, kernels := range inputs {
		for _, k := range kernels {
			if k.Err == nil {
				platform := platformOf(k)
				folders[k.Folder] |= platform
				ofInput[i] |= platform
			}
		}
		if related {
			everywhere |= ofInput[i]
		}
	}
	return func(yield func(*Kernel, circles) bool) {
		for i, kernels := range inputs {
			for _, k := range kernels {
				if k.Err == nil && !yield(k, circles{folders[k.Folder], ofInput[i], everywhere}) {
					return
				}
			}
		}
	}
}

// setAsideExtensions rules out each extension that explains no more of the kernel
// than its base, unless the nearest kernels that are for either are all for it.
func (k *Kernel) setAsideExtensions(company circles) {
	k.setAside = 0
	for _, p := range k.fitting().Extensions().Members() {
		both := arch.Only(p) | arch.Only(arch.Of(p).Extends)
		if cmp.Or(company[0]&both, company[1]&both, company[2]&both) != arch.Only(p) {
			k.setAside |= arch.Only(p)
		}
	}
}

// allowed returns the platforms that are left to choose from.
func (k *Kernel) allowed() arch.Set { return k.fitting() &^ k.setAside }

// fitting returns the platforms that the kernel's own evidence allows.
func (k *Kernel) fitting() arch.Set {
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

func (k *Kernel) chooseInCompany(company circles) bool {
	allowed := k.allowed()
	if allowed&k.Stated == 0 {
		k.contradicts = k.Stated
	}
	for _, circle := range company {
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
