package convert

import (
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/object"
)

// list converts when either side is a list or a set. The other may be one value.
func (p pass) list(s slot, v, was any, at places) (any, error) {
	each, elements, before := s, []any{v}, []any{was}
	if s.from.isList() {
		each.from = s.from.element()
		elements, _ = v.([]any)
	}
	if s.to.isList() {
		each.to = s.to.element()
		before, _ = was.([]any)
	}
	if !s.to.isList() && len(elements) > 1 {
		return nil, errors.Errorf("it has %d elements, and the field holds one", len(elements))
	}

	partners, out := p.partners(each, elements, before), []any{}
	for i, element := range elements {
		here := at
		if s.from.isList() {
			here.from = at.from.Then(object.Index(i))
		}
		if s.to.isList() {
			here.to = at.to.Then(object.Index(len(out)))
		}
		converted, err := p.value(each, element, partners[i], here)
		if err != nil {
			return nil, err
		}
		isRepeated := s.to.isSet() && slices.ContainsFunc(out, func(other any) bool { return same(other, converted) })
		if converted != nil && !isRepeated {
			out = append(out, converted)
		}
	}

	switch {
	case s.from.isSet() && s.to.isList() && len(before) > 0 && same(out, p.plain(s, p.reversed().plain(s.reversed(), was))):
		return was, nil // With its repeats.
	case s.to.isList():
		return out, nil
	case len(out) == 0:
		return nil, nil
	}
	return out[0], nil
}

// partners finds what each element was before, so that a field that one version lacks stays with its block
// when the list is reordered or edited in that version.
func (p pass) partners(each slot, elements, before []any) []any {
	partners := make([]any, len(elements))
	if !slices.ContainsFunc(before, func(v any) bool { return v != nil }) {
		return partners
	}

	// Both as the other side would have them, with only what the two sides share.
	now, then := map[int]any{}, map[int]any{}
	for i, element := range elements {
		now[i] = p.plain(each, element)
	}
	for j, element := range before {
		then[j] = p.plain(each, p.reversed().plain(each.reversed(), element))
	}

	pairBy := func(score func(i, j int) int) {
		for i := range elements {
			best, most := 0, 0
			for j := range before {
				_, isSingle := now[i]
				_, isFree := then[j]
				if !isSingle {
					break
				}
				if isFree && score(i, j) > most {
					best, most = j, score(i, j)
				}
			}
			if most > 0 {
				partners[i] = before[best]
				delete(now, i)
				delete(then, best)
			}
		}
	}
	pairBy(func(i, j int) int { return one(i == j && same(now[i], then[j])) })
	pairBy(func(i, j int) int { return one(same(now[i], then[j])) })
	pairBy(func(i, j int) int { return sharedFields(now[i], then[j]) })
	pairBy(func(i, j int) int { return one(i == j && len(elements) == len(before)) })
	return partners
}

func one(when bool) int {
	if when {
		return 1
	}
	return 0
}

func sharedFields(a, b any) (n int) {
	fields, _ := a.(map[string]any)
	others, _ := b.(map[string]any)
	for name, v := range fields {
		n += one(same(v, others[name]))
	}
	return n
}
