package flow

import "math/bits"

// A question asks which writes gave some addresses of a cell their content.
type question struct {
	mask    uint64
	cell    int32
	version version
}

// An answer is a range of reaching.answers.
type answer struct {
	start, end int32
	hasJunk    bool
}

// knownAnswers maps questions to answers. Most of the questions that a search
// looks up are not there, and a Go map would take as long as the rest of it.
type knownAnswers struct {
	heads   []int32 // by hash: 1 + the index of the newest entry
	entries []knownAnswer
}

type knownAnswer struct {
	question
	answer
	older int32
}

func newKnownAnswers(expected int) knownAnswers {
	return knownAnswers{make([]int32, 1<<bits.Len(uint(expected))), make([]knownAnswer, 0, expected)}
}

func (k *knownAnswers) head(q question) *int32 {
	const mixer = 0x9E3779B97F4A7C15
	hash := (q.mask*mixer>>32 + uint64(q.version)<<9 + uint64(q.cell)) * mixer >> 32
	return &k.heads[int(hash)&(len(k.heads)-1)]
}

func (k *knownAnswers) find(q question) *answer {
	for n := *k.head(q); n != 0; {
		entry := &k.entries[n-1]
		if entry.question == q {
			return &entry.answer
		}
		n = entry.older
	}
	return nil
}

func (k *knownAnswers) add(q question, a answer) *answer {
	head := k.head(q)
	k.entries = append(k.entries, knownAnswer{q, a, *head})
	*head = int32(len(k.entries))
	return &k.entries[*head-1].answer
}
