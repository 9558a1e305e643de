package emulator_test

import (
	"bytes"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/emulator"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func dispatch(tb testing.TB, l *launch.Launch, build string) *driver.Dispatch {
	tb.Helper()
	_, k, err := l.Kernel(launch.Choice{Path: build})
	must(tb, err)
	d, err := driver.New(k, l.Launch)
	must(tb, err)
	return d
}

// replay wants a captured launch's Post/ and no finding; of one in testdata, on several cores too.
func replay(t *testing.T, folder, build string) {
	l, err := launch.Read(folder)
	must(t, err)
	d := dispatch(t, l, build)
	alone, err := emulator.Run(t.Context(), d, emulator.Options{Checks: observe.AllChecks, Cores: 1})
	must(t, err)
	var how launch.Comparison
	if name := filepath.Base(folder); name == "softmax" || name == "math" {
		how.Tolerance = new(1e-5) // as the corpus states: their answers come from another maths library
	}
	agreements := l.Compare(alone.Buffers, d.Info, how)
	for _, a := range agreements {
		if a.Differing > 0 {
			t.Errorf("%+v", a)
		}
	}
	if len(agreements) == 0 || len(alone.Findings) > 0 {
		t.Errorf("compared %d buffers, and found %+v", len(agreements), alone.Findings)
	}
	if !strings.Contains(folder, "testdata") {
		return
	}
	shared, err := emulator.Run(t.Context(), d, emulator.Options{Checks: observe.AllChecks, Cores: 3})
	if must(t, err); !reflect.DeepEqual(alone, shared) {
		t.Error("three cores give another result than one")
	}
}

func replayBuilds(t *testing.T, builds []string) {
	if len(builds) == 0 {
		t.Fatal("no builds")
	}
	for _, build := range builds {
		folder := filepath.Dir(filepath.Dir(build))
		t.Run(filepath.Base(folder)+"/"+filepath.Base(build), func(t *testing.T) { replay(t, folder, build) })
	}
}

func TestStoredLaunches(t *testing.T) {
	builds, _ := filepath.Glob(corpus.Testdata(t, "launches", "*", "builds", "*.bin"))
	replayBuilds(t, builds)
}

func TestCorpusLaunches(t *testing.T) {
	replayBuilds(t, corpus.Glob(t, "launches/opencl/*/builds/*.bin"))
	for _, binary := range corpus.Glob(t, "launches/onednn/*/*/*/DeviceBinary0.bin") {
		_, name, _ := strings.Cut(filepath.ToSlash(filepath.Dir(binary)), "onednn/")
		t.Run(name, func(t *testing.T) { replay(t, filepath.Dir(binary), "") })
	}
}

func BenchmarkSgemm(b *testing.B) {
	l, err := launch.Read(corpus.Testdata(b, "launches", "sgemm"))
	must(b, err)
	const n = 96
	matrix := func() driver.Argument { return driver.Argument{Buffer: bytes.Repeat([]byte{0, 0, 0xC0, 0x3F}, n*n)} }
	l.Global, l.Arguments = []int{n, n}, []driver.Argument{matrix(), matrix(), matrix(), {Value: []byte{n, 0, 0, 0}}}
	d := dispatch(b, l, filepath.Join(l.Path, "builds", "xe2-26.27.bin"))
	for name, checks := range map[string]observe.Check{"none": 0, "all": observe.AllChecks} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := emulator.Run(b.Context(), d, emulator.Options{Checks: checks, Cores: 1})
				must(b, err)
			}
		})
	}
}
