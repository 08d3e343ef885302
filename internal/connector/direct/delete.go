package direct

import (
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/plugin"
)

// Delete implements managed.ExternalClient. It goes by the state, so no mistake in a spec can hold it up.
func (r *route) Delete(ctx context.Context, _ xpresource.Managed) (managed.ExternalDelete, error) {
	var notApplied error
	if r.job.DeletionFailed() {
		notApplied = r.applyEdits(ctx)
	}

	err := r.destroy(ctx)
	switch {
	case err == nil:
		r.state, *r.memory = nil, stored.Memory{Loaded: true, Absent: true}
		r.job.Guard.Log(r.secret.Remove(ctx), r.request.object)
	case notApplied != nil:
		err = errors.Wrapf(err, "the edit of the spec could not be applied first (%v)", notApplied)
	}
	return managed.ExternalDelete{}, err
}

func (r *route) destroy(ctx context.Context) error {
	return r.apply(ctx, func(p *plugin.Process) (plugin.Plan, error) { return p.PlanDeletion(ctx, r.resource, r.memory.Object) })
}

// applyEdits lets an argument such as force_destroy reach the state. It undoes no drift:
// someone may have lifted a protection at the vendor, to let the deletion through.
func (r *route) applyEdits(ctx context.Context) error {
	edits := r.job.Edits()
	switch {
	case len(edits) == 0:
		return nil
	case r.job.Refusal.Happened():
		return r.job.Refusal.Cause()
	case !r.job.Allows(xpv2.ManagementActionUpdate):
		return errors.New("that needs Update in managementPolicies")
	}

	for name, f := range r.resource.Block.Fields {
		isArgument := f.Optional || !f.Computed
		if isArgument && name != "id" && !slices.Contains(edits, name) {
			r.request.initial = append(r.request.initial, object.Path{object.Field(name)})
		}
	}
	err := r.change(ctx, r.memory.Object)
	if err == nil {
		r.job.Memory.Agreed = r.job.Digests
	}
	r.saveWritten(ctx)
	return err
}
