package decide

import (
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/number"
)

// A state is a field while it is decided.
type state struct {
	*Field
	mode *Mode
	// was is the field's entry. It has no At when there is none.
	was record.Entry
	// digest is that of Refs, once it is needed.
	digest string

	// refs and selector are what the user asks for, and asks is their digest.
	refs     []Ref
	selector *Selector
	asks     string
	// chosen is what the selector chose before.
	chosen []Target
	// stored is set when Refs are a choice of the selector's, which Crossplane's resolver keeps there.
	stored bool
	// astray is set once the chosen targets have been looked for.
	astray map[string]record.Deadline

	// held is the value that the field has, or had before a tool disturbed it.
	held   []string
	origin record.Origin
	// once follows this time, whatever the mode.
	once bool
	// refilled is set when late initialization has undone a removal.
	refilled bool
	// skipped is set when an optional target is missing.
	skipped bool
}

func (s *state) refsDigest() string {
	if s.digest == "" {
		s.digest = record.Digest(targetsOf(s.Refs)...)
	}
	return s.digest
}

// asksOf digests what the user asks for, given whose the references are. As in
// Crossplane, references win over a selector unless its policy is Always.
func (s *state) asksOf(chosen bool) string {
	switch {
	case !s.remembers() && (len(s.Refs) > 0 || s.Selector != nil):
		return "unrecorded"
	case s.Shape == Append && s.Selector != nil:
		return record.Digest(append(targetsOf(s.Refs), s.Selector.words()...)...)
	case chosen || len(s.Refs) == 0 || (s.Selector != nil && s.Selector.Always):
		return record.Digest(s.Selector.words()...)
	}
	return s.refsDigest()
}

func (s *state) asksAs(e *record.Entry) bool {
	if e.Fingerprint != "" {
		// Version 1 kept no fingerprint while an optional target was skipped.
		return e.At == s.At && (e.Fingerprint == s.Fingerprint || e.Partial)
	}
	return e.Asks == s.asksOf(s.Selector != nil && e.Chosen != "" && e.Chosen == s.refsDigest())
}

func (s *state) holds(e *record.Entry) bool {
	if len(s.Values) == 0 || s.Shape == Append {
		return false
	}
	if e.Sum != "" {
		return e.Sum == record.Digest(s.ordered(s.Values)...)
	}
	return s.same(s.shaped(e.Values), s.Values)
}

// rounded reports whether the field holds what a float64 makes of an entry.
func (s *state) rounded(e *record.Entry) bool {
	return e.Origin == record.Resolved && len(s.Values) > 0 && s.Shape != Append &&
		slices.EqualFunc(s.shaped(e.Values), s.Values, func(was, is string) bool { return was == is || number.RoundsTo(was, is) })
}

func (s *state) recorded() bool {
	return s.was.Asks != "" || s.was.Fingerprint != "" || s.was.Sum != "" || len(s.was.Values) > 0
}

// edited reports whether the user asks for something else than the entry had.
func (s *state) edited() bool {
	if s.was.Fingerprint != "" {
		return !s.asksAs(&s.was)
	}
	return s.recorded() && s.was.Asks != s.asks
}

func (s *state) policy() Policy {
	if s.selector != nil && s.Shape != Append {
		return s.Selector.Policy
	}
	var p Policy
	if s.Selector != nil {
		p = s.Selector.Policy
	}
	for _, r := range s.refs {
		// As in Crossplane, a selector's Always hides those of the references.
		p.Always = p.Always || (r.Always && (s.Selector == nil || s.Shape == Append))
		p.Pinned = p.Pinned || r.Pinned
	}
	return p
}

// readAsks tells the user's references from a selector's choice. Ours is in the record
// alone: in the spec, it would be merged with a reference that the user writes later.
func (s *state) readAsks() {
	s.stored = len(s.Refs) > 0 && s.Shape != Append && s.refsAreChosen()
	s.asks, s.refs, s.selector = s.asksOf(s.stored), s.Refs, s.Selector
	if s.Shape == Append {
		return
	}
	switch {
	case s.stored, s.mode.Bare && s.Selector != nil && s.Selector.Always:
		for _, r := range s.Refs {
			s.chosen = append(s.chosen, r.Target)
		}
		s.refs = nil
	case len(s.Refs) > 0 && (s.Selector == nil || !s.Selector.Always):
		s.selector = nil
	case s.Selector != nil:
		s.refs, s.chosen = nil, parseTargets(s.was.Targets, s.was.Picked)
	}
}

// refsAreChosen takes no reference for a choice that the user may have written.
func (s *state) refsAreChosen() bool {
	switch {
	case s.was.Chosen != "" && s.was.Chosen == s.refsDigest():
		at := s.Lookup.RefsAt()
		if s.Selector == nil {
			return at != "" && s.mode.Facts.ResolverAlone(at)
		}
		return at == "" || !s.mode.Facts.Declares(at)
	case s.Selector == nil || s.mode.Record == record.Sealed || s.mode.Bare:
		return false
	}
	o := s.refsOwner()
	return o == owner.Resolver || (s.inList() && o == owner.Nobody && len(s.Values) > 0 && s.mode.Arriving && !s.mode.New)
}

func (s *state) follows() bool {
	return s.mode.Follow && !s.policy().Pinned
}

func (s *state) refsOwner() owner.Owner {
	if at := s.Lookup.RefsAt(); at != "" {
		return s.mode.Facts.Owner(at)
	}
	return owner.Nobody
}

func (s *state) owner() owner.Owner {
	return s.mode.Facts.Owner(s.At)
}

// readValue settles what the field holds, and whose that is.
func (s *state) readValue() error {
	s.held = s.Values
	switch {
	case s.takeAppliedElements():
	case s.isRecordedOnly():
		s.held = s.shaped(s.was.Values)
	case len(s.Values) == 0:
		s.putBack()
	case s.mode.Replaced && (s.asks == "" || s.holds(&s.was)):
		s.origin = record.Literal
	case s.holds(&s.was):
		s.origin = s.was.Origin
		if s.was.Sum != "" && len(s.was.Targets) == 1 {
			s.was.Values, s.was.Counts, s.was.Sum = s.Values, countOf(s.Values), ""
		}
		// An apply resets a list of blocks, so one that edits a reference and
		// leaves its value there has that value in the manifest.
		if s.origin == record.Resolved && s.inList() && s.edited() && s.owner() >= owner.Applier {
			s.origin = record.Literal
		}
	case s.rounded(&s.was):
		return s.unround()
	case s.mode.Bare && s.Shape != Key:
		s.origin = record.Literal
	default:
		s.readOwner()
	}
	return nil
}

func countOf(values []string) record.Counts {
	if len(values) == 1 {
		return nil
	}
	return record.Counts{len(values)}
}

// takeAppliedElements makes a literal of what an apply has put into a set. Kubernetes has
// merged that with the resolved values, where any other tool would have replaced them.
func (s *state) takeAppliedElements() bool {
	mayBe := s.Shape == Set && !s.inList() && s.mode.Follow && !s.mode.Arriving && s.was.HasResolved()
	if !mayBe || (s.holds(&s.was) && !s.edited()) {
		return false
	}
	applied := s.mode.Facts.AppliedElements(s.At)
	if len(applied) > 0 {
		s.held, s.origin = without(s.Values, without(s.was.Values, applied)), record.Literal
	}
	return len(applied) > 0
}

// putBack restores what a re-apply took out of a list of blocks, or a replace out of any
// field. Otherwise a selector would choose again, and a value would not outlive its target.
func (s *state) putBack() {
	if s.was.Origin != record.Resolved || s.asks == "" || len(s.was.Values) == 0 {
		return
	}
	replaced := s.mode.Replaced && s.follows()
	if (!s.inList() && !replaced) || (s.inList() && s.edited()) {
		return
	}
	s.held = s.shaped(s.was.Values)
	if replaced {
		return
	}
	// Whoever removes a value by hand wants a new one. In a list that is merged by
	// key, no apply removes it, and nobody owns what is gone.
	o := s.owner()
	s.once = o == owner.Editor || o == owner.Updater || (o == owner.Nobody && s.mode.Facts.HasResolver())
}

func (s *state) unround() error {
	exact := s.shaped(s.was.Values)
	switch s.owner() {
	case owner.Declared, owner.Applier:
		s.origin = record.Literal
	case owner.Updater:
		return errors.Errorf("the field has %s where its reference gave %s, so a tool may have rounded it: "+
			"remove the value, or put it in a manifest and %s", show(s.Values), show(exact), owner.ExactApply)
	default:
		s.held = exact
	}
	return nil
}

// readOwner judges a value of which the record knows nothing.
func (s *state) readOwner() {
	s.origin = record.Literal
	// A resolver goes on owning a value that a replace has left as it was.
	mayBeResolved := s.mode.Record != record.Sealed && s.mode.Arriving && s.mode.Facts.HasResolver()
	if s.asks == "" && !s.was.Emptied && !mayBeResolved {
		return
	}
	switch o := s.owner(); {
	case o == owner.Provider && s.was.Emptied:
		s.held, s.origin, s.refilled = nil, record.Resolved, true
	case o == owner.Resolver:
		s.origin = record.Resolved
		// A key's reference may have been edited while the record was lost.
		s.once = s.Shape == Key && s.mode.Record == record.Lost && (s.asks != "" || !s.mode.Arriving)
	case s.asks == "" || o == owner.Declared:
	case o == owner.Provider:
		s.origin = record.Resolved
	case s.inList() && s.mode.Record != record.Sealed && !s.mode.New, o == owner.Nobody && !s.recorded():
		s.origin = record.Unproven
	}
	// The entry was about another value.
	was := s.was
	s.was = record.Entry{
		At: was.At, Asks: was.Asks, Fingerprint: was.Fingerprint, Origin: was.Origin, Emptied: was.Emptied, Removed: was.Removed,
	}
}
