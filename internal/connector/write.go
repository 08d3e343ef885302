package connector

import (
	"context"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource"
	tferrors "github.com/crossplane/upjet/v2/pkg/terraform/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/connector/operation"
)

// Update implements managed.ExternalClient.
func (c *connection) Update(ctx context.Context, _ xpresource.Managed) (managed.ExternalUpdate, error) {
	if err := c.Secrets.NeededToUpdate(); err != nil {
		return managed.ExternalUpdate{}, err
	}
	l, sent, events := c.ledger, c.Secrets.Next(), c.updateEvents()
	_, err := c.writes.Run(ctx, c.Resource, operation.Write{
		Inputs:   c.inputs,
		Patience: c.Patience,
		Type:     changelogs.OperationType_OPERATION_TYPE_UPDATE,
		Failed:   tferrors.NewAsyncUpdateFailed,
		Call: func(ctx context.Context, tr resource.Terraformed) error {
			_, err := c.client.Update(ctx, tr)
			return c.explainReplacement(ctx, err)
		},
		Record: func(_ context.Context, result operation.Outcome) operation.AnnotationPatch {
			if result.Err != nil {
				return nil
			}
			c.noteWritten(result.Resource, sent, events)
			l.memory.Updates = l.memory.Updates.After(c.inputs, c.changing)
			c.writes.Guard.Wake(client.ObjectKeyFromObject(result.Resource)) // To see whether it had an effect.
			return l.patch(result.Resource)
		},
	})
	return managed.ExternalUpdate{}, err
}

// noteWritten is for a creation or an update that has succeeded.
func (c *connection) noteWritten(tr resource.Terraformed, sent applied.Secrets, events []event.Event) {
	c.Memory.Secrets, c.ledger.Secrets, c.Memory.Agreed = sent, sent, c.Digests
	for _, e := range events {
		c.Guard.Event(tr, e)
	}
}

// Delete implements managed.ExternalClient.
func (c *connection) Delete(ctx context.Context, _ xpresource.Managed) (managed.ExternalDelete, error) {
	l := c.ledger
	_, err := c.writes.Run(ctx, c.Resource, operation.Write{
		Inputs:   c.inputs,
		Patience: c.Patience,
		Type:     changelogs.OperationType_OPERATION_TYPE_DELETE,
		Failed:   tferrors.NewAsyncDeleteFailed,
		Call: func(ctx context.Context, tr resource.Terraformed) error {
			_, err := c.client.Delete(ctx, tr)
			return err
		},
		Record: func(_ context.Context, result operation.Outcome) operation.AnnotationPatch {
			switch {
			case result.Err == nil:
				l.memory.Deleted, l.Deleted = true, result.Resource.GetUID()
			case l.inherited:
				return nil // A record would end that.
			default:
				l.DeletionFailed = true
			}
			return l.patch(result.Resource)
		},
	})
	return managed.ExternalDelete{}, err
}

// Disconnect implements managed.ExternalClient. The reconciler calls it last.
func (c *connection) Disconnect(ctx context.Context) error {
	c.writes.Reconciled(ctx)
	return nil
}
