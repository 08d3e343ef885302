// Package convert takes an object from one API version to another, by the pairs of fields that generation has found to differ.
//
// It works on decoded JSON, so no number is rounded and no empty value dropped. It never fails: what the other version
// cannot hold goes into the annotation of package kept, and comes back for as long as its counterpart is not edited.
package convert

import (
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/webhook/kept"
)

// A Kind converts between any two of its versions.
type Kind struct {
	current string
	older   map[string]*field
}

// NewKind takes the current version, and the pairs of each older one.
func NewKind(current string, pairs map[string][]fieldspec.Pair) Kind {
	k := Kind{current: current, older: map[string]*field{}}
	for version, list := range pairs {
		k.older[version] = treeOf(list)
	}
	return k
}

// Convert uses up an object whose numbers are json.Numbers, and returns it in another apiVersion.
func (k Kind) Convert(o *unstructured.Unstructured, apiVersion string) *unstructured.Unstructured {
	from, to := path.Base(o.GetAPIVersion()), path.Base(apiVersion)
	if from != k.current && from != to {
		o = step(o, pass{root: k.older[from], from: older, to: current}, from, k.current)
	}
	if to != k.current && from != to {
		o = step(o, pass{root: k.older[to], from: current, to: older}, k.current, to)
	}
	o.SetAPIVersion(apiVersion)
	return o
}

func step(o *unstructured.Unstructured, p pass, from, to string) *unstructured.Unstructured {
	memo := kept.Read(o)
	gaps := p.carryGaps(memo.Gaps, to)

	p.report = func(g kept.Gap) {
		g.In = from
		gaps = append(gaps, g)
	}
	converted := p.object(p.root, o.Object, memo.Values[to], places{})
	back := p.reversed().object(p.root, converted, nil, places{})

	if memo.Values == nil {
		memo.Values = map[string]map[string]any{}
	}
	delete(memo.Values, to)
	memo.Values[from], _ = unrecovered(o.Object, back).(map[string]any)
	memo.Gaps = onceEach(gaps)

	out := &unstructured.Unstructured{Object: converted}
	p.moveRecord(out)
	kept.Write(out, memo)
	return out
}

// carryGaps keeps those of a third version open. The values of the version that is converted to are back in place, unless they were lost.
func (p pass) carryGaps(gaps []kept.Gap, to string) (carried []kept.Gap) {
	for _, g := range gaps {
		switch {
		case g.In == to && !g.Lost:
			continue
		case g.In == to:
			g.To = g.From
		case g.To != "":
			g.To = p.quoted(g.To)
		}
		carried = append(carried, g)
	}
	return carried
}

// onceEach names a field that is gone once, however many blocks have it.
func onceEach(gaps []kept.Gap) []kept.Gap {
	seen := map[kept.Gap]bool{}
	return slices.DeleteFunc(gaps, func(g kept.Gap) bool {
		if !g.Stops() {
			g.From, g.Value = object.ParseQuoted(g.From).WithoutIndices().Quoted(), ""
		}
		repeated := seen[g]
		seen[g] = true
		return repeated
	})
}

// unrecovered returns what of a value did not come back from a conversion, or nil.
// A list is kept whole, since that tells its elements apart.
func unrecovered(v, back any) any {
	fields, isObject := v.(map[string]any)
	others, backIsObject := back.(map[string]any)
	switch {
	case same(v, back):
		return nil
	case !isObject || !backIsObject:
		return v
	}
	parts := map[string]any{}
	for name, value := range fields {
		if part := unrecovered(value, others[name]); part != nil {
			parts[name] = part
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return parts
}

// moveRecord has resolved values stay known as such in a field's new place. Otherwise they would no longer follow their targets.
func (p pass) moveRecord(o *unstructured.Unstructured) {
	r := record.Read(o)
	if r.State != record.Sealed {
		return
	}
	moved := false
	move := func(at *string, to string) {
		moved = moved || *at != to
		*at = to
	}
	for i := range r.Fields {
		for e := &r.Fields[i]; e != nil; e = e.Before {
			move(&e.At, p.quoted(e.At))
		}
	}
	for i, l := range r.Left {
		if to := p.quoted(l.Place); to != l.Place {
			move(&r.Left[i].Place, object.ParseQuoted(to).WithoutIndices().Quoted())
		}
	}
	if moved {
		_ = record.Write(o, r) // One that no longer fits stays as it was, which makes literals of those values.
	}
}
