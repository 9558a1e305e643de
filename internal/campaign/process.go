package campaign

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
)

const longestAnswer = 64 << 10

// process is a running command that speaks the line protocol.
type process struct {
	cmd       *exec.Cmd
	in        io.WriteCloser
	out       io.Closer
	answers   *bufio.Reader
	stderr    head
	ownWorker bool
}

func startProcess(argv []string, ownWorker bool) (*process, error) {
	p := &process{cmd: exec.Command(argv[0], argv[1:]...), ownWorker: ownWorker}
	p.cmd.Stderr, p.cmd.WaitDelay = &p.stderr, time.Second
	isolate(p.cmd)
	in, inErr := p.cmd.StdinPipe()
	out, outErr := p.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	p.in, p.out, p.answers = in, out, bufio.NewReaderSize(out, longestAnswer)
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	return p, nil
}

// ask returns the answers that came. If some did not, the process has ended,
// and failure says how.
func (p *process) ask(ctx context.Context, platform decode.Platform, words []fuzz.Word, patience time.Duration) (readings []Reading, failure *Reading, err error) {
	go p.in.Write(formatQuestions(platform, words)) // if this fails, so does the reading below
	defer context.AfterFunc(ctx, p.abandon)()
	watchdog := time.AfterFunc(patience, p.abandon)
	defer watchdog.Stop()
	readings = make([]Reading, 0, len(words))
	for range words {
		line, readErr := p.answers.ReadSlice('\n')
		switch {
		case ctx.Err() != nil:
			return readings, nil, ctx.Err()
		case !watchdog.Reset(patience):
			return readings, &Reading{Verdict: Hung, Text: fmt.Sprintf("no answer in %v", patience)}, nil
		case readErr == bufio.ErrBufferFull:
			return readings, nil, fmt.Errorf("answered with a line of over %d bytes", longestAnswer)
		case readErr != nil:
			p.stop()
			return readings, &Reading{Verdict: Died, Text: p.lastWords()}, nil
		}
		reading, err := parseAnswer(string(line), p.ownWorker)
		if err != nil {
			return readings, nil, err
		}
		readings = append(readings, reading)
	}
	return readings, nil, nil
}

// abandon makes a waiting ask return.
func (p *process) abandon() { p.out.Close() }

// stop gives the process a moment to end by itself, then ends it.
func (p *process) stop() {
	if p.cmd.ProcessState != nil {
		return
	}
	p.in.Close()
	defer time.AfterFunc(time.Second/4, func() { kill(p.cmd) }).Stop()
	p.cmd.Wait() // lastWords reads the outcome
}

func (p *process) lastWords() string {
	said, _, _ := strings.Cut(strings.TrimSpace(string(p.stderr)), "\n")
	return strings.TrimSuffix(p.cmd.ProcessState.String()+": "+said, ": ")
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(b []byte) (int, error) {
	const kept = 400
	*h = append(*h, b[:min(len(b), kept-len(*h))]...)
	return len(b), nil
}
