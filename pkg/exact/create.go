package exact

import (
	"context"
	"maps"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource"
	tferrors "github.com/crossplane/upjet/v2/pkg/terraform/errors"
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/applied"
)

// creatingAnnotation has the time at which a creation began, until its result is stored.
// Crossplane's own annotations cannot serve: they say "succeeded" once Create has returned.
const creatingAnnotation = "typedref.github.io/creating"

// Create implements managed.ExternalClient. The reconciler stores the annotations that it
// sets, and until then has a pending creation of its own on record.
func (c *connection) Create(ctx context.Context, mg xpresource.Managed) (managed.ExternalCreation, error) {
	stored := maps.Clone(mg.GetAnnotations())
	began := time.Now().UTC().Format(time.RFC3339Nano)
	c.memory.Secrets, c.memory.Creation = c.nextSecrets(), began
	c.record.Secrets, c.record.LateInitialized = c.memory.Secrets, c.fromNew
	meta.AddAnnotations(mg, map[string]string{applied.Annotation: c.record.String(), creatingAnnotation: began})

	var created managed.ExternalCreation
	background, err := c.run(ctx, write{
		failed: tferrors.NewAsyncCreateFailed,
		call: func(ctx context.Context, tr resource.Terraformed) (err error) {
			created, err = c.client.Create(ctx, tr)
			c.hideState()
			c.hidePrivate(tr)
			if err != nil {
				c.namePartial(tr)
			}
			return err
		},
		record: func(ctx context.Context, result outcome) annotationPatch {
			if errors.As(result.err, &interruptedError{}) {
				c.memory.Creation = ""
			}
			if !result.unsaved {
				return nil
			}
			err := c.publishDetails(ctx, result.resource, created.ConnectionDetails)
			c.guard.Log(errors.Wrap(err, "Cannot write the connection Secret"), client.ObjectKeyFromObject(result.resource))
			return creationPatch(stored, result)
		},
	})
	if background {
		return managed.ExternalCreation{}, err
	}
	if !errors.As(err, &interruptedError{}) {
		meta.RemoveAnnotations(mg, creatingAnnotation)
	}
	return created, err
}

// creationPatch has all that the reconciler would store, since it may have been stopped before it could.
func creationPatch(stored map[string]string, result outcome) annotationPatch {
	if result.err == nil {
		meta.SetExternalCreateSucceeded(result.resource, time.Now())
	} else {
		meta.SetExternalCreateFailed(result.resource, time.Now())
	}
	patch := annotationPatch{}
	for key, value := range result.resource.GetAnnotations() {
		if old, had := stored[key]; !had || old != value {
			patch[key] = &value
		}
	}
	if !errors.As(result.err, &interruptedError{}) {
		patch[creatingAnnotation] = nil
	}
	return patch
}

// publishDetails does not wait for the next read: some secrets are given only once, and the process may be about to end.
func (c *connection) publishDetails(ctx context.Context, tr resource.Terraformed, details managed.ConnectionDetails) (err error) {
	if len(details) == 0 {
		return nil
	}
	switch owner := tr.(type) {
	case xpresource.LocalConnectionSecretOwner:
		_, err = managed.NewAPILocalSecretPublisher(c.kube, c.kube.Scheme()).PublishConnection(ctx, owner, details)
	case xpresource.ConnectionSecretOwner:
		_, err = managed.NewAPISecretPublisher(c.kube, c.kube.Scheme()).PublishConnection(ctx, owner, details)
	}
	return err
}

// namePartial takes the name of what a creation made before it failed.
func (c *connection) namePartial(tr resource.Terraformed) {
	state, _ := c.route.state() // One that cannot be read names nothing.
	if id, hasID := state["id"]; state == nil || (hasID && (id == nil || id == "")) {
		return
	}
	name, err := c.config.ExternalName.GetExternalNameFn(state)
	if err == nil && name != "" {
		meta.SetExternalName(tr, name)
	}
}

// creationUnknown reports whether a creation has begun that this process has not seen end.
func (c *connection) creationUnknown() bool {
	began := c.resource.GetAnnotations()[creatingAnnotation]
	return began != "" && began != c.memory.Creation
}

// checkCreation keeps an object from being made twice, and from being left behind.
func (c *connection) checkCreation(o managed.ExternalObservation) error {
	if o.ResourceExists || !c.creationUnknown() {
		meta.RemoveAnnotations(c.resource, creatingAnnotation)
		return nil
	}
	return errors.Errorf("the result of the creation that began at %s is unknown, since it was interrupted: look for the object "+
		"at the vendor; if it is there, set the annotation %s to its ID, and if not, remove the annotation %s",
		c.resource.GetAnnotations()[creatingAnnotation], meta.AnnotationKeyExternalName, creatingAnnotation)
}
