// Package persist stores what an object's ResolveReferences method resolved.
// Generated controllers use it in place of crossplane-runtime's resolver, which
// rounds integers and lets each write unset the one before.
//
// A resolution is one JSON merge patch that carries the object's
// resourceVersion. It touches only what changed, and fails with a conflict,
// which the reconciler retries, if the object was edited meanwhile.
//
// Kubernetes treats a list of blocks as one value, so a reference inside one
// needs two more steps. Writing it takes the whole list from the user's field
// manager, whose next server-side apply would conflict: ownership.go gives it
// back. And that apply replaces the list with the one in the manifest: lists.go
// remembers what was filled in, and puts it back. A client-side apply can also
// round a literal on its way, which applied.go refuses.
package persist

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/pkg/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const fieldManager = "typedref.github.io/resolver"

// NewResolver returns a resolver for managed.WithReferenceResolver. Give it the
// manager's client, so that targets are read from the cache.
func NewResolver(c client.Client) managed.ReferenceResolver {
	return resolver{c}
}

type resolver struct {
	client client.Client
}

type referrer interface {
	resource.Managed
	ResolveReferences(context.Context, client.Reader) error
}

// ResolveReferences resolves mg and stores the result. When either fails, mg
// stays as it was.
func (r resolver) ResolveReferences(ctx context.Context, mg resource.Managed) error {
	if err := checkApplied(mg); err != nil {
		return err
	}
	obj, ok := mg.(referrer)
	if !ok {
		return nil
	}
	stored := mg.DeepCopyObject().(resource.Managed)
	if err := r.resolveAndStore(ctx, obj, stored); err != nil {
		overwrite(mg, stored)
		return err
	}
	return errors.Wrap(r.returnOwnership(ctx, mg, stored.GetManagedFields()), "cannot return the ownership of resolved fields")
}

func (r resolver) resolveAndStore(ctx context.Context, mg referrer, stored resource.Managed) error {
	before, err := json.Marshal(stored)
	if err != nil {
		return errors.Wrap(err, "cannot encode the resource")
	}
	written := refill(mg, before)
	if err := mg.ResolveReferences(ctx, r.client); err != nil {
		return errors.Wrap(err, "cannot resolve references")
	}
	if err := remember(mg, written); err != nil {
		return errors.Wrap(err, "cannot record the values resolved inside lists")
	}
	patch, err := mergePatch(before, mg, stored.GetResourceVersion())
	if err != nil || patch == nil {
		return errors.Wrap(err, "cannot encode the resolved references")
	}
	return errors.Wrap(r.patch(ctx, mg, patch), "cannot store the resolved references")
}

// mergePatch returns what turns before into mg, or nil when they are equal.
func mergePatch(before []byte, mg resource.Managed, resourceVersion string) ([]byte, error) {
	after, err := json.Marshal(mg)
	if err != nil {
		return nil, err
	}
	patch, err := jsonpatch.CreateMergePatch(before, after)
	if err != nil || string(patch) == "{}" {
		return nil, err
	}
	lock, err := metadataPatch(resourceVersion, nil)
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
	return r.client.Patch(ctx, mg, client.RawPatch(types.MergePatchType, patch), client.FieldOwner(fieldManager))
}

func overwrite(dst, src resource.Managed) {
	reflect.ValueOf(dst).Elem().Set(reflect.ValueOf(src).Elem())
}
