package operation

import (
	"context"
	"encoding/json"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource"
	tferrors "github.com/crossplane/upjet/v2/pkg/terraform/errors"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/guard"
)

const (
	// longWrite is as long as upjet gives a write in the background.
	longWrite = time.Hour
	// recordPatience is how long to try to store what a write has done.
	recordPatience = time.Minute
)

// A Write is one call that changes the vendor. It is never cut short because the
// provider stops, and what it did is recorded though the reconciler no longer can.
type Write struct {
	Type changelogs.OperationType
	// Inputs is a checksum of all that it is made of.
	Inputs string
	// Patience, if it is longer than usual, is how long the write may take in the background.
	Patience time.Duration
	// Call works on the resource, which is a copy in the background.
	Call func(context.Context, resource.Terraformed) error
	// Record runs after the reconciler's own writes, and returns the annotations to store.
	Record func(context.Context, Outcome) AnnotationPatch
	// Failed gives an error the type by which upjet chooses a condition's reason.
	Failed func(error) error
}

// An AnnotationPatch has nil for one to remove.
type AnnotationPatch map[string]*string

// An Outcome is a write's.
type Outcome struct {
	// Resource is as the call has left it.
	Resource resource.Terraformed
	Err      error
	// Unsaved is set when the reconciler has not stored the result.
	Unsaved bool
}

// A Runner runs the write of one reconcile.
type Runner struct {
	Kube   client.Client
	Guard  *guard.Guard
	Memory *Memory
	// Background is set for a kind whose writes outlast their reconciles.
	Background bool
	// Hide takes the secrets out of a write's error, which may be nil.
	Hide func(error) error

	// afterwards is what the write has left for the end of the reconcile.
	afterwards func(reconciling context.Context)
	logChange  func(context.Context, xpresource.Managed, error)
}

// Run returns the error of the write, or in the background that of its last try.
func (r *Runner) Run(reconciling context.Context, tr resource.Terraformed, w Write) (background bool, err error) {
	r.logChange = r.Guard.BeginChange(tr, w.Type)
	if r.Background && r.runInBackground(reconciling, tr, w) {
		_, last := r.Memory.State()
		return true, last.Err
	}

	deadline, limited := reconciling.Deadline()
	if r.Background || !limited {
		deadline = time.Now().Add(max(longWrite, w.Patience))
	}
	err = r.call(reconciling, deadline, w, tr)
	after := tr.DeepCopyObject().(resource.Terraformed)
	r.afterwards = func(reconciling context.Context) {
		r.record(reconciling, w, Outcome{Resource: after, Err: err, Unsaved: reconciling.Err() != nil})
	}
	return false, err
}

func (r *Runner) runInBackground(reconciling context.Context, tr resource.Terraformed, w Write) (started bool) {
	after := tr.DeepCopyObject().(resource.Terraformed)
	begin, reconciled := make(chan struct{}), make(chan struct{})
	started = r.Guard.Go(func() {
		<-begin
		err := r.call(reconciling, time.Now().Add(max(longWrite, w.Patience)), w, after)
		<-reconciled
		r.record(reconciling, w, Outcome{Resource: after, Err: err, Unsaved: true})
		if !tferrors.IsApplyFailed(err) && !tferrors.IsDestroyFailed(err) {
			err = w.Failed(err)
		}
		r.Memory.finished = true
		r.Memory.end(w.Inputs, err)
		r.Guard.Wake(client.ObjectKeyFromObject(after))
	})
	if started {
		r.Memory.start(w.Inputs)
		r.afterwards = func(context.Context) { close(reconciled) }
		close(begin)
	}
	return started
}

func (r *Runner) call(reconciling context.Context, deadline time.Time, w Write, tr resource.Terraformed) (err error) {
	ctx, cancel := context.WithDeadline(context.WithoutCancel(reconciling), deadline)
	defer cancel()
	defer func() {
		if p := recover(); p != nil {
			err = Interrupted(errors.Errorf("recovered from panic: %v", p))
		}
		err = r.Hide(err)
	}()

	err = w.Call(ctx, tr)
	if err != nil && ctx.Err() != nil {
		return Interrupted(err)
	}
	return err
}

// record patches only annotations, which conflicts with nothing.
func (r *Runner) record(reconciling context.Context, w Write, result Outcome) {
	defer r.logChange(reconciling, result.Resource, result.Err)

	ctx, cancel := context.WithTimeout(context.WithoutCancel(reconciling), recordPatience)
	defer cancel()
	annotations := w.Record(ctx, result)
	if len(annotations) == 0 {
		return
	}

	// With the UID, it fails on a namesake. Strings always encode.
	patch, _ := json.Marshal(map[string]any{"metadata": map[string]any{"uid": result.Resource.GetUID(), "annotations": annotations}})
	tries := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Steps: 10}
	mayPass := func(err error) bool { return ctx.Err() == nil && !kerrors.IsInvalid(err) && !kerrors.IsConflict(err) }
	err := retry.OnError(tries, mayPass, func() error {
		patched := result.Resource.DeepCopyObject().(client.Object)
		return client.IgnoreNotFound(r.Kube.Patch(ctx, patched, client.RawPatch(types.MergePatchType, patch)))
	})
	r.Guard.Log(errors.Wrap(err, "Cannot record a write to the vendor"), client.ObjectKeyFromObject(result.Resource))
}

// Reconciled is for the end of the reconcile.
func (r *Runner) Reconciled(ctx context.Context) {
	if r.afterwards != nil {
		r.afterwards(ctx)
	}
}

// ReportLast keeps upjet's conditions, and returns an error while a write that failed is to rest.
func (r *Runner) ReportLast(mg xpresource.Managed, inputs string) error {
	if !r.Background {
		return nil
	}
	_, last := r.Memory.State()
	mg.SetConditions(resource.AsyncOperationFinishedCondition())
	if r.Memory.finished {
		mg.SetConditions(resource.LastAsyncOperationCondition(last.Err))
	}
	if last.inputs == inputs && !last.due() {
		return last.Err
	}
	return nil
}

// Settle forgets a failure, since nothing is left to write.
func (r *Runner) Settle(mg xpresource.Managed, inputs string) {
	if r.Background {
		r.Memory.end(inputs, nil)
		mg.SetConditions(resource.LastAsyncOperationCondition(nil))
	}
}

// Interrupted marks the error of a write that may have reached the vendor, and got no answer.
func Interrupted(err error) error {
	return interruptedError{err}
}

// IsInterrupted reports whether an error has that mark.
func IsInterrupted(err error) bool {
	return errors.As(err, &interruptedError{})
}

type interruptedError struct {
	error
}

func (e interruptedError) Unwrap() error { return e.error }
