package decide

import (
	"slices"
	"time"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/record"
)

// A target that a selector no longer finds may be in a backup, or on its way out of a cluster
// whose objects stay at the vendor. So its value leaves only when it is being deleted at
// the vendor, or is there and has stopped matching for some time.

// Grace is how long a chosen target may fail to match.
const Grace = 30 * time.Second

// keepsMissing is set for a followed selector that has not been edited.
func (s *state) keepsMissing() bool {
	if !s.follows() || s.once || s.mode.Recovering || s.origin != record.Resolved {
		return false
	}
	if s.was.Selects != "" {
		return s.was.Selects == record.Digest(s.Selector.words()...)
	}
	return !s.edited()
}

// withStayers adds to a selector's matches the earlier ones that are to stay.
func (s *state) withStayers(got *sight, matches []Found, u Urgency) []Found {
	none := matches[0].Name == ""
	if none && matches[0].Result != Missing {
		// A survey reads nothing, and learns here that these are waited for.
		for target := range s.was.Astray {
			s.Lookup.Get(ParseTarget(target), u)
		}
		return matches
	}

	matched := make(map[Target]bool, len(matches))
	for i, m := range matches {
		matches[i], matched[m.Target] = s.orLast(got, m, true), true
	}
	var stayers []Found
	s.astray = map[string]record.Deadline{}
	for _, t := range s.earlierChoice() {
		if matched[t] {
			continue
		}
		found, stays := s.judge(s.Lookup.Get(t, u))
		if !stays {
			continue
		}
		found = s.orLast(got, found, true)
		if found.Result == Gives {
			stayers = append(stayers, found)
		} else {
			keepFirst(&got.skipped, found) // Its value is not known.
		}
	}

	switch {
	case len(stayers) > 0 && (none || s.Shape == One):
		return s.Lookup.Ordered(stayers)
	case len(stayers) > 0 || got.lost.Err != nil:
		return s.Lookup.Ordered(slices.Concat(matches, stayers))
	}
	return matches
}

// judge notes a deadline for a chosen target that is not among the matches.
func (s *state) judge(found Found) (_ Found, stays bool) {
	now, deadline := record.Deadline(s.mode.Now.Unix()), s.was.Astray[found.String()]
	switch {
	case found.Doomed:
		deadline = record.Passed
	case found.Unselected:
		if deadline == record.Never {
			deadline = record.Deadline(s.mode.Now.Add(Grace).Unix())
		}
		found.Result = Missing
		found.Err = errors.Errorf("%s no longer matches the selector, and leaves if that lasts for %s", s.Lookup.Describe(found.Target), Grace)
	case found.Result == Gives || deadline != record.Passed:
		deadline = record.Never
	}
	if deadline != record.Never && deadline <= now {
		deadline = record.Passed
	}
	s.astray[found.String()] = deadline
	return found, deadline != record.Passed
}

// astrayAmong returns the deadlines of some targets.
func (s *state) astrayAmong(lists ...[]string) (kept map[string]record.Deadline) {
	astray := s.astray
	if astray == nil {
		astray = s.was.Astray
	}
	if len(astray) == 0 || s.selector == nil {
		return nil
	}
	for _, target := range slices.Concat(lists...) {
		if deadline, found := astray[target]; found {
			if kept == nil {
				kept = map[string]record.Deadline{}
			}
			kept[target] = deadline
		}
	}
	return kept
}

// losesUnknown reports whether a sight lacks values that a missing target may have given.
func (s *state) losesUnknown(got *sight) bool {
	return got.skipped.Err != nil && len(s.was.Targets) == 0 && !s.edited() && !s.mode.Refresh && !s.once &&
		len(without(s.parts(s.held), got.values)) > 0
}

// awaitRestore stops an object that has no record, if a field would take a value from the vendor
// whose target may be yet to come.
func awaitRestore(states []state, verdicts []Verdict) {
	const text = "the vendor has %s, which no target gives, and it stays since its target may be yet to be restored: " +
		"create the target, or to remove the value there, change the annotation %s"
	given := valuesByPlace(states, verdicts)
	for i := range states {
		s, v := &states[i], &verdicts[i]
		if v.Err != nil || v.Literal || !s.follows() || (s.selector == nil && !s.skipped) {
			continue
		}
		lacking := without(s.parts(s.mode.Facts.VendorAnywhere(s.At)), given[s.Place])
		lacking = slices.DeleteFunc(lacking, func(value string) bool { return value == "" || value == "0" }) // How the SDK shows none.
		// A replace may have edited the selector. In a restore, a target that it passes over may only have the same value.
		if len(lacking) > 0 && s.selector != nil && s.mode.Record == record.Lost {
			lacking = without(lacking, s.Lookup.PassedOver(Waiting))
		}
		if len(lacking) > 0 {
			v.Err = errors.Errorf(text, show(lacking), RefreshAnnotation)
		}
	}
}

// valuesByPlace returns what Terraform is to get, with all blocks of a list taken together.
func valuesByPlace(states []state, verdicts []Verdict) map[string][]string {
	given := map[string][]string{}
	for i, v := range verdicts {
		s, values := &states[i], states[i].Values
		if v.Write {
			values = v.Values
		}
		given[s.Place] = append(given[s.Place], s.parts(values)...)
		if v.Entry.Origin == record.Resolved {
			given[s.Place] = append(given[s.Place], v.Entry.Values...)
		}
	}
	return given
}
