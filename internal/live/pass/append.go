package pass

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/object"
)

// Append resolves references whose values follow a list's literals.
//
// The spec is left to the user, so nothing that re-applies it can disagree with
// the provider. The values go to an annotation, and a Pass from Merge adds them
// to the copy of the object that Terraform is given.
func Append[V Value, R, S any](r *Pass, path string, values *[]V, refs *[]R, selector *S, from *lookup.Source, at ...object.Step) {
	asks := len(*refs) > 0 || selector != nil
	if r.turn == merging && asks {
		merge(r, object.Fill(path, at), values)
	} else if r.turn == reading && (asks || r.remembers) {
		f := r.field(decide.Append, path, at, from, typeOf[V](), refs)
		f.Values = textsOf(*values)
		addAsks(r, f, *refs, selector)
		if r.open().Old.State == record.Version1 {
			f.Fingerprint = fingerprint(path, at, f)
		}
	}
}

// Merge starts a Pass in which Append adds the resolved values to each list.
// mg must be a copy.
func Merge(mg resource.Managed) Pass {
	return Pass{turn: startingMerge, visit: lookup.Visit{Object: mg}, record: record.Read(mg)}
}

func merge[V Value](r *Pass, at string, values *[]V) {
	i := slices.IndexFunc(r.record.Fields, func(e record.Entry) bool { return e.At == at && e.Appended && e.Item == "" })
	if i < 0 {
		if r.visit.Object.GetDeletionTimestamp() == nil {
			r.fail(at, errors.New("its references have not been resolved, so their values would be left out: "+
				"the provider's ResolveReferences must run first, and call resolve.Append for this field"))
		}
		return
	}
	appended, err := convertAll(r.record.Fields[i].Values, typeOf[V]())
	if err != nil {
		r.fail(at, err)
		return
	}
	// With nothing to add, a list that is empty stays so, and so does one that is nil.
	all := append(slices.Clone(*values), fromScalars[V](appended)...)
	seen := make(map[string]bool, len(all))
	*values = slices.DeleteFunc(all, func(v V) bool {
		text := textOf(v)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
