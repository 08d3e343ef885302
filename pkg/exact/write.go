package exact

import (
	"context"
	"encoding/json"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource"
	tferrors "github.com/crossplane/upjet/v2/pkg/terraform/errors"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/applied"
)

const (
	// longWrite is as long as upjet gives a write in the background.
	longWrite = time.Hour
	// recordPatience is how long to try to store what a write has done.
	recordPatience = time.Minute
)

// A write is one call that changes the vendor. It is never cut short because the
// provider stops, and what it did is recorded though the reconciler no longer can.
type write struct {
	// call works on the resource, which is a copy in the background.
	call func(context.Context, resource.Terraformed) error
	// record runs after the reconciler's own writes, and returns the annotations to store.
	record func(context.Context, outcome) annotationPatch
	// failed gives an error the type by which upjet chooses a condition's reason.
	failed func(error) error
}

// An annotationPatch has nil for one to remove.
type annotationPatch map[string]*string

type outcome struct {
	// resource is as the call has left it.
	resource resource.Terraformed
	err      error
	// unsaved is set when the reconciler has not stored the result.
	unsaved bool
}

// run returns the error of the write, or in the background that of its last try.
func (c *connection) run(reconcile context.Context, w write) (background bool, err error) {
	if c.async && c.runInBackground(reconcile, w) {
		_, last := c.memory.State()
		return true, last.Err
	}
	deadline, limited := reconcile.Deadline()
	if c.async || !limited {
		deadline = time.Now().Add(longWrite)
	}
	err = c.call(reconcile, deadline, w, c.resource)
	after := c.resource.DeepCopyObject().(resource.Terraformed)
	c.afterwards = func(reconcile context.Context) {
		c.finish(reconcile, w, outcome{resource: after, err: err, unsaved: reconcile.Err() != nil})
	}
	return false, err
}

func (c *connection) runInBackground(reconcile context.Context, w write) (started bool) {
	after := c.resource.DeepCopyObject().(resource.Terraformed)
	begin, reconciled := make(chan struct{}), make(chan struct{})
	started = c.guard.Go(func() {
		<-begin
		err := c.call(reconcile, time.Now().Add(longWrite), w, after)
		<-reconciled
		c.finish(reconcile, w, outcome{resource: after, err: err, unsaved: true})
		if !tferrors.IsApplyFailed(err) && !tferrors.IsDestroyFailed(err) {
			err = w.failed(err)
		}
		c.memory.Finished = true
		c.memory.End(c.inputs, err)
		c.guard.Wake(client.ObjectKeyFromObject(after))
	})
	if started {
		c.memory.Start(c.inputs)
		c.afterwards = func(context.Context) { close(reconciled) }
		close(begin)
	}
	return started
}

func (c *connection) call(reconcile context.Context, deadline time.Time, w write, tr resource.Terraformed) (err error) {
	ctx, cancel := context.WithDeadline(context.WithoutCancel(reconcile), deadline)
	defer cancel()
	defer func() {
		if p := recover(); p != nil {
			err = interruptedError{errors.Errorf("recovered from panic: %v", p)}
		}
		c.hideState()
		err = c.hidden.Error(err)
	}()

	err = w.call(ctx, tr)
	switch {
	case err != nil && (ctx.Err() != nil || (c.workspace != nil && c.workspace.interrupted)):
		return interruptedError{err}
	case err == nil && c.workspace != nil && !c.workspace.wrote:
		return errors.New("nothing was sent, since the shared plugin is being replaced: the provider tries again")
	}
	return err
}

// An interruptedError is that of a write that may have reached the vendor, and got no answer.
type interruptedError struct {
	error
}

func (e interruptedError) Unwrap() error { return e.error }

// finish patches only annotations, which conflicts with nothing.
func (c *connection) finish(reconcile context.Context, w write, result outcome) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(reconcile), recordPatience)
	defer cancel()
	annotations := w.record(ctx, result)
	if len(annotations) == 0 {
		return
	}

	// With the UID, it fails on a namesake. Strings always encode.
	patch, _ := json.Marshal(map[string]any{"metadata": map[string]any{"uid": result.resource.GetUID(), "annotations": annotations}})
	tries := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Steps: 10}
	mayPass := func(err error) bool { return ctx.Err() == nil && !kerrors.IsInvalid(err) && !kerrors.IsConflict(err) }
	err := retry.OnError(tries, mayPass, func() error {
		patched := result.resource.DeepCopyObject().(client.Object)
		return client.IgnoreNotFound(c.kube.Patch(ctx, patched, client.RawPatch(types.MergePatchType, patch)))
	})
	c.guard.Log(errors.Wrap(err, "Cannot record a write to the vendor"), client.ObjectKeyFromObject(result.resource))
}

// recordPatch stores the record, unless the resource has it already.
func (c *connection) recordPatch(tr resource.Terraformed) annotationPatch {
	if tr.GetAnnotations()[applied.Annotation] == c.record.String() {
		return nil
	}
	return annotationPatch{applied.Annotation: new(c.record.String())}
}

// Disconnect implements managed.ExternalClient. The reconciler calls it last.
func (c *connection) Disconnect(ctx context.Context) error {
	if c.afterwards != nil {
		c.afterwards(ctx)
	}
	return nil
}

// reportLastWrite keeps upjet's conditions, and returns an error while a write that failed is to rest.
func (c *connection) reportLastWrite() error {
	if !c.async {
		return nil
	}
	_, last := c.memory.State()
	c.resource.SetConditions(resource.AsyncOperationFinishedCondition())
	if c.memory.Finished {
		c.resource.SetConditions(resource.LastAsyncOperationCondition(last.Err))
	}
	if last.Inputs == c.inputs && !last.Due() {
		return last.Err
	}
	return nil
}

// Update implements managed.ExternalClient.
func (c *connection) Update(ctx context.Context, _ xpresource.Managed) (managed.ExternalUpdate, error) {
	if err := c.secrets.neededToUpdate; err != nil {
		return managed.ExternalUpdate{}, err
	}
	sent := c.nextSecrets()
	_, err := c.run(ctx, write{
		failed: tferrors.NewAsyncUpdateFailed,
		call: func(ctx context.Context, tr resource.Terraformed) error {
			_, err := c.client.Update(ctx, tr)
			return c.explainReplacement(ctx, err)
		},
		record: func(_ context.Context, result outcome) annotationPatch {
			if result.err != nil {
				return nil
			}
			c.memory.Secrets, c.record.Secrets = sent, sent
			c.memory.Updates = c.memory.Updates.After(c.inputs, c.changing)
			c.guard.Wake(client.ObjectKeyFromObject(result.resource)) // To see whether it had an effect.
			return c.recordPatch(result.resource)
		},
	})
	return managed.ExternalUpdate{}, err
}

// Delete implements managed.ExternalClient.
func (c *connection) Delete(ctx context.Context, _ xpresource.Managed) (managed.ExternalDelete, error) {
	_, err := c.run(ctx, write{
		failed: tferrors.NewAsyncDeleteFailed,
		call: func(ctx context.Context, tr resource.Terraformed) error {
			_, err := c.client.Delete(ctx, tr)
			return err
		},
		record: func(_ context.Context, result outcome) annotationPatch {
			if result.err != nil {
				return nil
			}
			c.memory.Deleted, c.record.Deleted = true, result.resource.GetUID()
			return c.recordPatch(result.resource)
		},
	})
	return managed.ExternalDelete{}, err
}
