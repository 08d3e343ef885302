package decide

import (
	"cmp"
	"slices"

	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/object"
)

// Object returns a verdict for each of an object's fields, and the values that
// the vendor has yet to let go of.
func Object(fields []Field, old record.Record, m Mode) ([]Verdict, []record.Left) {
	entries := old.Fields
	states := make([]state, len(fields))
	for i := range fields {
		states[i] = state{Field: &fields[i], mode: &m}
	}
	match(states, entries)
	verdicts := make([]Verdict, len(fields))
	for i := range states {
		if s := &states[i]; s.Shape != Map {
			verdicts[i] = s.decide()
			verdicts[i].Held = s.heldTargets()
			verdicts[i].Literal = len(s.held) > 0 && s.origin == record.Literal
		}
	}
	if m.Recovering {
		awaitRestore(states, verdicts)
	}
	watchLeftoverValues(states, verdicts)
	watchEmptied(states, verdicts, entries)
	markTwins(states, verdicts)
	return verdicts, leaving(states, verdicts, old, &m)
}

// heldTargets lets go of what an idle object's user has removed, since no reconcile will.
func (s *state) heldTargets() []string {
	if s.mode.Idle && s.edited() && (len(s.Values) == 0 || s.Shape == Append || s.origin != record.Resolved) {
		return nil
	}
	return slices.Concat(s.was.Targets, s.was.Picked)
}

// match gives each field its entry. A block has no name and may have moved in
// its list, so the surest signs are tried first.
func match(states []state, entries []record.Entry) {
	if len(entries) == 0 {
		return
	}
	free, items := make(map[string]*record.Entry, len(entries)), map[[2]string]*record.Entry{}
	for i := range entries {
		if e := &entries[i]; e.Item == "" {
			free[e.At] = e
		} else {
			items[e.Key()] = e
		}
	}
	for i := range states {
		if s := &states[i]; s.Item != "" {
			s.was = *cmp.Or(items[[2]string{s.At, s.Item}], &record.Entry{At: s.At}) // It takes no other's.
		}
	}
	here := func(fits func(*state, *record.Entry) bool) {
		for i := range states {
			if s := &states[i]; s.was.At == "" && free[s.At] != nil && fits(s, free[s.At]) {
				s.was = *free[s.At]
				delete(free, s.At)
			}
		}
	}
	here(func(s *state, e *record.Entry) bool { return !s.inList() || (s.asksAs(e) && s.mayHold(e)) })
	if len(free) == 0 {
		return
	}
	places := map[string][]*record.Entry{}
	for i := range entries {
		place := placeOf(entries[i].At)
		places[place] = append(places[place], &entries[i])
	}
	elsewhere := func(fits func(*state, *record.Entry) bool) {
		for i := range states {
			s := &states[i]
			if s.was.At != "" {
				continue
			}
			if j := slices.IndexFunc(places[s.Place], func(e *record.Entry) bool { return free[e.At] == e && fits(s, e) }); j >= 0 {
				s.was = *places[s.Place][j]
				delete(free, s.was.At)
			}
		}
	}
	holds := func(s *state, e *record.Entry) bool { return s.holds(e) || s.rounded(e) }
	asks := func(s *state, e *record.Entry) bool { return e.Asks != "" && s.asksAs(e) }
	elsewhere(func(s *state, e *record.Entry) bool {
		return (asks(s, e) && s.mayHold(e)) || (s.asksAs(e) && holds(s, e))
	})
	here(asks)
	elsewhere(asks)
	here(holds)
	elsewhere(func(s *state, e *record.Entry) bool {
		return holds(s, e) || (e.Chosen != "" && e.Chosen == s.refsDigest())
	})
	here(func(*state, *record.Entry) bool { return true })
}

func (s *state) mayHold(e *record.Entry) bool {
	return len(s.Values) == 0 || s.Shape == Append || s.holds(e)
}

// placeOf takes the indices out of a path, and leaves the keys.
func placeOf(at string) string {
	return object.ParseQuoted(at).WithoutIndices().Quoted()
}

// markTwins records a block's literal that equals another block's resolved
// value. Once that block is gone, its entry would otherwise pass to this one.
func markTwins(states []state, verdicts []Verdict) {
	var resolved map[string]bool
	key := func(s *state, values []string) string { return record.Digest(s.ordered(values)...) + s.Place }
	for i := range states {
		s := &states[i]
		if !s.inList() || !s.remembers() || len(s.Values) == 0 || s.Shape == Append || verdicts[i].Entry.At != "" || verdicts[i].Write {
			continue
		}
		if resolved == nil {
			resolved = map[string]bool{}
			for j, v := range verdicts {
				if v.Entry.Origin == record.Resolved && len(v.Entry.Values) > 0 {
					resolved[key(&states[j], states[j].shaped(v.Entry.Values))] = true
				}
			}
		}
		if resolved[key(s, s.Values)] {
			verdicts[i].Entry = record.Entry{At: s.At, Values: s.Values, Origin: record.Literal}
		}
	}
}
