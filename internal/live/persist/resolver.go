// Package persist stores what an object's ResolveReferences method resolved, and reports on it.
//
// A resolution is one JSON merge patch that carries the object's
// resourceVersion. It touches only what changed, and fails with a conflict,
// which the reconciler retries, if the object was edited meanwhile.
//
// Kubernetes treats a list of blocks as one value, so a reference inside one
// needs more. Writing it takes the whole list from the user's field manager,
// whose next server-side apply would conflict: ownership.go gives it back. That
// apply then takes the value out again, and it is put back from the record:
// reapply.go sees that this does not keep the object from its work.
package persist

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/typedref/typedref/internal/live/access"
	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/object"
)

// NewResolver returns a resolver whose purpose is Quiet or Reporting.
func NewResolver(c client.Client, purpose session.Purpose) managed.ReferenceResolver {
	return resolver{client: c, purpose: purpose, gate: access.New(c), written: cache.NewExpiring(), records: newRecords()}
}

type resolver struct {
	client  client.Client
	purpose session.Purpose
	gate    *access.Gate
	// written has a pause for each object whose lists were written just now.
	written *cache.Expiring
	records records
}

// A visit is one object on its way through the resolver.
type visit struct {
	*session.Session
	// stored is the object as it came.
	object, stored resource.Managed
}

// ResolveReferences resolves mg and stores the result. When either fails, mg
// stays as it was but for its condition.
func (r resolver) ResolveReferences(ctx context.Context, mg resource.Managed) error {
	if !session.Refers(mg) {
		return owner.Of(mg).CheckRounded(func(object.Path) bool { return false })
	}
	v, err := r.resolve(ctx, mg)
	if err == nil && !r.postpones(ctx, v) {
		err = r.store(ctx, v, pause{})
	}
	if err == nil {
		r.records.remember(mg)
	}
	if r.purpose == session.Reporting && !kerrors.IsConflict(err) {
		r.report(ctx, v, err)
	}
	return err
}

// inController tells a manager's cached client from that of a test or a tool.
func inController(ctx context.Context) bool {
	return controller.ReconcileIDFromContext(ctx) != ""
}

// resolve changes mg in memory.
func (r resolver) resolve(ctx context.Context, mg resource.Managed) (v visit, err error) {
	v = visit{object: mg, stored: mg.DeepCopyObject().(resource.Managed)}
	replaced := r.records.restore(mg)
	v.Session = session.New(mg, r.purpose)
	v.Replaced, v.Unseen = replaced, !r.records.has(mg)
	defer func() {
		if err != nil {
			overwrite(mg, v.stored)
		}
	}()
	v.Facts = owner.Of(v.stored)
	if inController(ctx) {
		v.Gate = r.gate
	}
	written, filled := refill(mg, v.Old.Lists)
	v.Facts.Filled = filled
	// A target is marked even for an object that stops: it holds its place all the same.
	if err := cmp.Or(v.Run(ctx, r.client), r.mark(ctx, v)); err != nil {
		return v, errors.Wrap(err, "cannot resolve references")
	}
	if !v.Used {
		// A resolver of the author's may have called ours on its own account.
		v.Next.Fields, v.Next.Lists = record.Read(mg).Fields, v.fillings(written)
	}
	if err := v.Facts.CheckRounded(v.Resolved); err != nil {
		return v, err
	}
	return v, v.Save()
}

func (v visit) changed() bool {
	return !reflect.DeepEqual(v.object, v.stored)
}

// onlyPutBack reports whether the object changed although its record did not.
func (v visit) onlyPutBack() bool {
	return maps.Equal(v.object.GetAnnotations(), v.stored.GetAnnotations()) && v.changed()
}

// store writes what resolve changed. next is for a write that is undone at once.
func (r resolver) store(ctx context.Context, v visit, next pause) error {
	var patch []byte
	var err error
	if v.changed() {
		patch, err = mergePatch(v.stored, v.object)
	}
	if patch != nil {
		err = r.patch(ctx, v.object, patch)
	}
	if err != nil {
		overwrite(v.object, v.stored)
		return errors.Wrap(err, "cannot store the resolved references")
	}
	if patch != nil && len(v.InLists)+len(v.Next.Lists) > 0 {
		r.written.Set(v.object.GetUID(), next, undoneWithin)
	}
	return errors.Wrap(r.returnOwnership(ctx, v, patch != nil), "cannot return the ownership of resolved fields")
}

// mergePatch returns what turns before into after, or nil when they are equal.
func mergePatch(before, after resource.Managed) ([]byte, error) {
	from, err := withEmpties(document(before), before)
	if err != nil {
		return nil, err
	}
	to, err := withEmpties(document(after), after)
	if err != nil {
		return nil, err
	}
	patch, err := jsonpatch.CreateMergePatch(from, to)
	if err != nil || string(patch) == "{}" {
		return nil, err
	}
	lock, err := metadataPatch(before.GetResourceVersion(), nil)
	if err != nil {
		return nil, err
	}
	return jsonpatch.MergeMergePatches(patch, lock)
}

// metadataPatch returns a patch that applies only at the given resourceVersion.
func metadataPatch(resourceVersion string, managedFields []metav1.ManagedFieldsEntry) ([]byte, error) {
	return json.Marshal(map[string]metav1.ObjectMeta{"metadata": {ResourceVersion: resourceVersion, ManagedFields: managedFields}})
}

func (r resolver) patch(ctx context.Context, mg resource.Managed, patch []byte) error {
	return r.client.Patch(ctx, mg, client.RawPatch(types.MergePatchType, patch), client.FieldOwner(owner.Manager))
}

func overwrite(dst, src resource.Managed) {
	reflect.ValueOf(dst).Elem().Set(reflect.ValueOf(src).Elem())
}
