package direct

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/metrics"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/plugin"
)

// Observe implements managed.ExternalClient.
func (r *route) Observe(ctx context.Context, mg xpresource.Managed) (managed.ExternalObservation, error) {
	tr := mg.(resource.Terraformed)
	r.plan = nil
	if err := r.checkEdit(ctx); err != nil {
		return managed.ExternalObservation{}, err
	}
	found, err := r.find(ctx)
	if err != nil {
		return managed.ExternalObservation{}, err
	}
	if !found.Exists() {
		// The memory keeps the state: a vendor can be late to show what it has just made.
		r.state, r.memory.Absent = nil, true
		r.setVersions(r.request.parameters)
		return managed.ExternalObservation{}, r.checkCreation(ctx)
	}
	if err := r.remember(found); err != nil {
		return managed.ExternalObservation{}, err
	}

	r.request.initial = append(r.request.initial, r.setVersions(r.request.parameters)...)
	r.resend = r.unsentWriteOnly()

	o, err := r.report(ctx, tr)
	if err != nil {
		return managed.ExternalObservation{}, err
	}
	// An edit of the object brings another reconcile, which then plans with it.
	edited := o.ResourceLateInitialized || meta.GetExternalName(tr) != r.request.name
	if edited || r.job.Deleting || !r.job.MayWrite() {
		r.memory.Suspect = r.memory.Suspect && (edited || r.job.Deleting)
		return o, nil
	}

	o.ResourceUpToDate, err = r.compare(ctx)
	if err != nil {
		return managed.ExternalObservation{}, err
	}
	resource.SetUpToDateCondition(tr, o.ResourceUpToDate)
	r.memory.Suspect = r.memory.Suspect && !o.ResourceUpToDate
	return o, nil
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
			changing, forcing = r.withoutVersions(plan.Changes()), r.withoutVersions(plan.Forcing)
		}
		return err
	})
	return changing, forcing, err
}

// checkEdit finds the mistakes of a spec before the vendor is asked anything. It passes over one that a read may yet complete.
func (r *route) checkEdit(ctx context.Context) error {
	j := r.job
	wasRead := j.Resource.GetCondition(xpv2.TypeReady).Reason == xpv2.ReasonAvailable && r.state != nil && !r.memory.Unsaved
	if !wasRead || j.Deleting || !j.MayWrite() || j.FillsSpec || j.Secrets.NeededToCreate() != nil || j.Memory.Digested == r.memory.Checked {
		return nil
	}

	r.setVersions(r.request.parameters)
	err := r.with(ctx, func(p *plugin.Process) error {
		_, err := r.validated(ctx, p)
		return err
	})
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
	return r.with(ctx, func(p *plugin.Process) error {
		_, err := r.validated(ctx, p)
		return err
	})
}

// report stores the state, and shows it in the object.
func (r *route) report(ctx context.Context, tr resource.Terraformed) (o managed.ExternalObservation, err error) {
	o = managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}
	attributes, err := r.attributes()
	if err != nil {
		return o, err
	}
	if r.job.MayWrite() {
		err = r.takeName(tr, attributes)
	} else {
		r.nameState(r.request.name)
	}
	if err == nil && !r.job.Deleting {
		err = r.save(ctx)
	}
	if err != nil {
		return o, err
	}
	if _, recorded := applied.Read(tr); recorded && !r.memory.Imported && !r.job.Deleting {
		// The CLI's copy, which is in the Secret now. Until there is a record, it shows that the object is inherited.
		meta.RemoveAnnotations(tr, resource.AnnotationKeyPrivateRawAttribute)
	}

	o.ConnectionDetails, err = resource.GetConnectionDetails(attributes, tr, r.job.Config)
	if err != nil {
		return o, err
	}
	status, err := r.show(tr, attributes)
	if err != nil {
		return o, err
	}
	r.markAvailable(tr)
	if r.job.MayWrite() && r.job.MayLateInitialize() {
		o.ResourceLateInitialized, err = tr.LateInitialize(r.job.LateInitState(status))
	}
	return o, errors.Wrap(err, "cannot late initialize parameters")
}

func (r *route) takeName(tr resource.Terraformed, attributes map[string]any) error {
	// An identity is no name: it may hold a secret.
	if r.job.Unnamed || (r.job.Traits.IDIsArgument && r.job.Traits.NameAttribute == "" && attributes["id"] == nil) {
		r.nameState(r.request.name)
		return nil
	}

	name, err := r.job.Config.ExternalName.GetExternalNameFn(attributes)
	if err != nil {
		r.nameState(r.request.name)
		return errors.Wrap(err, "cannot get external name")
	}
	r.nameState(name)
	meta.SetExternalName(tr, name)
	return nil
}

// show fills status, and returns the attributes in its shape.
func (r *route) show(tr resource.Terraformed, attributes map[string]any) (map[string]any, error) {
	status, err := r.job.Config.ApplyTFConversions(attributes, config.FromTerraform)
	if err != nil {
		return nil, errors.Wrap(err, "cannot apply terraform conversions")
	}
	return status, errors.Wrap(tr.SetObservation(status), "cannot set observation")
}

func (r *route) markAvailable(tr resource.Terraformed) {
	if r.job.Deleting || tr.GetCondition(xpv2.TypeReady).Equal(xpv2.Available()) {
		return
	}
	tr.SetConditions(xpv2.Available())
	kind := tr.GetObjectKind().GroupVersionKind()
	metrics.TTRMeasurements.WithLabelValues(kind.Group, kind.Version, kind.Kind).Observe(time.Since(tr.GetCreationTimestamp().Time).Seconds())
}

// validated returns the configuration, and has the plugin check one that it has not seen.
func (r *route) validated(ctx context.Context, p *plugin.Process) (plugin.Config, error) {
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
