package assemble

// A vocabulary maps a few short words to their values, with a hash that is quicker than a map's.
type vocabulary[T any] [64][]entry[T]

type entry[T any] struct {
	word  string
	value T
}

func (v *vocabulary[T]) bucket(word string) *[]entry[T] {
	if word == "" {
		return &v[0]
	}
	return &v[(7*int(word[0])+int(word[len(word)-1])+len(word))%len(v)]
}

func (v *vocabulary[T]) add(word string, value T) *vocabulary[T] {
	*v.bucket(word) = append(*v.bucket(word), entry[T]{word, value})
	return v
}

func (v *vocabulary[T]) find(word string) (value T, ok bool) {
	for _, e := range *v.bucket(word) {
		if e.word == word {
			return e.value, true
		}
	}
	return value, false
}

// get returns the zero value for an unknown word.
func (v *vocabulary[T]) get(word string) T {
	value, _ := v.find(word)
	return value
}

// choice takes a word, which must be one of words.
func choice[T any](s *scanner, words *vocabulary[T], what string) T {
	start := s.at
	value, ok := words.find(s.word())
	if !ok {
		s.at = start
		s.expected(what)
	}
	return value
}
