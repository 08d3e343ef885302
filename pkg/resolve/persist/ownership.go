package persist

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// stockFieldManager is that of crossplane-runtime's resolver, which may have
// resolved an object before its provider adopted this package.
const stockFieldManager = "managed.crossplane.io/api-simple-reference-resolver"

// returnOwnership leaves the resolver owning only the fields that it added.
// before is mg's managedFields ahead of the resolver's write.
//
// It takes a second request, since a write always owns what it changes. When
// that request is lost, the next reconcile still gives up the lists of blocks,
// so that the user's next apply takes them without a conflict.
func (r resolver) returnOwnership(ctx context.Context, mg resource.Managed, before []metav1.ManagedFieldsEntry) error {
	if !slices.ContainsFunc(mg.GetManagedFields(), isResolver) {
		return nil
	}
	entries, taken, err := restoreAppliers(mg.GetManagedFields(), before)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(mg)
	if err != nil {
		return err
	}
	lists := blockLists(document(encoded))
	changed := !taken.Empty()
	for i, e := range entries {
		if !isResolver(e) {
			continue
		}
		owned, err := fieldsOf(e)
		if err != nil {
			return err
		}
		kept := owned.Difference(taken).Difference(among(owned, lists))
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
		if was.Operation != metav1.ManagedFieldsOperationApply || was.Subresource != "" || isResolver(was) {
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
func among(owned *fieldpath.Set, lists map[string][]any) *fieldpath.Set {
	found := fieldpath.NewSet()
	owned.Iterate(func(p fieldpath.Path) {
		pointer := ""
		for _, e := range p {
			if e.FieldName == nil {
				return
			}
			pointer = child(pointer, *e.FieldName)
		}
		if lists[pointer] != nil {
			found.Insert(p.Copy())
		}
	})
	return found
}

func isResolver(e metav1.ManagedFieldsEntry) bool {
	return e.Manager == fieldManager || e.Manager == stockFieldManager
}

func fieldsOf(e metav1.ManagedFieldsEntry) (*fieldpath.Set, error) {
	set := fieldpath.NewSet()
	if e.FieldsV1 == nil {
		return set, nil
	}
	return set, set.FromJSON(bytes.NewReader(e.FieldsV1.Raw))
}
