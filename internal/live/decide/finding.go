package decide

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/typedref/typedref/internal/live/record"
)

// The annotations by which users steer one object.
const (
	FollowAnnotation  = "typedref.github.io/follow"
	RefreshAnnotation = "typedref.github.io/refresh"
)

// A condition's message is limited in size, so these bound what it shows.
const (
	maxValuesShown = 3
	maxValueShown  = 100
)

// A Reason is that of the condition References.
type Reason string

// The reasons.
const (
	Agrees            Reason = "Resolved"
	HiddenByLiteral   Reason = "HiddenByLiteral"
	HiddenByReference Reason = "HiddenByReference"
	ReferenceChanged  Reason = "ReferenceChanged"
	TargetChanged     Reason = "TargetChanged"
	TargetMissing     Reason = "TargetMissing"
	TargetUnreadable  Reason = "TargetUnreadable"
	// Immovable is for a new value that would replace the object, or name another.
	Immovable Reason = "Immovable"
	// Removing is for values that the vendor has yet to drop.
	Removing Reason = "Removing"
)

// A Finding is one line of the condition. It has no At when there is nothing to say.
type Finding struct {
	At     string
	Reason Reason
	Text   string
}

func (s *state) finding(reason Reason, format string, args ...any) Finding {
	return Finding{s.At, reason, fmt.Sprintf(format, args...)}
}

func (s *state) agrees(got *sight) Finding {
	text := s.given(got)
	if at := s.leftoverRefs(); at != "" && len(got.values) > 0 {
		return s.chosenEarlier(at, text)
	}
	switch {
	case s.selector == nil && got.unselected.Name != "":
		return s.hidesSelector(got)
	case len(got.values) == 0:
		text = "no value, since " + got.skipped.Err.Error()
	case s.origin == record.Literal:
		text += ", which the literal equals"
	}
	return Finding{s.At, Agrees, text}
}

func (s *state) hidden(got *sight) Finding {
	return s.finding(HiddenByLiteral,
		"the value %s hides the reference, which gives %s: remove the value, or the reference", show(s.held), s.given(got))
}

func (s *state) changed(got *sight) Finding {
	reason, cause := TargetChanged, "the reference now gives"
	if s.edited() {
		reason, cause = ReferenceChanged, "the reference was edited and gives"
	}
	return s.finding(reason, "%s %s, but the field keeps %s: to take the new value, change the annotation %s",
		cause, s.given(got), show(s.held), RefreshAnnotation)
}

func (s *state) fixed(got *sight) Finding {
	const text = "the reference gives %s, but the field keeps %s, since another value would replace the object or name another: " +
		"refer to what it keeps, or delete this object and create it again"
	return s.finding(Immovable, text, s.given(got), show(s.held))
}

func (s *state) removed() Finding {
	return s.finding(ReferenceChanged,
		"the reference was removed, but the field keeps %s: remove the value, or apply it in your manifest", show(s.held))
}

// missing reports the first of some targets that has an error.
func (s *state) missing(targets ...Found) Finding {
	var found Found
	for _, t := range targets {
		keepFirst(&found, t)
	}
	switch {
	case found.Result == Unreadable:
		return s.finding(TargetUnreadable, "the field keeps %s, which cannot be checked: %v", show(s.held), found.Err)
	case s.origin == record.Literal:
		return s.finding(HiddenByLiteral,
			"the value %s hides the reference, which gives nothing (%v): remove the reference", show(s.held), found.Err)
	}
	fix := "restore the target, or refer to another"
	switch {
	case s.origin == record.Unproven:
		fix += " and remove the value"
	case !s.follows() && !s.policy().Always && !s.tracksEdits():
		fix += " and change the annotation " + RefreshAnnotation
	case len(s.astray) > 0:
		const text = "the field keeps %s, although the selector misses a target (%v): " +
			"restore the target, or to let its value go, change the annotation %s"
		return s.finding(TargetMissing, text, show(s.held), found.Err, RefreshAnnotation)
	}
	return s.finding(TargetMissing, "the field keeps %s, but the reference gives nothing (%v): %s", show(s.held), found.Err, fix)
}

func (s *state) stays(values []string) Finding {
	return s.finding(Removing, "no reference gives %s any more, but the vendor still has it, "+
		"as happens when Terraform computes an empty field: remove it at the vendor, or give the field another value", show(values))
}

// given says which target gave which value.
func (s *state) given(got *sight) string {
	return listed(len(got.targets), func(i int) string {
		values, from := got.counts.Of(got.values, i), " from "+s.Lookup.Describe(got.targets[i])
		if len(values) > 1 {
			return "[" + show(values) + "]" + from
		}
		return quote(values[0]) + from
	})
}

func show(values []string) string {
	return listed(len(values), func(i int) string { return quote(values[i]) })
}

func listed(n int, item func(int) string) string {
	items := make([]string, 0, maxValuesShown+1)
	for i := range min(n, maxValuesShown) {
		items = append(items, item(i))
	}
	if n > maxValuesShown {
		items = append(items, "and "+strconv.Itoa(n-maxValuesShown)+" more")
	}
	return strings.Join(items, ", ")
}

// quote leaves a plain word or number as it is.
func quote(value string) string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./", r)
	}
	if len(value) <= maxValueShown && value != "" && !strings.ContainsFunc(value, odd) {
		return value
	}
	return Quote(value)
}

// Quote bounds a value for a message.
func Quote(value string) string {
	if len(value) > maxValueShown {
		return fmt.Sprintf("%.*q…", maxValueShown, value)
	}
	return strconv.Quote(value)
}
