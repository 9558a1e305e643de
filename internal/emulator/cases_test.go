package emulator_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/emulator"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/testkit/emutest"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// The case files hold bodies for emutest.Kernel. Both buffers have 256 bytes:
// those of in count up from 0, and those of out are 0. The results are, in this
// order: those of r20 to r29 that are not zero when the first thread ends, and
// out if it is not, all as dwords; then the findings, with their instructions
// numbered from 1. Or else they are the error.
var caseFiles = map[string]struct {
	global, local int
	checks        observe.Check
}{
	"operands": {16, 16, 0},
	"branches": {16, 16, 0},
	"messages": {16, 16, 0},
	"values":   {16, 16, observe.Bounds | observe.Uninitialised},
	"tokens":   {16, 16, observe.Tokens},
	"threads":  {64, 32, observe.Races | observe.Barriers},
}

func caseLaunch(global, local int) driver.Launch {
	in := make([]byte, 256)
	for i := range in {
		in[i] = byte(i)
	}
	return driver.Launch{Global: []int{global}, Local: []int{local}, Arguments: []driver.Argument{{Buffer: in}, {Buffer: make([]byte, 256)}}}
}

// firstThread is an observer that keeps the registers with which the first thread ends.
type firstThread struct{ registers []byte }

func (*firstThread) Begin(*machine.Group) {}

func (f *firstThread) Step(s *machine.Step) error {
	if s.Options.Has(decode.EOT) && s.Thread.Items[0] == [3]int{} {
		f.registers = slices.Clone(s.Thread.Registers[:])
	}
	return nil
}

// appendDwords adds a line without its last zeros, and with a run of n equal dwords as "value*n".
func appendDwords(lines []string, name string, b []byte) []string {
	dwords := make([]uint32, len(b)/4)
	binary.Decode(b, binary.LittleEndian, dwords)
	line := ""
	for slices.ContainsFunc(dwords, func(d uint32) bool { return d != 0 }) {
		n := 1
		for n < len(dwords) && dwords[n] == dwords[0] {
			n++
		}
		if line += fmt.Sprintf(" %x", dwords[0]); n > 1 {
			line += fmt.Sprint("*", n)
		}
		dwords = dwords[n:]
	}
	if line == "" {
		return lines
	}
	return append(lines, name+":"+line)
}

func TestCases(t *testing.T) {
	for name, c := range caseFiles {
		kerneltest.Check(t, "testdata/"+name+".txt", func(body *decode.Kernel) (lines []string) {
			d, err := driver.New(emutest.Kernel(t, body, emutest.Info), caseLaunch(c.global, c.local))
			must(t, err)
			var first firstThread
			r, err := emulator.Run(t.Context(), d, emulator.Options{Checks: c.checks, MaxSteps: 100_000, Observers: []machine.Observer{&first}})
			again, errAgain := emulator.Run(t.Context(), d, emulator.Options{Checks: c.checks, MaxSteps: 100_000, Cores: 2})
			if !reflect.DeepEqual(r, again) || !reflect.DeepEqual(err, errAgain) {
				return []string{"two cores give another result than one"}
			}
			if err != nil {
				return []string{err.Error()}
			}
			for n, size := 20, body.Platform.RegisterSize(); n < 30 && first.registers != nil; n++ {
				lines = appendDwords(lines, fmt.Sprint("r", n), first.registers[n*size:][:size])
			}
			lines = appendDwords(lines, "out", r.Buffers[1])
			for _, f := range r.Findings {
				line := fmt.Sprintf("%s at %d in item %d: %s", strings.Join(f.Check.Names(), ""), f.Index, f.Item[0], f.Text)
				if f.Cause != nil {
					line += fmt.Sprintf(" (%d in item %d)", f.Cause.Index, f.Cause.Item[0])
				}
				lines = append(lines, line)
			}
			return lines
		})
	}
}

// Any code either runs or gives an error, under every observer.
func FuzzAnyCode(f *testing.F) {
	var paths []string
	for name := range caseFiles {
		paths = append(paths, "testdata/"+name+".txt")
	}
	kerneltest.Fuzz(f, runsOrSaysWhy, paths...)
}

func runsOrSaysWhy(t *testing.T, body *decode.Kernel) {
	d, err := driver.New(emutest.Kernel(t, body, emutest.Info), caseLaunch(32, 32))
	must(t, err)
	r, err := emulator.Run(t.Context(), d, emulator.Options{Checks: observe.AllChecks, MaxSteps: 300, Observers: []machine.Observer{&observe.Trace{To: io.Discard}}})
	if (err == nil) == (r == nil) || err == nil && r.Counts.Instructions > 301 {
		t.Errorf("got %+v and %v", r, err)
	}
}

var mutants = flag.Int("mutants", 20, "how many times to damage each case's code")

// So does code with a few bits flipped, which reaches deeper than random bytes do.
func TestDamagedCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range slices.Sorted(maps.Keys(caseFiles)) {
		for _, c := range kerneltest.Read(t, "testdata/"+name+".txt") {
			for range *mutants {
				code := slices.Clone(c.Code)
				at := random.IntN(len(code)/16) * 128
				for range 1 + random.IntN(6) {
					if bit := at + random.IntN(128); bit%128 != container.CompactionBit {
						code[bit/8] ^= 1 << (bit % 8)
					}
				}
				runsOrSaysWhy(t, kerneltest.Decode(t, c.Platform, code))
			}
		}
	}
}
