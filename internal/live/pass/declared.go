package pass

import (
	"reflect"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/declared"
	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/object"
)

// Declared resolves spec.references, after the generated ones. Their values go to the record, and never to the spec.
func Declared(r *Pass) {
	mg := r.visit.Object
	if r.turn != reading || len(session.Declared(mg)) == 0 {
		return
	}
	s := r.open()
	for _, ref := range declared.Read(lookup.SchemeOf(r.visit.Reader), mg) {
		if ref.Err == nil && !s.Purpose.IsBlind() {
			ref.Err = r.checkAlone(&ref)
		}
		if ref.Err != nil && s.Purpose != session.Restoring {
			r.fail(ref.At, ref.Err)
		}
		// Even beside an error, so that the targets hold their places in the order of deletion.
		for _, item := range ref.Items {
			r.addItem(&ref, item)
		}
		r.declared = append(r.declared, ref)
	}
}

// checkAlone refuses a field that is given in a second way.
func (r *Pass) checkAlone(ref *declared.Reference) error {
	asksToo := func(f decide.Field) bool {
		return f.At == ref.At && f.Item == "" && (len(f.Refs) > 0 || f.Selector != nil)
	}
	if slices.ContainsFunc(r.fields, asksToo) {
		return errors.New("it has a reference or a selector of its own, and spec.references gives it too: keep one")
	}
	return ref.CheckValue(r.visit.Object, r.open().Facts)
}

func (r *Pass) addItem(ref *declared.Reference, item declared.Item) {
	if slices.ContainsFunc(r.fields, func(f decide.Field) bool { return f.At == ref.At && f.Item == item.ID }) {
		return
	}
	l := &lookup.Field{Visit: r.visit, From: item.Source, To: ref.ItemType(), One: !ref.Many, IsDeclared: true}
	f := decide.Field{
		At: ref.At, Place: object.ParseQuoted(ref.At).WithoutIndices().Quoted(), Item: item.ID, Lookup: l,
		Formatted: ref.Format != nil, Unseen: ref.IsSensitive,
	}
	if ref.Many {
		f.Shape = decide.List
	}

	if item.Selector == nil {
		target := decide.Target{Kind: item.Kind, Namespace: item.Namespace, Name: item.Name, Key: item.Key}
		f.Refs = []decide.Ref{{Target: target, Policy: policyOf(item.Policy)}}
	} else {
		selector, _ := selectorOf(item.Selector) // It is Crossplane's.
		selector.Kind, selector.Namespace, selector.Key = item.Kind, item.Namespace, item.Key
		f.Selector, l.Selector = &selector, &selector
	}
	r.fields = append(r.fields, f)
}

// cycleThrough looks for one if an item has no value, or a new one. A cycle of values that rest does no harm.
func (r *Pass) cycleThrough(f *decide.Field, v decide.Verdict) error {
	s := r.open()
	if was := s.Old.Item(f.At, f.Item); s.Purpose.IsBlind() || (v.Err == nil && was != nil && reflect.DeepEqual(was.Values, v.Entry.Values)) {
		return nil
	}

	var targets []decide.Target
	for _, ref := range f.Refs {
		targets = append(targets, ref.Target)
	}
	for _, text := range v.Entry.Targets {
		targets = append(targets, decide.ParseTarget(text))
	}
	if len(targets) == 0 {
		for _, found := range f.Lookup.Select(decide.Preference{}, decide.Checking) {
			targets = append(targets, found.Target)
		}
	}

	cycle := f.Lookup.(*lookup.Field).Cycle(targets)
	if cycle == nil {
		return nil
	}
	return errors.Errorf("the references form a cycle, from this object to %s: remove one of them, and give its field a value",
		strings.Join(cycle, " to "))
}

// checkFormatted converts what the formats give, as the connector will.
func (r *Pass) checkFormatted(resolved record.Record) {
	for _, ref := range r.declared {
		if ref.Format == nil || ref.IsUntyped {
			continue
		}
		values, _ := ref.Recorded(resolved) // All have just been resolved.
		for _, text := range ref.Compose(values) {
			if _, err := lookup.Convert(text, ref.Type); err != nil {
				r.fail(ref.At, errors.Wrapf(err, "cannot use %s, the formatted value, as %s", decide.Quote(text), ref.Type))
			}
		}
	}
}
