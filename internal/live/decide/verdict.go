package decide

import (
	"slices"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
)

const (
	// longValues is where a digest takes the place of one target's values, which the spec holds.
	longValues = 2 << 10
	// longInBlock is larger, since a re-apply takes the values out of a list of blocks.
	longInBlock = 64 << 10
	// unseen is the Stale of a field whose targets could not be read on arrival.
	unseen = "?"
)

func (s *state) decide() Verdict {
	s.readAsks()
	if err := s.readValue(); err != nil {
		return Verdict{Err: err}
	}
	s.undo()
	switch {
	case s.asks == "":
		return s.unasked()
	case len(s.held) == 0 || (s.policy().Always && (!s.follows() || s.origin != record.Resolved)):
		return s.resolve()
	case s.origin != record.Resolved:
		return s.literal()
	}
	return s.settled()
}

// resolve is for a field that cannot go on without its targets.
func (s *state) resolve() Verdict {
	got := s.look(gaze{
		urgency: Waiting, afresh: (s.policy().Always && !s.mode.Follow) || s.mode.Refresh,
		keepLast: s.follows() && s.inList() && s.edited(), // The apply took the values out, and did not ask for that.
	})
	switch {
	case got.failed.Err != nil:
		return s.stop(got.failed)
	case len(got.values) == 0 && len(s.held) > 0 && !s.tracksEdits() && !s.selectsMany():
		// Late initialization would fill an emptied field, and so on for ever.
		return s.keep(s.missing(got.skipped))
	}
	return s.take(&got)
}

// selectsMany is set when no match is an answer, and not the lack of one.
func (s *state) selectsMany() bool {
	return s.selector != nil && s.Shape != One
}

// literal is for a value that is not ours to change.
func (s *state) literal() Verdict {
	if unsure := s.origin == record.Unproven && (s.mode.Follow || !s.holds(&s.was)); !s.mode.Check && !unsure {
		return s.keep(Finding{})
	}
	got := s.look(gaze{keepChoice: !s.edited()})
	switch {
	case got.failed.Err != nil:
		return s.keep(s.missing(got.failed))
	case len(got.values) == 0:
		return s.keep(s.missing(got.skipped))
	case !s.same(s.shaped(got.values), s.held):
		return s.keep(s.hidden(&got))
	case s.origin == record.Unproven:
		s.origin = record.Resolved
		s.was = s.take(&got).Entry
		return s.settled()
	}
	return s.keep(s.agrees(&got))
}

// settled is for a value that came from references.
func (s *state) settled() Verdict {
	edited := s.edited()
	due := s.tracksEdits() && (edited || s.was.Partial)
	following := s.follows()
	follows := following || s.once || s.mode.Refresh
	g := gaze{keepLast: true, afresh: s.mode.Refresh}
	switch {
	// An edited block may be another block, whose last values would be wrong here.
	case due && (!following || (edited && s.inList() && s.Shape == Append)):
		g.urgency = Waiting
	case follows && (edited || s.once || s.mode.Refresh):
		g.urgency = Moving
	case follows:
		g.urgency = Following
	case !s.mode.Check && s.recorded():
		return s.keep(Finding{})
	default:
		g.keepChoice = !edited
	}
	got := s.look(g)
	same := s.same(s.shaped(got.values), s.held)
	mayEmpty := due || (follows && (s.selectsMany() || edited))
	switch {
	case got.failed.Err != nil && g.urgency == Waiting:
		return s.stop(got.failed)
	case got.unreadable() && (got.failed.Err != nil || same):
		v := s.keep(s.missing(got.failed, got.lost))
		if s.holdsBack(unseen) {
			v.Entry.Stale = unseen
		}
		return v
	case got.failed.Err != nil:
		return s.keep(s.missing(got.failed))
	case same:
		return s.take(&got)
	case len(got.values) == 0 && !mayEmpty, follows && s.losesUnknown(&got):
		return s.keep(s.missing(got.skipped))
	case g.urgency == Checking:
		return s.keep(s.changed(&got))
	}
	if change := record.Digest(append([]string{s.asks}, got.values...)...); !due && s.holdsBack(change) {
		v := s.keep(s.changed(&got))
		v.Entry.Stale = change
		return v
	}
	if s.declared() {
		return s.keep(s.hidden(&got))
	}
	return s.move(&got)
}

// holdsBack reports whether a change was there before following was. An upgrade
// must change no value by itself.
func (s *state) holdsBack(change string) bool {
	if s.mode.Forced || s.mode.Refresh || s.once || s.policy().Always {
		return false
	}
	return s.mode.Arriving || s.was.Stale == change || s.was.Stale == unseen || (change == unseen && s.was.Stale != "")
}

// declared reports whether the user has since put our value in a manifest, and
// makes a literal of it if so.
func (s *state) declared() bool {
	if s.Shape == Append || len(s.Values) == 0 || s.owner() != owner.Declared {
		return false
	}
	s.origin = record.Literal
	return true
}

// unasked is for a field with no reference and no selector.
func (s *state) unasked() Verdict {
	if len(s.held) == 0 || s.origin != record.Resolved || s.declared() {
		trimmed := len(s.held) > 0 && len(s.held) < len(s.Values) && s.Shape != Append
		return Verdict{Write: trimmed, Values: s.held, Rechoose: s.stored}
	}
	const removal = "removed"
	switch moves := s.mode.Follow || s.mode.Refresh || s.once; {
	case s.Shape == Append, s.Shape == Key && s.was.Asks != "", moves && !s.holdsBack(removal):
		return Verdict{Write: s.Shape != Append, Rechoose: s.stored}
	case moves:
		v := s.keep(s.removed())
		v.Entry.Stale = removal
		return v
	}
	return s.keep(s.removed())
}

// keep leaves the field with what it holds.
func (s *state) keep(f Finding) Verdict {
	v := Verdict{Finding: f, Entry: record.Entry{Asks: s.asks, Values: s.held, Origin: s.origin}}
	if s.origin == record.Resolved && (s.was.Sum != "" || len(s.was.Values) > 0) {
		v.Entry = s.was
		if v.Entry.Fingerprint != "" && !s.edited() {
			v.Entry.Asks = s.asks
		}
	} else if s.origin == record.Resolved && s.edited() {
		v.Entry.Asks = s.was.Asks
	}
	if len(v.Entry.Targets) == 0 && s.origin != record.Literal && len(s.held) > 0 && len(s.chosen) > 0 {
		v.Entry.Picked = texts(s.chosen)
	}
	return s.finish(v, s.held, s.chosen)
}

func (s *state) stop(at Found) Verdict {
	v := s.keep(Finding{})
	v.Err, v.Unread = at.Err, at.Result == Unreadable
	return v
}

// take gives the field what its targets give.
func (s *state) take(got *sight) Verdict {
	s.origin = record.Resolved
	v := Verdict{Entry: record.Entry{Asks: s.asks, Values: got.values, Partial: got.skipped.Err != nil}}
	if s.mode.Check {
		v.Finding = s.agrees(got)
		if got.lost.Err != nil {
			v.Finding = s.missing(got.lost)
		}
	}
	if s.remembers() {
		v.Entry.Targets, v.Entry.Counts = texts(got.targets), got.counts
		if s.Shape == Append && s.selector != nil {
			v.Entry.Selects, v.Entry.Named = record.Digest(s.Selector.words()...), got.named
		}
		if s.same(s.shaped(got.values), s.held) {
			v.Entry.Before = s.was.Before
		}
	}
	return s.finish(v, s.shaped(got.values), got.chosen)
}

func (s *state) remembers() bool {
	return !s.mode.Bare || s.tracksEdits()
}

// finish works out the writes, and completes the entry.
func (s *state) finish(v Verdict, values []string, chosen []Target) Verdict {
	if !s.isRecordedOnly() {
		v.Values, v.Write = values, !s.same(values, s.Values) && (!s.refilled || len(values) > 0)
		v.Rechoose = s.stored
	}
	if !s.isRecordedOnly() && s.mode.Bare && s.selector != nil {
		v.Chosen, v.Rechoose = chosen, !slices.EqualFunc(chosen, s.Refs, func(t Target, r Ref) bool { return t == r.Target })
	}
	e := &v.Entry
	if !s.remembers() {
		*e = record.Entry{}
		return v
	}
	e.At, e.Appended, e.Fingerprint, e.Chosen = s.At, s.isRecordedOnly(), "", ""
	e.Item, e.Formatted = s.Item, s.Formatted
	e.Astray = s.astrayAmong(e.Targets, e.Picked)
	long := longValues
	if s.inList() && e.Origin == record.Resolved {
		long = longInBlock
	}
	if !e.Appended && len(e.Targets) <= 1 && record.Size(e.Values) > long {
		e.Values, e.Counts, e.Sum = nil, nil, record.Digest(s.ordered(values)...)
	}
	return v
}

func texts(targets []Target) []string {
	if len(targets) == 0 {
		return nil
	}
	out := make([]string, len(targets))
	for i, t := range targets {
		out[i] = t.String()
	}
	return out
}
