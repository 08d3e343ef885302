package connector

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/object"
)

// A NoResultError is the plugin's answer to a data source's arguments, as opposed to a failure to ask it.
type NoResultError struct {
	Cause error
}

func (e NoResultError) Error() string { return e.Cause.Error() }

func (e NoResultError) Unwrap() error { return e.Cause }

// A lookup is the job of a data source, as the reconciler sees it. It is always up to date, so it is asked for no write.
type lookup struct {
	managed.NopClient

	*Job
	read func(context.Context) (managed.ExternalObservation, error)
}

func (k *Connector) connectLookup(ctx context.Context, tr resource.Terraformed) (managed.ExternalClient, error) {
	if meta.WasDeleted(tr) {
		return absent(), nil
	}

	job := newJob(ctx, k, tr, k.Memories.Of(tr.GetUID()))
	job.policies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
	job.Secrets.MayWrite = true // Each read sends every argument, as a creation does.

	c := newConnection(k, job)
	if err := c.connect(ctx); err != nil {
		return nil, job.hidden.Error(err)
	}
	return &lookup{Job: job, read: c.read}, job.Secrets.NeededToCreate()
}

// Observe implements managed.ExternalClient.
func (l *lookup) Observe(ctx context.Context, mg xpresource.Managed) (managed.ExternalObservation, error) {
	annotations, finalizers := maps.Clone(mg.GetAnnotations()), slices.Clone(mg.GetFinalizers())
	o, err := l.read(ctx)
	switch {
	case err == nil:
		l.warnOfWithheldKeys()
		// The reconciler would add it with an update, which drops the status that has just been filled.
		meta.AddFinalizer(mg, managed.FinalizerName)
	case errors.As(err, &NoResultError{}):
		l.forgetResults(l.hidden.Text(err.Error()))
	}
	return o, l.hidden.Error(cmp.Or(l.ledger.saveMetadata(ctx, annotations, finalizers), err))
}

// forgetResults keeps whatever reads the object from taking the last answer for this one.
func (l *lookup) forgetResults(why string) {
	object.Root(l.Resource).AtProvider().Value().SetZero()
	meta.RemoveAnnotations(l.Resource, meta.AnnotationKeyExternalName)
	l.Resource.SetConditions(xpv2.Unavailable().WithMessage(why))
}
