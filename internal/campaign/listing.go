package campaign

import (
	"errors"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/oracle"
)

// Mismatch is the first line on which two listings differ.
type Mismatch struct {
	Line      int // from 1
	Ours, IGA string
}

// CompareListings compares a kernel's default listing, labels included, with
// the library's. It returns nil if they are the same, and also for a kernel
// that IGA refuses, since each side words its errors in its own way.
func CompareListings(lib *oracle.Library, k *decode.Kernel) (*Mismatch, error) {
	var code []byte
	for i := range k.Instructions {
		code = append(code, k.Instructions[i].Bytes()...)
	}
	listing, err := lib.Disassemble(k.Platform, code, oracle.ListOptions{})
	if _, refused := errors.AsType[*oracle.RejectedError](err); refused {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var text strings.Builder
	if _, err := (decode.Listing{}).WriteKernel(&text, k); err != nil {
		return nil, err
	}
	// Both end in an empty line, so the shorter differs before it runs out.
	ours, theirs := strings.Split(text.String(), "\n"), append(listing.Lines(), "")
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] {
			return &Mismatch{i + 1, ours[i], theirs[i]}, nil
		}
	}
	return nil, nil
}
