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
	// chosen is what the selector's references would be.
	chosen []Target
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
	// afresh forgets which target a selector for one value chose.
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
	var prefer Target
	if len(s.chosen) > 0 && !g.afresh {
		prefer = s.chosen[0]
	}
	matches, named := s.Lookup.Select(prefer, g.urgency), len(got.targets)
	got.values, got.targets = slices.Grow(got.values, len(matches)), slices.Grow(got.targets, len(matches))
	for _, found := range matches {
		s.add(&got, found, s.selector.Optional, false)
	}
	if got.chosen = got.targets[named:]; s.Shape == One && matches[0].Name != "" {
		// As in Crossplane, an optional match is chosen before it has a value.
		got.chosen = []Target{matches[0].Target}
	}
	return got
}

// earlierChoice returns nothing when it is not known.
func (s *state) earlierChoice() (targets []Target) {
	if s.Shape != Append {
		return s.chosen
	}
	for _, text := range s.was.Targets {
		if t := ParseTarget(text); !slices.ContainsFunc(s.refs, func(r Ref) bool { return r.Target == t }) {
			targets = append(targets, t)
		}
	}
	return targets
}

func (s *state) add(got *sight, found Found, optional, keepLast bool) {
	if found.Result == Unready {
		// Readiness is waited for once, and a later lapse takes no value away.
		isNew := func(v string) bool { return !slices.Contains(s.held, v) && !slices.Contains(s.was.Values, v) }
		if found.Result = Missing; !slices.ContainsFunc(found.Values, isNew) {
			found.Result = Gives
		}
	}
	var last []string
	if found.Result != Gives && keepLast && s.origin == record.Resolved {
		last = s.was.From(found.String())
	}
	switch {
	case found.Result == Gives:
		got.add(found.Target, found.Values)
	case last != nil:
		got.add(found.Target, last)
		keepFirst(&got.lost, found)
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
