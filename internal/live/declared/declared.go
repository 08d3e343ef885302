// Package declared reads the references that a manifest declares in spec.references.
//
// It goes by the generated Go types alone. Each target becomes an Item, which package decide treats as a field
// of its own whose values stay in the record. The connector then puts those together.
package declared

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/pkg/spec"
)

// A Reference is one of spec.references, as it is understood.
type Reference struct {
	Field

	Items []Item
	// Format is nil for none.
	Format *refspec.Format
	// Err says what is wrong with it. Only Field.At is set then.
	Err error
}

// Read returns one for each that an object has.
func Read(scheme *runtime.Scheme, mg resource.Managed) (all []Reference) {
	for _, written := range session.Declared(mg) {
		r, err := read(scheme, mg, written)
		overlaps := func(other Reference) bool {
			return other.Err == nil && (r.Path.HasPrefix(other.Path) || other.Path.HasPrefix(r.Path))
		}
		if i := slices.IndexFunc(all, overlaps); err == nil && i >= 0 {
			err = errors.Errorf("spec.references also fills %s: keep one of the two", all[i].At)
		}
		if err != nil {
			r = Reference{Field: Field{At: "spec.forProvider." + written.Field}, Err: err}
		}
		all = append(all, r)
	}
	return all
}

func read(scheme *runtime.Scheme, mg resource.Managed, written spec.Reference) (r Reference, err error) {
	r.Field, err = findField(mg, written.Field)
	if err != nil {
		return r, err
	}
	// Inside JSON, only the connector knows a list from a value.
	r.Many = r.Many || (r.IsUntyped && written.Format == "" && len(written.From) > 1)
	if err := r.readFormat(written); err != nil {
		return r, err
	}

	for _, target := range written.From {
		item, err := r.item(scheme, mg, target)
		if err != nil {
			return r, err
		}
		r.Items = append(r.Items, item)
	}
	return r, nil
}

func (r *Reference) readFormat(written spec.Reference) error {
	targets := len(written.From)
	if written.Format == "" {
		if targets == 0 || (targets > 1 && !r.Many) {
			return errors.Errorf("the field takes one value, and from has %s: keep one, or add a format", spell.Count(targets, "target"))
		}
		return nil
	}

	format, err := refspec.ParseFormat(written.Format, "sq")
	r.Format = &format
	switch verbs := format.Verbs(); {
	case err != nil:
		return err
	case r.Many && verbs != 1:
		return errors.Errorf("the field is a list, so its format makes each element of one value, and it has %s: give it one %%s",
			spell.Count(verbs, "verb"))
	case !r.Many && verbs != targets:
		return errors.Errorf("the format has %s, and from has %s: give it one %%s for each",
			spell.Count(verbs, "verb"), spell.Count(targets, "target"))
	}
	return nil
}

// ItemType is what each target's values are converted to.
func (r *Reference) ItemType() lookup.Type {
	if r.Format != nil {
		return lookup.String
	}
	return r.Type
}

// Compose takes each item's values, and returns the field's. One that takes a single value gets none if an item has none.
func (r *Reference) Compose(values [][]string) []string {
	all := slices.Concat(values...)
	switch {
	case r.Format == nil:
		return all
	case r.Many:
		for i, v := range all {
			all[i] = r.Format.Fill(v)
		}
		return all
	case len(all) != len(r.Items):
		return nil
	}
	return []string{r.Format.Fill(all...)}
}

// Recorded returns each item's values, unless one has not been resolved.
func (r *Reference) Recorded(in record.Record) (values [][]string, resolved bool) {
	for _, item := range r.Items {
		e := in.Item(r.At, item.ID)
		if e == nil {
			return nil, false
		}
		if e.Undo && e.Before != nil {
			e = e.Before // The resolver has yet to take the move back, and never will for an object that is being deleted.
		}
		values = append(values, e.Values)
	}
	return values, true
}
