package arch

import "github.com/xeisa/xeisa/decode"

// Tokens is a set of scoreboard tokens.
type Tokens uint32

// AllTokens is the set that lacks none.
const AllTokens = ^Tokens(0)

// MaxDistance is the longest distance that a wait can state.
const MaxDistance = 7

// Waits is what has happened by the time that an instruction issues.
type Waits struct {
	// The holders of Sources have read their operands, and those of Results,
	// which are among them, have finished.
	Sources, Results Tokens
	// Finished is, for each in-order pipe, the distance from which its instructions have finished.
	Finished [InOrderPipes]uint8
}

// Annotation returns the scoreboard annotation of in as the hardware reads it.
// Beside a distance, one code means $n on an instruction that runs out of order
// and $n.dst on any other. IGA's xehpg lists Meteor Lake's :df as the latter.
func Annotation(in *decode.Instruction) decode.SWSB {
	annotation := in.SWSB
	if annotation.Mode == decode.TokenDst && annotation.Distance > 0 && PipeOf(in) == SharedMath {
		annotation.Mode = decode.TokenSet
	}
	return annotation
}

// WaitsOf returns what in waits for.
func WaitsOf(in *decode.Instruction) Waits {
	w, annotation := Waits{Finished: depths}, Annotation(in)
	if annotation.Pipe == decode.PipeOwn {
		annotation.Pipe = decode.PipeFloat + decode.Pipe(inferredPipe(in))
	}
	w.Add(annotation)
	switch in.Sync {
	case decode.SyncAllWr:
		w.Results |= namedTokens(&in.Src[0])
		fallthrough
	case decode.SyncAllRd:
		w.Sources |= namedTokens(&in.Src[0])
	}
	return w
}

func namedTokens(src *decode.Operand) Tokens {
	switch {
	case src.Kind == decode.Immediate:
		return Tokens(src.Imm)
	case src.File == decode.FileNull:
		return AllTokens
	}
	return 0 // a set held in a register is not known
}

// Add takes in one more annotation.
func (w *Waits) Add(wait decode.SWSB) {
	if wait.Mode != decode.TokenNone {
		w.Sources |= 1 << wait.Token
		if wait.Mode != decode.TokenSrc { // setting a token waits for its last holder
			w.Results |= 1 << wait.Token
		}
	}
	for pipe := range w.Finished {
		if wait.Distance != 0 && (wait.Pipe == decode.PipeAll || wait.Pipe == decode.PipeFloat+decode.Pipe(pipe)) {
			w.Finished[pipe] = min(w.Finished[pipe], wait.Distance)
		}
	}
}
