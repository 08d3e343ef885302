package watch

import (
	"reflect"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	ujresource "github.com/crossplane/upjet/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
)

// Two changes of an object itself matter that upjet's event filter drops.

const (
	maxCreatingWakes = 16
	maxRemovingWakes = 2
	wakeMemory       = 10 * time.Minute
)

// A wakeKey is one cause of an object's wake-ups. Each round has its own count.
type wakeKey struct {
	object types.UID
	cause  string
	round  int64
}

// mayWake keeps a status that differs each time from being its own cause.
func (t *targets) mayWake(key wakeKey, limit int, memory time.Duration) bool {
	found, _ := t.wakes.Get(key)
	wakes, _ := found.(int)
	if wakes < limit {
		t.wakes.Set(key, wakes+1, memory)
	}
	return wakes < limit
}

// wakeWhileCreating spares each link of a chain some seconds. Creation is several
// quick writes, so a reconcile often starts from an object that is about to be
// replaced in the cache. It then ends in a conflict, and would back off.
func (t *targets) wakeWhileCreating(before, after resource.Managed) {
	if before == nil || before.GetResourceVersion() == after.GetResourceVersion() || meta.WasDeleted(after) {
		return
	}
	if ready := after.GetCondition(xpv2.TypeReady).Reason; (ready != "" && ready != xpv2.ReasonCreating) || failed(after) {
		return
	}
	if t.mayWake(wakeKey{object: after.GetUID(), cause: "creating"}, maxCreatingWakes, wakeMemory) {
		t.queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(after)})
	}
}

// failed is set for an object that must be left to its back-off.
func failed(mg resource.Managed) bool {
	return mg.GetCondition(xpv2.TypeSynced).Status == corev1.ConditionFalse || !meta.GetExternalCreateFailed(mg).IsZero() ||
		mg.GetCondition(ujresource.TypeLastAsyncOperation).Status == corev1.ConditionFalse
}

// wakeWhileRemoving brings the condition up to date with the vendor, whose
// values reach status only after the references have been looked at.
func (t *targets) wakeWhileRemoving(before, after resource.Managed) {
	condition := after.GetCondition(session.ConditionType)
	reason := decide.Reason(condition.Reason)
	if reason != decide.Removing && reason != session.ReasonNotRemoved {
		return
	}
	request := reconcile.Request{NamespacedName: client.ObjectKeyFromObject(after)}
	if before != nil && !reflect.DeepEqual(observation(before), observation(after)) &&
		t.mayWake(wakeKey{after.GetUID(), string(reason), after.GetGeneration()}, maxRemovingWakes, session.RemovalTime) {
		t.queue.Add(request)
	}
	since := condition.LastTransitionTime
	if reason == decide.Removing && t.mayWake(wakeKey{after.GetUID(), "deadline", since.Unix()}, 1, wakeMemory) {
		// Not AddAfter: the queue has one entry for an object, and any earlier wake-up would use it.
		time.AfterFunc(time.Until(since.Add(session.RemovalTime))+time.Second, func() { t.queue.Add(request) })
	}
}

// wakeAtDeadlines is for the targets that have stopped matching.
func (t *targets) wakeAtDeadlines(mg resource.Managed) {
	key := client.ObjectKeyFromObject(mg)
	for _, deadline := range record.Read(mg).Deadlines() {
		if t.mayWake(wakeKey{mg.GetUID(), "astray", deadline.Unix()}, 1, wakeMemory) {
			time.AfterFunc(time.Until(deadline)+time.Second, func() { t.wake(key) })
		}
	}
}

func observation(mg resource.Managed) map[string]any {
	var attributes map[string]any
	o, ok := mg.(interface {
		GetObservation() (map[string]any, error)
	})
	if ok {
		attributes, _ = o.GetObservation() // One that fails looks unchanged.
	}
	return attributes
}
