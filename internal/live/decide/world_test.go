package decide

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
)

const at = "spec.forProvider.id"

// A world has one field, its targets, and what is kept from one decision to the next.
type world struct {
	*testing.T
	field  Field
	mode   Mode
	record record.Record

	// targets has each one's value. A selector matches all but those in unselected.
	targets    map[string]string
	unselected map[string]bool
	unreadable bool
	reads      int

	setBy  owner.Owner
	vendor []string
}

func newWorld(t *testing.T, shape Shape, refs ...string) *world {
	w := &world{T: t, targets: map[string]string{"a": "1", "b": "2"}, unselected: map[string]bool{}}
	w.field = Field{At: at, Place: at, Shape: shape, Separator: "+", Lookup: w}
	w.mode = Mode{Facts: w, Check: true, Record: record.Sealed, Now: time.Unix(1_000_000, 0)}
	w.referTo(refs...)
	return w
}

func (w *world) referTo(names ...string) {
	w.field.Refs = nil
	for _, name := range names {
		w.field.Refs = append(w.field.Refs, Ref{Target: Target{Name: name}})
	}
}

// decide stores the verdict, as a resolver would.
func (w *world) decide() Verdict {
	verdicts, left := Object([]Field{w.field}, w.record, w.mode)
	v := verdicts[0]
	if v.Err != nil {
		return v
	}
	if v.Write {
		w.field.Values, w.setBy = v.Values, owner.Resolver
	}
	w.record = record.Record{Left: left}
	if v.Entry.At != "" {
		w.record.Fields = []record.Entry{v.Entry}
	}
	return v
}

// want decides, and checks the finding and what the field then holds.
func (w *world) want(reason Reason, values ...string) {
	w.Helper()
	v := w.decide()
	if v.Err != nil || v.Finding.Reason != reason || !slices.Equal(w.field.Values, values) {
		w.Fatalf("got %q with %+v and the error %v, want %q with the reason %q", w.field.Values, v.Finding, v.Err, values, reason)
	}
}

func (w *world) Get(t Target, _ Urgency) Found {
	w.reads++
	value, exists := w.targets[t.Name]
	switch {
	case w.unreadable:
		return Found{Target: t, Result: Unreadable, Err: errors.New("forbidden")}
	case !exists:
		return Found{Target: t, Result: Missing, Err: errors.New(t.Name + " is missing")}
	}
	return Found{Target: t, Values: []string{value}, Unselected: w.unselected[t.Name]}
}

func (w *world) Select(p Preference, u Urgency) (matches []Found) {
	for _, name := range slices.Sorted(maps.Keys(w.targets)) {
		if !w.unselected[name] {
			matches = append(matches, w.Get(Target{Name: name}, u))
		}
	}
	if len(matches) == 0 {
		return []Found{{Result: Missing, Err: errors.New("nothing matches")}}
	}
	if w.field.Shape != One {
		return matches
	}
	best := max(0, slices.IndexFunc(matches, func(f Found) bool { return f.Target == p.Target }))
	return matches[best : best+1]
}

func (*world) Ordered(found []Found) []Found {
	return slices.SortedFunc(slices.Values(found), func(a, b Found) int { return slices.Compare(a.Values, b.Values) })
}

func (*world) PassedOver(Urgency) []string      { return nil }
func (*world) Describe(t Target) string         { return t.Name }
func (*world) RefsAt() string                   { return "" }
func (w *world) Owner(string) owner.Owner       { return w.setBy }
func (w *world) HasResolver() bool              { return w.setBy == owner.Resolver }
func (*world) ResolverAlone(string) bool        { return false }
func (w *world) Declares(string) bool           { return w.setBy == owner.Declared }
func (*world) AppliedElements(string) []string  { return nil }
func (w *world) Observed() bool                 { return w.vendor != nil }
func (w *world) Vendor(string) []string         { return slices.Clone(w.vendor) }
func (w *world) VendorAnywhere(string) []string { return slices.Clone(w.vendor) }
