package direct

import (
	"context"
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
func (r *caller) show(tr resource.Terraformed, attributes map[string]any) (map[string]any, error) {
	status, err := r.job.Config.ApplyTFConversions(attributes, config.FromTerraform)
	if err != nil {
		return nil, errors.Wrap(err, "cannot apply terraform conversions")
	}
	return status, errors.Wrap(tr.SetObservation(status), "cannot set observation")
}

func (r *caller) markAvailable(tr resource.Terraformed) {
	if r.job.Deleting || tr.GetCondition(xpv2.TypeReady).Equal(xpv2.Available()) {
		return
	}
	tr.SetConditions(xpv2.Available())
	kind := tr.GetObjectKind().GroupVersionKind()
	metrics.TTRMeasurements.WithLabelValues(kind.Group, kind.Version, kind.Kind).Observe(time.Since(tr.GetCreationTimestamp().Time).Seconds())
}
