// Package decide says what becomes of each field that can have references.
//
//	what the user asks for ─┐
//	the record ─────────────┼─> Object ─> a Verdict for each field
//	what the targets give ──┘
//
// It changes nothing and keeps nothing. A field is first given its entry in the
// record (match.go). Then it is settled what the field asks for and whose its
// value is (state.go), what its targets give (look.go), and whether the value is
// kept, written or reported (verdict.go, finding.go). stayers.go keeps the values
// of targets that are only missing, and moves.go sees a new value to the vendor.
// emptied.go watches over the values that references have stopped giving, and
// leftover.go over what counts as the user's although no manifest asks for it.
package decide
