package assemble

// A formula such as s0&s1|~s2 is worked out on truth tables: each source is the
// table of the function that returns it, and the operators act on all eight rows at once.
var formulaNames = new(vocabulary[uint8]).add("s0", 0xAA).add("s1", 0xCC).add("s2", 0xF0).add("zeros", 0x00).add("ones", 0xFF)

const deepestFormula = 64

// truthTable reads the function of a bfn: a number, or a formula in brackets.
func (s *scanner) truthTable() uint8 {
	if s.peek() != '(' {
		return uint8(s.unsigned("a truth table", 8))
	}
	return s.factor(0)
}

func (s *scanner) formula(depth int) uint8 {
	table := s.parity(depth)
	for s.punctuation('|') {
		table |= s.parity(depth)
	}
	return table
}

func (s *scanner) parity(depth int) uint8 {
	table := s.product(depth)
	for s.punctuation('^') {
		table ^= s.product(depth)
	}
	return table
}

func (s *scanner) product(depth int) uint8 {
	table := s.factor(depth)
	for s.punctuation('&') {
		table &= s.factor(depth)
	}
	return table
}

func (s *scanner) factor(depth int) uint8 {
	switch {
	case depth > deepestFormula:
		s.failAt(s.at, "the formula is nested more than %d deep", deepestFormula)
		return 0
	case s.punctuation('~'):
		return ^s.factor(depth + 1)
	case s.punctuation('('):
		defer s.close(')')
		return s.formula(depth + 1)
	}
	return choice(s, formulaNames, "s0, s1 or s2")
}
