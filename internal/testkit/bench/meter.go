package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/xeisa/xeisa/internal/command"
)

// roleVariable tells a child of the benchmark what it is for.
const roleVariable, meterRole, listerRole = "XEISA_BENCH_ROLE", "meter", "lister"

// A job is commands that run one after another and count as one sample.
type job struct {
	Commands [][]string
	Cores    int
	samples  int // 0 for the usual number
}

// usage is what one sample cost.
type usage struct {
	CPU, Wall time.Duration
	Peak      int64 // resident bytes of the largest process
}

// measure samples the jobs in turns, so that a drift in the machine's speed touches all alike.
func (b *bench) measure(jobs ...job) ([]series, error) {
	results := make([]series, len(jobs))
	for round, busy := 0, true; busy; round++ {
		busy = false
		for n, j := range jobs {
			if round > cmp.Or(j.samples, b.samples) {
				continue
			}
			u, err := b.sample(j)
			if err != nil {
				return nil, err
			}
			if busy = true; round > 0 { // round 0 is the warm-up
				results[n] = append(results[n], u)
			}
		}
	}
	return results, nil
}

// sample runs a job through a new, small process. Linux starts a child's peak
// memory at its parent's, and this process holds every dump.
func (b *bench) sample(j job) (u usage, err error) {
	request, err := json.Marshal(j)
	if err != nil {
		return u, err
	}
	meter := exec.Command(b.self)
	meter.Env = append(os.Environ(), roleVariable+"="+meterRole, "GOGC=25")
	meter.Stdin, meter.Stderr = bytes.NewReader(request), os.Stderr
	reply, err := meter.Output()
	if err != nil {
		return u, err
	}
	return u, json.Unmarshal(reply, &u)
}

func play(role string, args []string, out io.Writer) error {
	switch {
	case role == listerRole && args[0] == assembleVerb:
		return assembleAll(args[1], args[2], args[3:], out)
	case role == listerRole:
		return listWithIGA(args[0], args[1], args[2:], out)
	}
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return err
	}
	u, err := j.run()
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(u)
}

// run runs the commands with their output thrown away, and Go's collector as a user has it.
func (j job) run() (u usage, err error) {
	os.Unsetenv("GOGC")
	env := append(os.Environ(), roleVariable+"="+listerRole, "GOMAXPROCS="+strconv.Itoa(j.Cores))
	for _, args := range j.Commands {
		var said bytes.Buffer
		c := exec.Command(args[0], args[1:]...)
		c.Env, c.Stderr = env, &said
		start := time.Now()
		if err := c.Run(); !finished(c) {
			return u, fmt.Errorf("%.300s: %w\n%s", c, err, &said)
		}
		u.Wall += time.Since(start)
		u.CPU += c.ProcessState.UserTime() + c.ProcessState.SystemTime()
		u.Peak = max(u.Peak, peakMemory(c.ProcessState))
	}
	return u, nil
}

// finished reports whether a command did its work, with findings or without.
func finished(c *exec.Cmd) bool {
	code := c.ProcessState.ExitCode()
	return code >= 0 && code < int(command.Trouble)
}
