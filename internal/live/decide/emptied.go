package decide

import (
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
)

// maxRemoved bounds an entry. Any one of the values shows that they stayed.
const maxRemoved = 16

// watchEmptied marks the fields that references have stopped filling. Terraform
// is not sent an empty field, so one that it also computes keeps its values.
func watchEmptied(states []state, verdicts []Verdict, entries []record.Entry) {
	// The field of an item gets its values in that way now.
	declared := map[string]bool{}
	for _, s := range states {
		if s.Item != "" {
			declared[s.At] = true
		}
	}

	for i := range states {
		s, v := &states[i], &verdicts[i]
		if s.Shape == Key || declared[s.At] || v.Err != nil || strings.HasPrefix(s.At, "spec.initProvider.") {
			continue
		}
		left, gone, emptied := s.Values, s.was.Removed, s.was.Emptied
		if v.Write {
			left = v.Values
		}
		switch {
		case s.Shape == Map:
			var fed bool
			left, fed = keysLeft(states[i+1:], verdicts[i+1:], s.At)
			if fed {
				continue
			}
			for _, e := range entries {
				if e.Origin == record.Resolved && len(e.Values) > 0 && e.IsKey() && strings.HasPrefix(e.At, s.At+`["`) {
					gone, emptied = append(slices.Clip(gone), e.Values...), true
				}
			}
		case len(v.Entry.Values) > 0 || v.Entry.Sum != "" || !s.remembers():
			continue
		case s.Shape != Append && len(left) > 0 && !s.refilled:
			continue // A literal.
		case s.Shape == Append || s.mode.Follow || v.Write:
			if s.was.Origin == record.Resolved && len(s.was.Values) > 0 {
				gone, emptied = s.shaped(s.was.Values), true
			} else if v.Write || s.was.Sum != "" {
				gone, emptied = s.mode.Facts.Vendor(s.At), true
			}
		}
		if !emptied && s.asks == "" && slices.Contains(s.mode.Referenced, s.At) && (s.Shape == Append || s.Shape == Map || s.mode.Follow) {
			gone, emptied = s.mode.Facts.Vendor(s.At), true
		}
		if !emptied {
			continue
		}
		v.Entry.At, v.Entry.Emptied, v.Entry.Removed = s.At, true, gone[:min(len(gone), maxRemoved)]
		if stay := s.staying(v.Entry.Removed, left); len(stay) > 0 {
			v.Finding = s.stays(stay)
		}
	}
}

// staying returns the removed values that the vendor has and will not be told to drop.
func (s *state) staying(removed, left []string) []string {
	isRemoved := func(value string) bool { return slices.Contains(removed, value) }
	if !s.mode.Check || len(removed) == 0 || (len(left) > 0 && (!slices.ContainsFunc(left, isRemoved) || s.owner() != owner.Provider)) {
		return nil
	}
	return slices.DeleteFunc(s.mode.Facts.Vendor(s.At), func(value string) bool { return !isRemoved(value) })
}

// keysLeft returns the values of the keys that follow a map, and whether
// references give any of them.
func keysLeft(states []state, verdicts []Verdict, at string) (left []string, fed bool) {
	for i := 0; i < len(states) && states[i].Shape == Key && strings.HasPrefix(states[i].At, at); i++ {
		v := verdicts[i]
		fed = fed || (v.Entry.Origin == record.Resolved && len(v.Entry.Values) > 0)
		if !v.Write {
			v.Values = states[i].Values
		}
		left = append(left, v.Values...)
	}
	return left, fed
}
