package space

import (
	"flag"
	"math/rand"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/isa"
)

var words = flag.Int("words", 10000, "how many words the atlas is checked against")

// The survey samples, so this checks it against the tables themselves.
func TestAtlasMissesNothingInTheTables(t *testing.T) {
	for _, p := range arch.Platforms() {
		s := Of(p)
		has := func(k key) bool { return s.atlas().byKey[k.packed()] != nil }
		for opcode, op := range s.set.Operations {
			if op.Form != isa.NoForm && !has(key{kind: Opcodes, group: uint8(opcode)}) {
				t.Errorf("%v: no goal for %v", p, decode.Op(op.Op))
			}
		}
		for form, c := range s.set.Compactions {
			for i := 0; c != nil && i < len(c.Tables); i++ {
				for row := range c.Tables[i].Rows {
					usedBy := func(g *Goal) bool {
						return s.set.Compactions[g.form] == c && g.group == uint8(i) && g.value == uint16(row)
					}
					if !slices.ContainsFunc(s.atlas().byKind[Compactions], usedBy) {
						t.Errorf("%v: no goal for row %d of table %s of form %d", p, row, c.Tables[i].Name, form)
					}
				}
			}
		}
	}
}

func TestAtlasMissesNothingThatWordsReach(t *testing.T) {
	rng := rand.New(rand.NewSource(2))
	for _, p := range arch.Platforms() {
		s := Of(p)
		for range *words {
			in := s.Decoder.DecodeWord(s.Damage(rng, s.Valid(rng)))
			if in.Op == decode.Invalid {
				continue
			}
			s.reaches(&in, func(k key, _ isa.Field) {
				if s.atlas().byKey[k.packed()] == nil {
					t.Errorf("%v: %v reaches %+v, which is no goal", p, in, k)
				}
			})
		}
	}
}

func TestAimReachesEveryGoal(t *testing.T) {
	rng := rand.New(rand.NewSource(3))
	for _, p := range arch.Platforms() {
		coverage := Of(p).NewCoverage()
		for _, g := range coverage.Missing() {
			coverage.Add(Of(p).Aim(rng, g))
		}
		for _, g := range coverage.Missing() {
			t.Errorf("%v: aiming missed %s", p, g.Name())
		}
	}
}

func TestFieldsCoverAWord(t *testing.T) {
	s, rng := Of(decode.Xe2), rand.New(rand.NewSource(4))
	for range 2000 {
		w := s.Valid(rng)
		covered, all := s.set.Opcode.Mask().Or(s.set.Compacted.Mask()), isa.Word{^uint64(0), ^uint64(0)}
		for _, f := range s.Fields(w) {
			covered = covered.Or(isa.Word(f.Mask))
		}
		if s.isCompacted(isa.Word(w)) {
			all[1] = 0
		}
		if covered != all {
			t.Fatalf("the fields of %x cover %x", w, covered)
		}
	}
}
