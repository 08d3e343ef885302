package persist

import (
	"cmp"
	"context"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/object"
)

// report sets the condition, which the reconciler stores with the rest of status.
func (r resolver) report(ctx context.Context, v visit, failure error) {
	conditions := v.Conditions(failure, time.Now())
	if conditions == nil {
		return
	}
	was, c := v.object.GetCondition(session.ConditionType), conditions[0]
	v.object.SetConditions(conditions...)
	for _, f := range v.Findings {
		if f.Reason == decide.Removing && failure == nil {
			clearMap(object.Root(v.object).At(object.ParseQuoted(f.At).InStatus()))
		}
	}
	// The reconciler has its own event for an error, and a removal needs its time.
	quiet := c.Status != corev1.ConditionFalse || failure != nil || decide.Reason(c.Reason) == decide.Removing
	if quiet || (c.Reason == was.Reason && c.Message == was.Message) {
		return
	}
	if err := r.warn(ctx, v, was, c); client.IgnoreAlreadyExists(err) != nil {
		log.FromContext(ctx).V(1).Info("Cannot record the event of the condition References", "error", err)
	}
}

// clearMap empties a field if it is a map. upjet decodes each observation over
// the last, so status would otherwise keep a key for ever.
func clearMap(field object.Node) {
	if field.Kind() == object.Map {
		field.Elem().Clear()
	}
}

// warn names the event after the change of condition. So a reconcile that fails
// to store the condition, and is repeated, makes no second one.
func (r resolver) warn(ctx context.Context, v visit, was, is xpv2.Condition) error {
	gvk, err := r.client.GroupVersionKindFor(v.object)
	if err != nil {
		return err
	}
	o, since := v.object, ""
	if was.Reason != "" {
		since = was.LastTransitionTime.UTC().Format(time.RFC3339)
	}
	return r.client.Create(ctx, &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: cmp.Or(o.GetNamespace(), metav1.NamespaceDefault),
			Name:      "references." + record.Digest(string(o.GetUID()), o.GetName(), since, string(is.Reason), is.Message),
		},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind,
			Namespace: o.GetNamespace(), Name: o.GetName(), UID: o.GetUID(), ResourceVersion: o.GetResourceVersion(),
		},
		Type: corev1.EventTypeWarning, Reason: string(is.Reason), Message: is.Message, Source: corev1.EventSource{Component: owner.Manager},
		FirstTimestamp: metav1.Now(), LastTimestamp: metav1.Now(), Count: 1,
	})
}
