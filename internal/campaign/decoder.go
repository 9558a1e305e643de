// Package campaign sets two decoders against each other on generated words,
// and shrinks, groups and saves what they disagree on.
package campaign

import (
	"context"
	"errors"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
)

// Verdict is what became of a word that a decoder was given.
type Verdict string

// The verdicts.
const (
	Accepted Verdict = "accepted"
	Refused  Verdict = "refused"
	Died     Verdict = "died"
	Hung     Verdict = "hung"
)

// Reading is one decoder's answer for one word.
type Reading struct {
	Verdict Verdict `json:"verdict"`
	// Text is an accepted word's line with numeric labels, and otherwise the
	// reason. A decoder that gives no line is held to its verdicts alone.
	Text string `json:"text,omitempty"`
	// LoadStore is a send's line in load/store syntax, if the decoder gives it.
	LoadStore string `json:"ldst,omitempty"`

	// Assembled is what the side's own assembler makes of Text, if it has one:
	// the bytes in hexadecimal, or "refused: " and the reason.
	Assembled string `json:"assembled,omitempty"`
	// Lost says how xeisa's assembler failed to give the instruction back.
	Lost string `json:"lost,omitempty"`

	fields decode.Instruction // Size is 0 if the decoder gives none
}

// A Decoder reads words for one goroutine at a time.
type Decoder interface {
	// Read returns a reading for each word. An error ends the campaign.
	Read(ctx context.Context, p decode.Platform, words []fuzz.Word) ([]Reading, error)
	Close()
}

// Side is one of the two decoders that are compared.
type Side struct {
	Name string
	Kind SideKind
	New  func() Decoder

	decoder func(decode.Platform) *decode.Decoder // of an Own side, to assemble by
}

// SideKind says whose decoder a side is, which decides what it is held to.
type SideKind int

// The kinds of side. Only a Foreign one is free in its spacing and comments.
const (
	Own SideKind = iota
	IGA
	Foreign
)

// Match is a decoder under test and its reference.
type Match struct{ Subject, Reference Side }

// pair is a running instance of both sides of a match.
type pair struct {
	Match
	subject, reference Decoder
}

func (m Match) start() *pair { return &pair{m, m.Subject.New(), m.Reference.New()} }

func (p *pair) close() {
	p.subject.Close()
	p.reference.Close()
}

// try gives words to both sides. If it is cancelled, it returns the trials
// that were complete by then.
func (p *pair) try(ctx context.Context, platform decode.Platform, words []fuzz.Word) ([]Trial, error) {
	subject, subjectErr := p.subject.Read(ctx, platform, words)
	reference, referenceErr := p.reference.Read(ctx, platform, words[:len(subject)])
	trials := make([]Trial, len(reference))
	for i := range trials {
		trials[i] = Trial{Platform: platform, Word: words[i], Subject: subject[i], Reference: reference[i]}
		p.judge(&trials[i])
	}
	return trials, errors.Join(subjectErr, referenceErr)
}

// readFunc is a decoder in this process.
type readFunc func(decode.Platform, fuzz.Word) (Reading, error)

func (f readFunc) Read(_ context.Context, p decode.Platform, words []fuzz.Word) ([]Reading, error) {
	readings := make([]Reading, len(words))
	for i, w := range words {
		var err error
		if readings[i], err = f(p, w); err != nil {
			return readings[:i], err
		}
	}
	return readings, nil
}

func (readFunc) Close() {}
