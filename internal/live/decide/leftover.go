package decide

import (
	"fmt"
	"slices"

	"github.com/typedref/typedref/internal/live/record"
)

// What a resolver once wrote can outlive its cause, and then counts as the user's.
// To take it away would change the vendor's value, so it is only reported.

// leftoverRefs returns the path of the field's references if a selector wrote them
// and they now count by themselves.
func (s *state) leftoverRefs() string {
	// A list of blocks has one owner, unless it is merged by key.
	if len(s.refs) == 0 || s.Shape == Key || s.origin != record.Resolved || (s.inList() && !s.mode.Facts.ResolverAlone(s.At)) {
		return ""
	}
	at := s.Lookup.RefsAt()
	if at == "" || !s.mode.Facts.ResolverAlone(at) {
		return ""
	}
	return at
}

func (s *state) chosenEarlier(refsAt, given string) Finding {
	const text = "an earlier selector chose the reference, which stays and gives %s: remove %s, or apply that reference in your manifest"
	if s.Shape != Append {
		refsAt += " and the value"
	}
	return Finding{s.At, ReferenceChanged, fmt.Sprintf(text, given, refsAt)}
}

// hidesSelector is for a reference that wins over the selector beside it. A copy of
// an object has one, if it keeps the original's choice and not its record.
func (s *state) hidesSelector(got *sight) Finding {
	const text = "the reference gives %s and hides the selector, which does not match %s: " +
		"remove the reference and the value, or the selector"
	return Finding{s.At, HiddenByReference, fmt.Sprintf(text, s.given(got), s.Lookup.Describe(got.unselected))}
}

// watchLeftoverValues reports what a resolver wrote into a list before its field
// appended, once the references no longer give it.
func watchLeftoverValues(states []state, verdicts []Verdict) {
	const text = "no reference gives %s any more, but it was resolved into the list before the field appended, and so stays: " +
		"remove it from the list, or apply the list in your manifest"
	for i := range states {
		s, v := &states[i], &verdicts[i]
		if s.Shape != Append || len(s.Values) == 0 || !s.mode.Check || (v.Finding.At != "" && v.Finding.Reason != Agrees) {
			continue
		}
		if !s.mode.Facts.ResolverAlone(s.At) {
			continue
		}
		left := slices.DeleteFunc(slices.Clone(s.Values), func(value string) bool { return slices.Contains(v.Entry.Values, value) })
		if len(left) > 0 {
			v.Finding = Finding{s.At, ReferenceChanged, fmt.Sprintf(text, show(left))}
		}
	}
}
