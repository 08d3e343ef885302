package decide

import (
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/live/record"
)

// Only Terraform knows whether a new value would replace the object or name another. So a
// followed field remembers what it held, and goes back to that if the connector says so.

// longestUndone bounds what is remembered.
const longestUndone = 64 << 10

// Pending reports whether an entry has moved, and status does not show that yet.
func Pending(e *record.Entry, facts Facts) bool {
	if e.Before == nil {
		return false
	}
	if e.Formatted {
		shown := strings.Join(facts.VendorAnywhere(e.At), "")
		return slices.ContainsFunc(e.Values, func(part string) bool { return !strings.Contains(shown, part) })
	}
	removed := without(e.Before.Values, e.Values)
	shows := func(vendor []string) bool {
		return len(vendor) > 0 && len(without(e.Values, vendor)) == 0 && len(without(removed, vendor)) == len(removed)
	}
	return !shows(facts.Vendor(e.At)) && !shows(facts.VendorAnywhere(e.At))
}

// moveOf digests a change to some values.
func (s *state) moveOf(asks string, values []string) string {
	return record.Digest(append([]string{asks}, s.shaped(values)...)...)
}

// undo takes back a move that the connector has refused.
func (s *state) undo() {
	if !s.was.Undo || s.was.Before == nil || s.origin != record.Resolved || s.asks == "" {
		return
	}
	refused := s.moveOf(s.was.Asks, s.was.Values)
	s.was = *s.was.Before
	s.was.Refused, s.held, s.once = refused, s.shaped(s.was.Values), false
	if s.selector != nil && s.Shape != Append {
		s.chosen = parseTargets(s.was.Targets, s.was.Picked)
	}
}

// move is take for a field that follows by itself.
func (s *state) move(got *sight) Verdict {
	if s.mode.Refresh || s.once {
		return s.take(got)
	}
	if s.was.Refused == s.moveOf(s.asks, got.values) {
		return s.keep(s.fixed(got))
	}

	before := s.was.Before
	if !Pending(&s.was, s.mode.Facts) {
		before = &record.Entry{
			At: s.At, Asks: s.was.Asks, Values: s.was.Values, Targets: s.was.Targets, Counts: s.was.Counts,
			Picked: s.was.Picked, Selects: s.was.Selects, Named: s.was.Named, Astray: s.astrayAmong(s.was.Targets),
		}
		if len(before.Values) == 0 {
			before.Values = s.held
		}
	}
	s.was.Before = nil
	v := s.take(got)
	if s.follows() && !s.Unseen && record.Size(before.Values) <= longestUndone && !slices.Equal(before.Values, got.values) {
		v.Entry.Before = before
	}
	return v
}

// leaving returns the values that fields have lost and that the vendor still has.
func leaving(states []state, verdicts []Verdict, old record.Record, m *Mode) (left []record.Left) {
	unchanged := make(map[[2]string][]string, len(verdicts))
	for _, v := range verdicts {
		unchanged[v.Entry.Key()] = v.Entry.Values
	}
	lost := slices.Clone(old.Left)
	for _, e := range old.Fields {
		if e.Origin != record.Resolved || slices.Equal(e.Values, unchanged[e.Key()]) {
			continue
		}
		for i, target := range e.Targets {
			lost = append(lost, record.Left{Place: placeOf(e.At), Target: target, Values: e.Counts.Of(e.Values, i), Declared: e.Item != ""})
		}
	}
	if len(lost) == 0 || m.Idle {
		return nil
	}

	given, surplus := valuesByPlace(states, verdicts), map[string][]string{}
	for _, l := range lost {
		if _, known := surplus[l.Place]; !known {
			vendor := m.Facts.VendorAnywhere(l.Place)
			if i := slices.IndexFunc(states, func(s state) bool { return s.Place == l.Place }); i >= 0 {
				vendor = states[i].parts(vendor)
			}
			surplus[l.Place] = without(vendor, given[l.Place])
		}
		isSame := func(other record.Left) bool { return other.Place == l.Place && other.Target == l.Target }
		isShown := func(value string) bool { return slices.Contains(surplus[l.Place], value) }
		if slices.ContainsFunc(l.Values, isShown) && !slices.ContainsFunc(left, isSame) {
			left = append(left, l)
		}
	}
	return left
}
