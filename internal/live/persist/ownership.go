package persist

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/object"
)

// returnOwnership leaves the resolver owning only the fields that it added, and that have
// not become the user's: those would outlive the manifest that has them. The
// provider's own manager gives up its lists too: it has them when it has saved
// values that were put back in memory.
//
// It takes a second request, since a write always owns what it changes. When
// that request is lost, the next reconcile still gives up the lists of blocks,
// so that the user's next apply takes them without a conflict.
func (r resolver) returnOwnership(ctx context.Context, v visit, wrote bool) error {
	mg := v.object
	if !slices.ContainsFunc(mg.GetManagedFields(), owner.IsResolver) {
		return nil
	}
	lists := append(v.lists(), v.mapsLeft()...)
	ours := func(e metav1.ManagedFieldsEntry) bool {
		return owner.IsResolver(e) || (e.Subresource == "" && mayOwn(e, lists) && owner.IsProvider(mg, e))
	}
	ownsTooMuch := func(e metav1.ManagedFieldsEntry) bool {
		return (ours(e) && mayOwn(e, lists)) || (owner.IsResolver(e) && mayOwnAny(e, v.Users))
	}
	if !wrote && !slices.ContainsFunc(mg.GetManagedFields(), ownsTooMuch) {
		return nil
	}
	entries, taken, err := restoreAppliers(mg.GetManagedFields(), v.stored.GetManagedFields())
	if err != nil {
		return err
	}
	changed := !taken.Empty()
	for i, e := range entries {
		if !ours(e) {
			continue
		}
		owned, err := fieldsOf(e)
		if err != nil {
			return err
		}
		kept := owned.Difference(taken).Difference(among(owned, lists))
		if owner.IsResolver(e) {
			kept = kept.RecursiveDifference(setOf(v.Users))
		}
		if kept.Equals(owned) {
			continue
		}
		raw, err := kept.ToJSON()
		if err != nil {
			return err
		}
		entries[i].FieldsV1, changed = &metav1.FieldsV1{Raw: raw}, true
	}
	if !changed {
		return nil
	}
	patch, err := metadataPatch(mg.GetResourceVersion(), entries)
	if err != nil {
		return err
	}
	return r.patch(ctx, mg, patch)
}

// restoreAppliers returns a copy of after in which each server-side applier owns
// what it did before, and the fields that they had lost. Only appliers get
// theirs back: ownership is how they remove a field, while an updater's would
// only make a later apply conflict.
func restoreAppliers(after, before []metav1.ManagedFieldsEntry) ([]metav1.ManagedFieldsEntry, *fieldpath.Set, error) {
	entries, taken := slices.Clone(after), fieldpath.NewSet()
	for _, was := range before {
		if was.Operation != metav1.ManagedFieldsOperationApply || was.Subresource != "" || owner.IsResolver(was) {
			continue
		}
		i := slices.IndexFunc(entries, func(e metav1.ManagedFieldsEntry) bool {
			return e.Manager == was.Manager && e.Operation == was.Operation && e.Subresource == ""
		})
		if i < 0 {
			// The API server drops a manager that owns nothing.
			i, entries = len(entries), append(entries, metav1.ManagedFieldsEntry{})
		}
		had, err := fieldsOf(was)
		if err != nil {
			return nil, nil, err
		}
		has, err := fieldsOf(entries[i])
		if err != nil {
			return nil, nil, err
		}
		entries[i], taken = was, taken.Union(had.Difference(has))
	}
	return entries, taken, nil
}

// among returns the members of owned that are whole lists in lists.
func among(owned *fieldpath.Set, lists []string) *fieldpath.Set {
	found := fieldpath.NewSet()
	owned.Iterate(func(p fieldpath.Path) {
		var at object.Path
		for _, e := range p {
			if e.FieldName == nil {
				return
			}
			at = append(at, object.Field(*e.FieldName))
		}
		if slices.Contains(lists, at.Pointer()) {
			found.Insert(p.Copy())
		}
	})
	return found
}

// lists returns the JSON pointers of the outermost lists that hold references.
func (v visit) lists() (pointers []string) {
	if !v.Used {
		return slices.Collect(maps.Keys(blockLists(document(v.object))))
	}
	for _, at := range v.InLists {
		pointers = append(pointers, object.ParseQuoted(at).UntilList().Pointer())
	}
	return slices.Compact(pointers)
}

// mapsLeft returns the JSON pointers of the maps whose last resolved key has just gone.
// The resolver owns a map that it started, which would outlive the user's last key.
func (v visit) mapsLeft() []string {
	still := mapsFed(v.Next)
	return slices.DeleteFunc(mapsFed(v.Old), func(pointer string) bool { return slices.Contains(still, pointer) })
}

func mapsFed(r record.Record) (pointers []string) {
	for _, e := range r.Fields {
		if e.HasResolved() && e.IsKey() {
			pointers = append(pointers, object.ParseQuoted(e.At).Parent().Pointer())
		}
	}
	return slices.Compact(pointers)
}

// mayOwn spares a settled object the decoding of its managed fields.
func mayOwn(e metav1.ManagedFieldsEntry, lists []string) bool {
	return e.FieldsV1 != nil && slices.ContainsFunc(lists, func(pointer string) bool {
		return bytes.Contains(e.FieldsV1.Raw, []byte(`"f:`+path.Base(pointer)+`":{}`))
	})
}

func mayOwnAny(e metav1.ManagedFieldsEntry, fields []string) bool {
	return e.FieldsV1 != nil && slices.ContainsFunc(fields, func(at string) bool {
		name := object.ParseQuoted(at).Last().Name()
		return bytes.Contains(e.FieldsV1.Raw, []byte(`"f:`+name+`":`))
	})
}

// setOf takes paths that lead through no list.
func setOf(fields []string) *fieldpath.Set {
	set := fieldpath.NewSet()
	for _, at := range fields {
		var p fieldpath.Path
		for _, step := range object.ParseQuoted(at) {
			p = append(p, fieldpath.PathElement{FieldName: new(step.Name())})
		}
		set.Insert(p)
	}
	return set
}

func fieldsOf(e metav1.ManagedFieldsEntry) (*fieldpath.Set, error) {
	set := fieldpath.NewSet()
	if e.FieldsV1 == nil {
		return set, nil
	}
	return set, set.FromJSON(bytes.NewReader(e.FieldsV1.Raw))
}
