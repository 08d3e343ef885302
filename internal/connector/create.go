package connector

import (
	"context"
	"maps"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource"
	tferrors "github.com/crossplane/upjet/v2/pkg/terraform/errors"
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/connector/operation"
)

// Create implements managed.ExternalClient.
func (c *connection) Create(ctx context.Context, mg xpresource.Managed) (managed.ExternalCreation, error) {
	l, stored := c.ledger, maps.Clone(mg.GetAnnotations())
	create := func(ctx context.Context, tr resource.Terraformed) (managed.ExternalCreation, error) {
		return c.client.Create(ctx, tr)
	}
	sent, events := c.Secrets.Next(), []event.Event(nil)
	if len(c.replacing) > 0 {
		// The secrets count as sent only at the end: the old object may stay, with the old ones.
		create, events = c.route.(Planner).Replace, append(events, c.replacedEvent())
	} else {
		c.warnOfFailedImport()
		l.memory.Secrets, l.Secrets = sent, sent
	}
	l.LateInitialized = c.lateInit.Once
	l.beginCreation()

	var created managed.ExternalCreation
	background, err := c.writes.Run(ctx, c.Resource, operation.Write{
		Inputs:   c.inputs,
		Patience: c.Patience,
		Type:     changelogs.OperationType_OPERATION_TYPE_CREATE,
		Failed:   tferrors.NewAsyncCreateFailed,
		Call: func(ctx context.Context, tr resource.Terraformed) (err error) {
			created, err = create(ctx, tr)
			c.hideState()
			c.private.hide(tr)
			if err != nil {
				c.namePartial(tr)
			}
			return err
		},
		Record: func(ctx context.Context, result operation.Outcome) operation.AnnotationPatch {
			if operation.IsInterrupted(result.Err) {
				l.memory.Creation = ""
			}
			if result.Err == nil {
				c.noteWritten(result.Resource, sent, events)
				meta.AddAnnotations(result.Resource, map[string]string{applied.Annotation: l.String()})
			}
			if !result.Unsaved {
				return nil
			}
			err := publishDetails(ctx, l.kube, result.Resource, created.ConnectionDetails)
			c.writes.Guard.Log(errors.Wrap(err, "Cannot write the connection Secret"), client.ObjectKeyFromObject(result.Resource))
			return creationPatch(stored, result)
		},
	})
	if background {
		return managed.ExternalCreation{}, err
	}
	if !operation.IsInterrupted(err) {
		meta.RemoveAnnotations(mg, creatingAnnotation)
	}
	return created, err
}

// creationPatch has all that the reconciler would store, since it may have been stopped before it could.
func creationPatch(stored map[string]string, result operation.Outcome) operation.AnnotationPatch {
	if result.Err == nil {
		meta.SetExternalCreateSucceeded(result.Resource, time.Now())
	} else {
		meta.SetExternalCreateFailed(result.Resource, time.Now())
	}
	patch := operation.AnnotationPatch{}
	for key, value := range result.Resource.GetAnnotations() {
		if old, had := stored[key]; !had || old != value {
			patch[key] = &value
		}
	}
	if !operation.IsInterrupted(result.Err) {
		patch[creatingAnnotation] = nil
	}
	return patch
}

// publishDetails does not wait for the next read: some secrets are given only once, and the process may be about to end.
func publishDetails(ctx context.Context, kube client.Client, tr resource.Terraformed, details managed.ConnectionDetails) (err error) {
	if len(details) == 0 {
		return nil
	}
	switch holder := tr.(type) {
	case xpresource.LocalConnectionSecretOwner:
		_, err = managed.NewAPILocalSecretPublisher(kube, kube.Scheme()).PublishConnection(ctx, holder, details)
	case xpresource.ConnectionSecretOwner:
		_, err = managed.NewAPISecretPublisher(kube, kube.Scheme()).PublishConnection(ctx, holder, details)
	}
	return err
}

// namePartial takes the name of what a creation made before it failed.
func (c *connection) namePartial(tr resource.Terraformed) {
	state, _ := c.route.State() // One that cannot be read names nothing.
	if id, hasID := state["id"]; state == nil || (hasID && (id == nil || id == "")) {
		return
	}
	name, err := c.Config.ExternalName.GetExternalNameFn(state)
	if err == nil && name != "" {
		meta.SetExternalName(tr, name)
	}
}
