package direct

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/plugin"
)

// checkEdit finds the mistakes of a spec before the vendor is asked anything. It passes over one that a read may yet complete.
func (r *route) checkEdit(ctx context.Context) error {
	j := r.job
	wasRead := j.Resource.GetCondition(xpv2.TypeReady).Reason == xpv2.ReasonAvailable && r.state != nil && !r.memory.Unsaved
	isComplete := !j.FillsSpec && j.Secrets.NeededToCreate() == nil
	if !wasRead || !isComplete || j.Deleting || !j.MayWrite() || j.Memory.Digested == r.memory.Checked {
		return nil
	}

	r.setVersions(r.request.parameters)
	err := r.validate(ctx)
	if err == nil {
		r.memory.Checked = j.Memory.Digested
	}
	return err
}

// checkCreation finds the mistakes of a spec before a creation is recorded as begun.
func (r *route) checkCreation(ctx context.Context) error {
	hasSecrets := r.job.Secrets.NeededToCreate() == nil // The connector says which is missing.
	if r.job.Deleting || !r.job.Allows(xpv2.ManagementActionCreate) || !hasSecrets {
		return nil
	}
	return r.validate(ctx)
}

func (r *route) validate(ctx context.Context) error {
	return r.with(ctx, func(p *plugin.Process) error {
		_, err := r.validated(ctx, p)
		return err
	})
}

// validated returns the configuration, and has the plugin check one that it has not seen.
func (r *caller) validated(ctx context.Context, p *plugin.Process) (plugin.Config, error) {
	encoded, err := json.Marshal(r.request.parameters)
	if err != nil {
		return plugin.Config{}, errors.Wrap(err, "cannot encode the parameters")
	}
	m, sum := r.memory, sha256.Sum256(encoded)
	if m.ConfigSum == sum {
		return m.Config, nil
	}

	config, err := p.Validate(ctx, r.resource, r.request.parameters)
	if err == nil {
		m.Config, m.ConfigSum = config, sum
	}
	return config, r.respelt(err)
}

func (r *route) makePlan(ctx context.Context, p *plugin.Process, prior plugin.Object) (plugin.Plan, error) {
	config, err := r.validated(ctx, p)
	if err != nil {
		return plugin.Plan{}, err
	}
	return p.Plan(ctx, r.resource, prior, config, r.request.initial)
}

// compare plans, and keeps what that shows of the object's past.
func (r *route) compare(ctx context.Context) (upToDate bool, err error) {
	var plan plugin.Plan
	err = r.with(ctx, func(p *plugin.Process) error {
		plan, err = r.makePlan(ctx, p, r.memory.Object)
		return err
	})
	if err != nil {
		return false, err
	}

	r.plan, upToDate = &plan, plan.IsEmpty() && len(r.resend) == 0
	if upToDate {
		r.agree()
	}
	if r.state.Replaced != 0 && len(plan.Forcing) == 0 {
		r.state.Replaced, r.memory.Unsaved = 0, true
	}
	if r.memory.Unsaved {
		err = r.save(ctx)
	}
	return upToDate, err
}

// Preview implements connector.Planner.
func (r *route) Preview(ctx context.Context, configuration map[string]any) (changing, forcing []string, err error) {
	err = r.with(ctx, func(p *plugin.Process) error {
		config, err := p.Validate(ctx, r.resource, configuration)
		if err != nil {
			return r.respelt(err)
		}
		plan, err := p.Plan(ctx, r.resource, r.memory.Object, config, r.request.initial)
		if err == nil {
			r.previewed, changing, forcing = &plan, r.withoutVersions(plan.Changes()), r.withoutVersions(plan.Forcing)
		}
		return err
	})
	return changing, forcing, err
}

// PlannedState implements connector.Planner.
func (r *route) PlannedState() map[string]any {
	plan := cmp.Or(r.plan, r.previewed)
	if plan == nil {
		return nil
	}
	text, _ := plan.Attributes() // Without them, a message only names more.
	attributes, _ := number.Decode[map[string]any](text)
	return attributes
}
