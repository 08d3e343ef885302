package direct

import (
	"cmp"
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/plugin"
)

// savePatience is how long to try to store a write's state, however the write has ended.
const savePatience = 30 * time.Second

// Create implements managed.ExternalClient.
func (r *route) Create(ctx context.Context, mg xpresource.Managed) (created managed.ExternalCreation, err error) {
	tr := mg.(resource.Terraformed)
	failure := r.change(ctx, r.resource.Absent())
	if r.state == nil {
		return created, failure
	}
	defer r.saveWritten(ctx)

	attributes, err := r.attributes()
	if err == nil {
		err = r.takeName(tr, attributes)
	}
	if err == nil {
		created.ConnectionDetails, err = resource.GetConnectionDetails(attributes, tr, r.job.Config)
	}
	return created, cmp.Or(failure, err)
}

// Update implements managed.ExternalClient.
func (r *route) Update(ctx context.Context, mg xpresource.Managed) (managed.ExternalUpdate, error) {
	err := r.change(ctx, r.memory.Object)
	r.saveWritten(ctx)
	if err != nil {
		return managed.ExternalUpdate{}, err
	}
	attributes, err := r.attributes()
	if err == nil {
		_, err = r.show(mg.(resource.Terraformed), attributes)
	}
	return managed.ExternalUpdate{}, err
}

func (r *route) change(ctx context.Context, prior plugin.Object) error {
	err := r.apply(ctx, func(p *plugin.Process) (plugin.Plan, error) {
		plan, err := r.makePlan(ctx, p, prior)
		if len(plan.Forcing) > 0 {
			return plan, replacementError{plan.Forcing}
		}
		return plan, err
	})
	if err == nil {
		r.agree()
	}
	return err
}

// apply plans in the process that is to carry the plan out, as Terraform does.
func (r *route) apply(ctx context.Context, makePlan func(*plugin.Process) (plugin.Plan, error)) error {
	var after plugin.Object
	err := r.with(ctx, func(p *plugin.Process) error {
		plan, err := makePlan(p)
		if err != nil || (plan.IsEmpty() && len(r.resend) == 0) {
			return err
		}
		after, err = p.Apply(ctx, plan)
		return err
	})

	if after.Exists() {
		err = cmp.Or(err, r.remember(after))
	}
	if errors.As(err, &plugin.UnansweredError{}) {
		r.memory.Absent = false
		return operation.Interrupted(err)
	}
	return err
}

// saveWritten does not fail the write, which has had its effect. The next read tries again, and reports the error.
func (r *route) saveWritten(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), savePatience)
	defer cancel()
	r.job.Guard.Log(r.save(ctx), r.request.object)
}
