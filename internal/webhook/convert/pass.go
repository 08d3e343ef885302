package convert

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/internal/webhook/kept"
)

// A pass goes from one side to the other. Its methods take a value, and was: what the other side last had there, if that was kept.
type pass struct {
	root     *field
	from, to side
	// report, if set, is told of each value of the spec that is left out.
	report func(kept.Gap)
}

func (p pass) reversed() pass {
	return pass{root: p.root, from: p.to, to: p.from}
}

func (p pass) quiet() pass {
	return pass{root: p.root, from: p.from, to: p.to}
}

// A slot is a field, or an element of one, with its type on each side of the pass.
type slot struct {
	*field
	from, to typ
}

func (p pass) slotOf(f *field) slot {
	return slot{field: f, from: f.typ[p.from], to: f.typ[p.to]}
}

func (s slot) reversed() slot {
	return slot{field: s.field, from: s.to, to: s.from}
}

// places are where a value is, and where it goes.
type places struct {
	from, to object.Path
}

// object converts the fields that have a pair, and copies the others.
func (p pass) object(f *field, fields, was map[string]any, at places) map[string]any {
	out := maps.Clone(fields)
	for _, c := range f.below {
		delete(out, c.name[p.from])
	}

	for _, c := range f.below {
		from, to := c.name[p.from], c.name[p.to]
		here := places{from: at.from.Then(object.Field(from)), to: at.to.Then(object.Field(to))}
		var converted any
		var err error
		switch {
		case from == "":
			converted = was[to]
		case c.typ[p.to] == fieldspec.PairSensitive:
			delete(fields, from) // So that it is not kept either.
		case to == "":
			p.leaveOut(c, fields[from], places{from: here.from}, "")
		default:
			converted, err = p.value(p.slotOf(c), fields[from], was[to], here)
		}

		if err != nil {
			p.leaveOut(c, fields[from], here, err.Error())
		} else if converted != nil {
			out[to] = converted
		}
	}
	return out
}

func (p pass) leaveOut(f *field, v any, at places, why string) {
	if p.report == nil || v == nil || at.from[0].Name() != "spec" {
		return
	}
	g := kept.Gap{From: at.from.Quoted(), To: at.to.Quoted(), Why: why}
	if !f.typ[older].isSecret() && !f.typ[current].isSecret() {
		g.Value = spell.Brief(v)
	}
	p.report(g)
}

// value returns was if v is what that converts to, since nobody has edited it then.
func (p pass) value(s slot, v, was any, at places) (any, error) {
	if was != nil && same(p.reversed().plain(s.reversed(), was), v) {
		return was, nil
	}
	if v == nil {
		return nil, nil
	}

	s = s.shapedBy(v)
	fields, isObject := v.(map[string]any)
	wasFields, _ := was.(map[string]any)
	switch {
	case s.from.isSecret() != s.to.isSecret():
		return nil, errors.New("only one of the versions takes it from a Secret")
	case s.from.isList() || s.to.isList():
		return p.list(s, v, was, at)
	case s.from.isMap() && s.to.isMap():
		return p.entries(slot{s.field, s.from.element(), s.to.element()}, fields, wasFields, at)
	case s.from == fieldspec.PairPath:
		return p.fieldPath(v), nil
	case s.from == s.to && isObject:
		return p.object(s.field, fields, wasFields, at), nil
	case s.from == s.to, s.from.isPrimitive() && s.to == fieldspec.PairJSON:
		return v, nil
	case s.from.isPrimitive() && s.to.isPrimitive():
		return primitive(v, s.from, s.to)
	}
	return nil, errors.Errorf("the type is %s there and %s here", s.typ[p.from], s.typ[p.to])
}

// plain converts with nothing kept, and returns nil for what does not convert.
func (p pass) plain(s slot, v any) any {
	converted, _ := p.quiet().value(s, v, nil, places{}) // It is nil after an error.
	return converted
}

// shapedBy has JSON stand for the type of its value, or for the other side's collection.
func (s slot) shapedBy(v any) slot {
	if s.from == fieldspec.PairJSON && s.to != fieldspec.PairJSON {
		s.from = typeOf(v)
	}
	if s.to == fieldspec.PairJSON && s.from.isList() {
		s.to = "list(" + fieldspec.PairJSON + ")"
	}
	if s.to == fieldspec.PairJSON && s.from.isMap() {
		s.to = "map(" + fieldspec.PairJSON + ")"
	}
	return s
}

func typeOf(v any) typ {
	switch v.(type) {
	case []any:
		return "list(" + fieldspec.PairJSON + ")"
	case map[string]any:
		return "map(" + fieldspec.PairJSON + ")"
	case bool:
		return fieldspec.PairBool
	case json.Number:
		return fieldspec.PairNumber
	}
	return fieldspec.PairString
}

func (p pass) entries(element slot, entries, was map[string]any, at places) (any, error) {
	out := map[string]any{}
	for key, v := range was {
		// An empty list has no counterpart where a key holds one value.
		if back, err := p.reversed().value(element.reversed(), v, nil, places{}); back == nil && err == nil && v != nil {
			out[key] = v
		}
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		here := places{from: at.from.Then(object.Key(key)), to: at.to.Then(object.Key(key))}
		converted, err := p.value(element, entries[key], was[key], here)
		if err != nil {
			return nil, errors.Wrapf(err, "under %s", spell.Brief(key))
		}
		if converted != nil {
			out[key] = converted
		}
	}
	return out, nil
}

// same compares decoded JSON, and numbers by their value.
func same(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		other, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, other, same)
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(a, other, same)
	case json.Number:
		other, ok := b.(json.Number)
		return ok && (a == other || digits(a) == digits(other))
	}
	return a == b
}

func digits(n json.Number) string {
	plain, err := number.Plain(n.String())
	if err != nil {
		return n.String()
	}
	return plain
}
