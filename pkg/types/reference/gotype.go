package reference

import (
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/pkg/types"
)

type fieldKey struct{ resource, path string }

// chooseTypes settles every draft's Go type and returns what changed.
func (p *planner) chooseTypes() []Retype {
	bound := make(map[fieldKey]*draft, len(p.drafts))
	for _, d := range p.drafts {
		bound[fieldKey{d.Resource, d.Path}] = d
	}
	// A field that becomes an integer is a known integer to those that read
	// it. Types only ever turn to int64, so this ends.
	for changed := true; changed; {
		changed = false
		for _, d := range p.drafts {
			was := d.Go.Elem
			d.Go.Elem, d.Reason = p.choose(d, bound)
			changed = changed || d.Go.Elem != was
		}
	}

	var retypes []Retype
	for _, d := range p.drafts {
		if form := p.resources[d.Resource].form(d.Path); d.Go != d.field.Go && form == fieldspec.Stock {
			retypes = append(retypes, Retype{Resource: d.Resource, Path: d.Path, From: d.field.Go, To: d.Go, Reason: d.Reason})
		}
		for _, s := range d.sources {
			for _, v := range s.values {
				if d.roundsSource(s, v) && bound[fieldKey{s.target.name, v.attribute.Path}] == nil {
					s.target.settleSource(v.attribute, v.list() != "")
				}
			}
		}
	}
	return retypes
}

// settleSource makes an attribute an int64, unless its type is settled already.
// A set that is read only by index stays the set that it was published as.
func (r *resource) settleSource(f types.Field, every bool) {
	const reason = "an integer that references read"
	switch s := r.settled[f.Path]; {
	case s == nil:
		field := f.Siblings[f.Path[strings.LastIndex(f.Path, ".")+1:]]
		r.settled[f.Path] = &settled{Change: fieldspec.Change{Form: fieldspec.Int64, StaysSet: !every}, field: field, reason: reason}
	case s.Form == fieldspec.Stock:
		s.Form, s.StaysSet, s.reason = fieldspec.Int64, !every, reason+"; "+s.reason
	case every:
		s.StaysSet = false
	}
}

// choose is the table of references in docs/reference/types.md.
func (p *planner) choose(d *draft, bound map[fieldKey]*draft) (types.Elem, string) {
	r := p.resources[d.Resource]
	elem, overridden := generatedElem(r, d.field)
	switch {
	case overridden:
		return elem, "OverrideScalarFieldType sets the type"
	case !isNumber(elem):
		return elem, "the schema says " + string(elem)
	case r.form(d.Path) == fieldspec.Int64:
		return types.Int64, r.settled[d.Path].reason
	case r.form(d.Path) == fieldspec.Float64:
		return types.Float64, r.settled[d.Path].reason
	case elem == types.Float64 && d.KeepFloat64:
		return elem, "keepFloat64 keeps upjet's type"
	case d.field.Number == types.Integer:
		return types.Int64, "the live schema says integer"
	case d.Options.Int64:
		return types.Int64, "int64 is set on the reference"
	case d.field.Number == types.Float:
		return types.Float64, "the live schema allows a fraction"
	case slices.ContainsFunc(d.sources, func(s source) bool { return !s.givesIntegers(bound) }):
		return types.Float64, "the source is not known to be an integer"
	case len(d.Targets) == 1 && d.Targets[0].ConfigMap && !fieldspec.NamesID(d.Path):
		return types.Float64, "a ConfigMap may hold a fraction, and the field is not named as an ID"
	}
	return types.Int64, "a number fed from an ID or an integer"
}

func (s source) givesIntegers(bound map[fieldKey]*draft) bool {
	if strings.ContainsAny(strings.Join(s.pieces, ""), ".eE") {
		return false
	}
	return !slices.ContainsFunc(s.values, func(v value) bool {
		if s.target != nil {
			d := bound[fieldKey{s.target.name, v.attribute.Path}]
			if (d != nil && d.Go.Elem == types.Int64) || s.target.form(v.attribute.Path) == fieldspec.Int64 {
				return false
			}
		}
		return !v.isInteger()
	})
}

func (v value) isInteger() bool {
	// A ConfigMap goes along with the other choices, so adding one changes no type.
	if v.reads == refspec.ReadsExternalName || v.reads == refspec.ReadsKey || v.attribute.Number == types.Integer {
		return true
	}
	if v.reads == refspec.ReadsCustom || v.attribute.Number == types.Float {
		return false
	}
	last := strings.ReplaceAll(v.name, ".*", "[*]")
	last = last[strings.LastIndex(last, ".")+1:]
	last, _, indexed := strings.Cut(last, "[")
	if indexed {
		last = strings.TrimSuffix(last, "s")
	}
	return last == "id" || strings.HasSuffix(last, "_id")
}

// roundsSource reports whether an integer attribute would be rounded in the
// target's status, before the reference could read it.
func (d *draft) roundsSource(s source, v value) bool {
	if d.KeepFloat64 || v.attribute.Go.Elem != types.Float64 {
		return false
	}
	_, overridden := generatedElem(s.target, v.attribute)
	if f := v.attribute; f.Go.Shape == types.Map && f.Number != types.Integer {
		// One key says nothing of the others.
		return !overridden && f.Number == types.UnknownNumber && v.isInteger() && fieldspec.NamesID(f.Path)
	}
	return !overridden && (v.isInteger() || (d.Options.Int64 && v.attribute.Number == types.UnknownNumber))
}
