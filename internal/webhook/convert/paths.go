package convert

import (
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// quoted returns a path as the other side spells it. One that has no counterpart stays as it is.
func (p pass) quoted(text string) string {
	if moved, ok := p.path(p.slotOf(p.root), object.ParseQuoted(text)); ok {
		return moved.Quoted()
	}
	return text
}

// fieldPath does so for the field of one of spec.references.
func (p pass) fieldPath(v any) any {
	text, _ := v.(string)
	at, err := object.ParseFieldPath(text)
	forProvider := object.Path{object.Field("spec"), object.Field("forProvider")}
	moved, ok := p.path(p.slotOf(p.root), forProvider.Then(at...))
	if err != nil || !ok || moved[len(forProvider):].String() == at.String() {
		return v
	}
	return moved[len(forProvider):].String()
}

// path takes the steps that are left at a slot.
func (p pass) path(s slot, rest object.Path) (moved object.Path, ok bool) {
	if len(rest) == 0 || s.from == fieldspec.PairJSON || s.to == fieldspec.PairJSON {
		return rest, true
	}

	step := rest[0]
	switch {
	case s.from.isList() && !step.InList():
		return nil, false
	case (s.from.isList() && s.to.isList()) || (s.from.isMap() && s.to.isMap()):
		moved, ok = p.path(slot{s.field, s.from.element(), s.to.element()}, rest[1:])
		return object.Path{step}.Then(moved...), ok
	case s.from.isList():
		moved, ok = p.path(slot{s.field, s.from.element(), s.to}, rest[1:])
		return moved, ok && step.Index() == 0
	case s.to.isList():
		moved, ok = p.path(slot{s.field, s.from, s.to.element()}, rest)
		return object.Path{object.Index(0)}.Then(moved...), ok
	case s.from != s.to || step.InList():
		return nil, false
	}

	c := s.child(p.from, step.Name())
	if c == nil {
		return rest, true
	}
	moved, ok = p.path(p.slotOf(c), rest[1:])
	return object.Path{object.Field(c.name[p.to])}.Then(moved...), ok && c.name[p.to] != ""
}
