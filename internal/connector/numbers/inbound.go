package numbers

import (
	"cmp"
	"encoding/json"
	"math"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// Inbound takes a state from Terraform to status, for one reconcile.
type Inbound struct {
	// Blank has the resource's type.
	Blank   object.Node
	Carried *carried.Fields
	// State, Rounds and Unquote are the route's.
	State   func() (map[string]any, error)
	Rounds  bool
	Unquote func(text string) (n json.Number, ok bool)

	reading
}

// A reading is what one read of the vendor has shown.
type reading struct {
	// fitted is set once Fit has seen a state, and the next two say what it did.
	fitted  bool
	omitted []omission
	removed []removal
	// rounded has the vendor's digits for each fraction that a float64 does not hold.
	rounded map[float64]string
	// untyped has the attributes with a dynamic value that the spec could hold only as a string.
	untyped []string
	// detailsRefused is set when an author's function could not take a number.
	detailsRefused error
}

// Reset forgets the last read.
func (in *Inbound) Reset() {
	in.reading = reading{}
}

// NoteUntyped takes attributes that must not be late-initialized.
func (in *Inbound) NoteUntyped(attributes []string) {
	in.untyped = append(in.untyped, attributes...)
}

// NoteRefusedDetails takes why the additional connection details are left out.
func (in *Inbound) NoteRefusedDetails(err error) {
	in.detailsRefused = err
}

// Receive is the first conversion of a state.
func (in *Inbound) Receive(state map[string]any) error {
	if hasFraction(state) {
		in.findRounded()
	}
	return in.Restore(state)
}

func hasFraction(state map[string]any) bool {
	for _, v := range object.Values(state) {
		if f, isFloat := v.(float64); isFloat && f != math.Trunc(f) {
			return true
		}
	}
	return false
}

// findRounded notes the fractions that have more digits in Terraform's own state.
func (in *Inbound) findRounded() {
	source, _ := in.State() // upjet has just read it.
	in.rounded = map[float64]string{}
	for _, v := range object.Values(source) {
		if n, isNumber := v.(json.Number); isNumber && number.LosesDigits(n.String()) {
			f, _ := n.Float64()
			in.rounded[f] = n.String()
		}
	}
}

// Restore puts the digits back into a state that upjet has decoded through
// float64. It leaves no large float64, so a second call does nothing.
func (in *Inbound) Restore(state map[string]any) error {
	if !in.Rounds {
		return nil
	}
	if _, _, found := firstLargeFloat(state); !found {
		return nil
	}

	source, err := in.State()
	number.Restore(state, source, func(_ float64, n json.Number) any { return number.Native(n) })
	at, value, found := firstLargeFloat(state)
	if !found {
		return nil
	}

	at, value = in.Carried.Shown(at, value)
	return errors.Wrapf(cmp.Or(err, errors.New("it has changed")), "%s: the vendor's value, about %s, may have been rounded; "+
		"use a number below 2^53, or have the provider's author use upjet's own stores: cannot read Terraform's state again", at, value)
}
