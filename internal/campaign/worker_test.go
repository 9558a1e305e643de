package campaign

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/xe2"
)

// TestMain lets the test binary stand in for a worker with a vice.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "worker" {
		read := func(_ decode.Platform, w fuzz.Word) (Reading, error) { return misread(os.Args[2], w), nil }
		Serve(os.Stdin, os.Stdout, Side{New: func() Decoder { return readFunc(read) }}, false)
		return
	}
	os.Exit(m.Run())
}

var served int

func misread(vice string, w fuzz.Word) Reading {
	r := ownReading(xe2.Decoder(), w)
	trigger := r.fields.Op == decode.Xor && r.fields.Size == 16 && r.fields.Options.Has(decode.Atomic)
	switch served++; {
	case vice == "dies" && trigger, vice == "tires" && served == 200, vice == "stillborn":
		fmt.Fprintln(os.Stderr, "assertion failed")
		os.Exit(3)
	case vice == "hangs" && w == fuzz.Word{1}:
		time.Sleep(time.Hour)
	case vice == "chatters":
		fmt.Println("hello")
	case vice == "terse" && r.Verdict == Accepted:
		r.Text = ""
	case vice == "unspaced":
		r.Text = bare(r.Text)
	}
	return r
}

func workerWith(vice string) Side {
	return InWorkers(vice, Foreign, []string{os.Args[0], "worker", vice}, time.Minute)
}

func TestSurvivesAWorkerThatDies(t *testing.T) {
	result := mustRun(t, newCampaign(workerWith("dies"), Xeisa(), 1000))
	if got, want := titles(result), []string{"xe2 xor: crash, at atomic"}; !slices.Equal(got, want) {
		t.Fatalf("found %q, want %q", got, want)
	}
	f := result.Findings[0]
	if f.Subject.Text != "exit status 3: assertion failed" || f.Word.String() != "67000000010000000000000000000000" {
		t.Errorf("the finding is %v, with %q", f.Word, f.Subject.Text)
	}
	if words := result.Tallies[0].Words; words != 1000 {
		t.Errorf("the campaign ended after %d of 1000 words", words)
	}
}

func TestADeathThatDoesNotRepeatIsAFinding(t *testing.T) {
	c := newCampaign(workerWith("tires"), Xeisa(), 2*batchSize)
	c.Jobs = 1
	result := mustRun(t, c)
	if len(result.Findings) != 1 || !strings.Contains(result.Findings[0].Subject.Text, "not when asked again") {
		t.Errorf("found %q", titles(result))
	}
}

func TestSurvivesAWorkerThatHangs(t *testing.T) {
	w := workerWith("hangs").New().(*worker)
	defer w.Close()
	w.patience = time.Second
	readings, err := w.Read(t.Context(), decode.Xe2, []fuzz.Word{{0}, {1}, {0}})
	var verdicts []Verdict
	for _, r := range readings {
		verdicts = append(verdicts, r.Verdict)
	}
	if want := []Verdict{Accepted, Hung, Accepted}; err != nil || !slices.Equal(verdicts, want) {
		t.Errorf("verdicts %v (error %v), want %v", verdicts, err, want)
	}
}

func TestForeignTextMayBeAbsentOrSpacedOtherwise(t *testing.T) {
	for _, vice := range []string{"terse", "unspaced"} {
		if result := mustRun(t, newCampaign(workerWith(vice), Xeisa(), 500)); len(result.Findings) > 0 {
			t.Errorf("%s: found %q", vice, titles(result))
		}
	}
}

func TestACommandThatCannotWorkIsAnError(t *testing.T) {
	for want, side := range map[string]Side{
		`answered "hello"`:                       workerWith("chatters"),
		"before its first answer: exit status 3": workerWith("stillborn"),
		"absent":                                 InWorkers("command", Foreign, []string{"./absent"}, time.Minute),
	} {
		result, err := newCampaign(side, Xeisa(), 0).Run(t.Context())
		if err == nil || !strings.Contains(err.Error(), want) || len(result.Findings) > 0 {
			t.Errorf("got %q and error %v, want an error with %q", titles(result), err, want)
		}
	}
}
