package flow

// Link says that what one instruction writes may be read by another.
type Link struct {
	// Instr is the other end: in Feeds the writer or Entry, in Uses the reader.
	Instr int32
	Route
}

// Route names the operands at the two ends of a link. It is one number, since
// comparing and copying links is much of the work of a diff.
type Route uint32

// NewRoute returns the route with the given parts.
func NewRoute(reader, wrote Role, shift int16) Route {
	return Route(reader) | Route(wrote)<<8 | Route(shift)<<16
}

// Reader is the role of the operand that is read.
func (r Route) Reader() Role { return Role(r) }

// Wrote is the role of the operand that is written, or 0 for Entry.
func (r Route) Wrote() Role { return Role(r >> 8) }

// Shift is how far the read operand starts after the written one; after address 0, for Entry.
func (r Route) Shift() int16 { return int16(r >> 16) }

// ReadAs returns the route with another Reader.
func (r Route) ReadAs(reader Role) Route { return r&^0xFF | Route(reader) }

// Unshifted returns the route with a Shift of 0.
func (r Route) Unshifted() Route { return r & 0xFFFF }
