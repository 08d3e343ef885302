package guard

import (
	"context"
	"sync"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A ChangeLog has one entry for each write to the vendor, with its result. The reconciler would log a
// write that goes on in the background as a success when it starts, so a kind's guard logs in its place.
type ChangeLog struct {
	To managed.ChangeLogger

	// guarded has a key for the GroupKind of each guard.
	guarded sync.Map
}

// Log is for the reconciler.
func (l *ChangeLog) Log(ctx context.Context, mg resource.Managed, op changelogs.OperationType, err error,
	details managed.AdditionalDetails,
) error {
	if _, isGuarded := l.guarded.Load(mg.GetObjectKind().GroupVersionKind().GroupKind()); isGuarded {
		return nil
	}
	return l.To.Log(ctx, mg, op, err, details)
}

// BeginChange takes an object before a write, and returns what logs the write when it has ended.
func (g *Guard) BeginChange(mg resource.Managed, op changelogs.OperationType) func(context.Context, resource.Managed, error) {
	if g == nil || g.changes == nil {
		return func(context.Context, resource.Managed, error) {}
	}
	before := mg.DeepCopyObject().(resource.Managed)
	before.GetObjectKind().SetGroupVersionKind(g.kind)

	return func(ctx context.Context, after resource.Managed, result error) {
		if name := meta.GetExternalName(after); name != "" { // A creation gives it.
			meta.SetExternalName(before, name)
		}
		err := g.changes.To.Log(context.WithoutCancel(ctx), before, op, result, nil)
		g.Log(errors.Wrap(err, "Cannot add to the change log"), client.ObjectKeyFromObject(before))
	}
}
