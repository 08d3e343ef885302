package direct

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/plugin"
)

type replacementError struct {
	forcing []string
}

func (replacementError) Error() string {
	return "the change requires replacing the resource"
}

func (r *route) Forcing(_ context.Context, err error) []string {
	var refused replacementError
	errors.As(err, &refused)
	return r.withoutVersions(refused.forcing)
}

// NeedsReplacement implements connector.Planner.
func (r *route) NeedsReplacement() []string {
	if r.plan == nil {
		return nil
	}
	return r.withoutVersions(r.plan.Forcing)
}

// WasJustReplaced implements connector.Planner.
func (r *route) WasJustReplaced() bool {
	return r.state != nil && r.state.Replaced == r.generation
}

// Replace implements connector.Planner. It deletes nothing unless the plugin has a plan for the creation.
func (r *route) Replace(ctx context.Context, tr resource.Terraformed) (managed.ExternalCreation, error) {
	err := r.with(ctx, func(p *plugin.Process) error {
		_, err := r.makePlan(ctx, p, r.resource.Absent())
		return err
	})
	if err != nil {
		return managed.ExternalCreation{}, errors.Wrap(err, "the object is to be replaced, and could not be created again")
	}
	if err := r.destroy(ctx); err != nil {
		// Not wrapped: however that has ended, no creation has begun.
		return managed.ExternalCreation{}, errors.Errorf("cannot delete the object that is to be replaced: %v", err)
	}

	// Some plugins never find an object to be gone, so the deletion is on record until there is another.
	m := r.memory
	m.State, m.Object, m.Unsaved = m.State.AfterDeletion(r.generation), plugin.Object{}, true
	r.state = nil
	r.saveWritten(ctx)
	return r.Create(ctx, tr)
}
