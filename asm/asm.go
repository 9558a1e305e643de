// Package asm assembles IGA's syntax into Intel GPU machine code, in pure Go.
//
// It works from the decoder's tables, and encodes just what is written: it
// compacts only what is marked {Compacted}, and adds no waits.
package asm

import (
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/assemble"
)

// Assemble returns the raw code of a listing. If the listing has faults, the
// error is an [Errors].
func Assemble(p decode.Platform, listing string) ([]byte, error) {
	if !arch.All.Has(p) {
		return nil, fmt.Errorf("there is no platform %d", p)
	}
	program := assemble.Listing(arch.Decoder(p), listing, assemble.Options{})
	if len(program.Errors) == 0 {
		return program.Code, nil
	}
	errs := make(Errors, len(program.Errors))
	for i, e := range program.Errors {
		errs[i] = Error(e)
	}
	return nil, errs
}

// Error is a fault at a place in a listing.
type Error struct {
	Line, Column int // from 1; a column is a character, and a tab is one
	Cause        string
}

// Error returns "line:column: cause".
func (e Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Cause) }

// Errors holds the first fault of each faulty instruction, in the listing's order.
type Errors []Error

// Error returns a line for each fault.
func (errs Errors) Error() string {
	lines := make([]string, len(errs))
	for i, e := range errs {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}
