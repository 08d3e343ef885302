package decide

import (
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/record"
)

// A sight is what a field's targets give now.
type sight struct {
	// Each of targets gave as many values as counts says.
	values  []string
	targets []Target
	counts  record.Counts
	// chosen is what the selector's references would be. The first named of targets are not its.
	chosen []Target
	named  int
	// unselected is a target of the references that the selector would pass over.
	unselected Target
	// failed is the first target without which there are no values. skipped is
	// an optional one that is left out, and lost one whose last value stands in.
	failed, skipped, lost Found
}

// A gaze says how to look.
type gaze struct {
	urgency Urgency
	// keepLast lets a target's last value stand in for it.
	keepLast bool
	// keepChoice reads the targets that the selector chose before, and no others.
	keepChoice bool
	// afresh forgets which targets a selector chose.
	afresh bool
}

func (s *state) look(g gaze) (got sight) {
	got.values, got.targets = make([]string, 0, len(s.refs)), make([]Target, 0, len(s.refs))
	for _, r := range s.refs {
		found := s.Lookup.Get(r.Target, g.urgency)
		if found.Unselected {
			got.unselected = r.Target
		}
		s.add(&got, found, r.Optional, g.keepLast)
	}
	defer func() { s.skipped = got.skipped.Err != nil }()
	got.named = len(got.targets)
	if s.selector == nil {
		return got
	}
	if earlier := s.earlierChoice(); g.keepChoice && len(earlier) > 0 {
		for _, t := range earlier {
			found := s.Lookup.Get(t, g.urgency)
			if found.Unselected {
				found.Result, found.Err = Missing, errors.Errorf("%s no longer matches the selector", s.Lookup.Describe(t))
			}
			s.add(&got, found, false, true)
		}
		got.chosen = earlier
		return got
	}
	matches := s.Lookup.Select(s.preference(g), g.urgency)
	if g.keepLast && !g.afresh && s.keepsMissing() {
		matches = s.withStayers(&got, matches, g.urgency)
	} else if matches[0].Result != Unreadable {
		s.astray = map[string]record.Deadline{}
	}
	got.values, got.targets = slices.Grow(got.values, len(matches)), slices.Grow(got.targets, len(matches))
	for _, found := range matches {
		s.add(&got, found, s.selector.Optional, false)
	}
	got.chosen = got.targets[got.named:]
	if s.Shape == One && matches[0].Name != "" {
		// As in Crossplane, an optional match is chosen before it has a value.
		got.chosen = []Target{matches[0].Target}
	}
	return got
}

func (s *state) preference(g gaze) (p Preference) {
	if g.afresh || s.Shape != One {
		return p
	}
	if len(s.chosen) > 0 {
		p.Target = s.chosen[0]
	}
	if s.mode.Recovering {
		p.Values = slices.Concat(s.mode.Facts.Vendor(s.At), s.mode.Facts.VendorAnywhere(s.At))
	} else if len(s.chosen) == 0 {
		p.Values = s.held
	}
	return p
}

// earlierChoice returns nothing when it is not known.
func (s *state) earlierChoice() []Target {
	if s.Shape != Append {
		return s.chosen
	}
	if s.was.Selects != "" {
		return parseTargets(s.was.Targets[max(0, min(s.was.Named, len(s.was.Targets))):])
	}
	return parseTargets(without(s.was.Targets, targetsOf(s.refs)))
}

func parseTargets(lists ...[]string) (targets []Target) {
	for _, text := range slices.Concat(lists...) {
		targets = append(targets, ParseTarget(text))
	}
	return targets
}

// orLast lets a target's last value stand in for it, if it has none and keepLast is set.
func (s *state) orLast(got *sight, found Found, keepLast bool) Found {
	if found.Result == Unready {
		// Readiness is waited for once, and a later lapse takes no value away.
		isNew := func(v string) bool { return !slices.Contains(s.held, v) && !slices.Contains(s.was.Values, v) }
		found.Result = Missing
		if !slices.ContainsFunc(found.Values, isNew) {
			found.Result = Gives
		}
	}
	if found.Result == Gives || !keepLast || s.origin != record.Resolved {
		return found
	}
	last := s.was.From(found.String())
	if last == nil {
		return found
	}
	keepFirst(&got.lost, found)
	return Found{Target: found.Target, Values: last}
}

func (s *state) add(got *sight, found Found, optional, keepLast bool) {
	found = s.orLast(got, found, keepLast)
	switch {
	case found.Result == Gives:
		got.add(found.Target, found.Values)
	case found.Result == Missing && optional:
		keepFirst(&got.skipped, found)
	default:
		keepFirst(&got.failed, found)
	}
}

func (got *sight) add(t Target, values []string) {
	if len(values) > 1 {
		got.counts = append(append(got.counts, slices.Repeat([]int{1}, len(got.targets)-len(got.counts))...), len(values))
	}
	got.values, got.targets = append(got.values, values...), append(got.targets, t)
}

func keepFirst(first *Found, found Found) {
	if first.Err == nil {
		*first = found
	}
}

func (got *sight) unreadable() bool {
	return got.failed.Result == Unreadable || got.lost.Result == Unreadable
}
