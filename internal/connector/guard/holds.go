package guard

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/typedref/typedref/internal/live/access"
)

const (
	configKind = "ProviderConfig"
	// Leftovers are looked for within this time, which spreads the controllers' requests.
	leftoverSpread = time.Minute
)

// holds keeps a namespace's ProviderConfigs and credentials while the namespace is
// being deleted and still has objects of one kind. Kubernetes deletes all of it at
// once, so the finalizer must be there before. It holds up no other deletion.
type holds struct {
	mgr       manager.Manager
	kind      schema.GroupVersionKind
	finalizer string
	watches   *watches
	// namespaces are those whose holds are to be reviewed.
	namespaces workqueue.TypedRateLimitingInterface[string]
}

func newHolds(mgr manager.Manager, kind schema.GroupVersionKind, w *watches) *holds {
	// A name has at most 63 characters after its slash.
	sum := sha256.Sum256([]byte(kind.GroupKind().String()))
	return &holds{
		mgr: mgr, kind: kind, watches: w,
		finalizer:  fmt.Sprintf("typedref.github.io/used-by-%.40s-%x", strings.ToLower(kind.Kind), sum[:4]),
		namespaces: workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[string]()),
	}
}

// Hold keeps a Secret or a ProviderConfig for an object of the same namespace.
// If that fails the object still works, and its next reconcile tries again.
func (g *Guard) Hold(ctx context.Context, user, needed client.Object) {
	if g == nil || user.GetNamespace() == "" || user.GetNamespace() != needed.GetNamespace() {
		return
	}
	err := g.holds.add(ctx, needed)
	if !kerrors.IsConflict(err) {
		g.Log(errors.Wrapf(err, "Cannot keep %s from being deleted with its namespace", needed.GetName()), client.ObjectKeyFromObject(user))
	}
}

func (h *holds) add(ctx context.Context, o client.Object) error {
	if meta.WasDeleted(o) || meta.FinalizerExists(o, h.finalizer) {
		return nil
	}
	kind, err := h.mgr.GetClient().GroupVersionKindFor(o)
	if err != nil || (kind != secretKind() && kind.Kind != configKind) {
		return err
	}
	if !h.watches.start(ctx, kind) {
		return nil // Nothing would let go of it.
	}
	return h.setFinalizers(ctx, kind, o, append(slices.Clone(o.GetFinalizers()), h.finalizer))
}

func (h *holds) setFinalizers(ctx context.Context, kind schema.GroupVersionKind, o client.Object, finalizers []string) error {
	before := metadataOf(kind)
	before.ObjectMeta = metav1.ObjectMeta{
		Namespace: o.GetNamespace(), Name: o.GetName(), ResourceVersion: o.GetResourceVersion(), Finalizers: o.GetFinalizers(),
	}
	after := before.DeepCopy()
	after.Finalizers = finalizers
	patch := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
	return client.IgnoreNotFound(h.mgr.GetClient().Patch(ctx, after, patch))
}

func (h *holds) changed(o client.Object) {
	if meta.FinalizerExists(o, h.finalizer) {
		h.review(o.GetNamespace())
	}
}

func (h *holds) review(namespace string) {
	if namespace != "" {
		h.namespaces.Add(namespace)
	}
}

// run reviews namespaces until the context ends.
func (h *holds) run(ctx context.Context) {
	context.AfterFunc(ctx, h.namespaces.ShutDown)
	leftovers := time.AfterFunc(rand.N(leftoverSpread), func() { h.findLeftovers(ctx) })
	defer leftovers.Stop()
	for {
		namespace, stopped := h.namespaces.Get()
		if stopped {
			return
		}
		if h.release(ctx, namespace) == nil {
			h.namespaces.Forget(namespace)
		} else {
			h.namespaces.AddRateLimited(namespace)
		}
		h.namespaces.Done(namespace)
	}
}

// findLeftovers starts the watches, which no object will if the last went while the provider was down.
func (h *holds) findLeftovers(ctx context.Context) {
	mapping, err := h.mgr.GetRESTMapper().RESTMapping(h.kind.GroupKind(), h.kind.Version)
	if err != nil || mapping.Scope.Name() != kmeta.RESTScopeNameNamespace {
		return
	}
	h.watches.start(ctx, secretKind())
	for _, version := range h.mgr.GetScheme().PrioritizedVersionsAllGroups() {
		config := version.WithKind(configKind)
		if strings.HasSuffix("."+h.kind.Group, "."+version.Group) && h.mgr.GetScheme().Recognizes(config) {
			h.watches.start(ctx, config)
		}
	}
}

// release lets go of whatever in a namespace need not be kept.
func (h *holds) release(ctx context.Context, namespace string) error {
	held, err := h.held(ctx, namespace)
	if err != nil || len(held) == 0 {
		return err
	}
	used, err := h.hasObjects(ctx, namespace)
	if err != nil {
		return err
	}
	for _, o := range held {
		keep := used
		if used && meta.WasDeleted(o) {
			keep, err = access.IsTerminating(ctx, h.mgr.GetClient(), namespace)
		}
		if err == nil && !keep {
			others := slices.DeleteFunc(slices.Clone(o.Finalizers), func(f string) bool { return f == h.finalizer })
			err = h.setFinalizers(ctx, o.GroupVersionKind(), o, others)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *holds) held(ctx context.Context, namespace string) (held []*metav1.PartialObjectMetadata, err error) {
	for key := range h.watches.informers.Range {
		kind := key.(schema.GroupVersionKind)
		list := &metav1.PartialObjectMetadataList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := h.watches.cache.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return nil, err
		}
		for _, o := range list.Items {
			if meta.FinalizerExists(&o, h.finalizer) {
				o.SetGroupVersionKind(kind)
				held = append(held, &o)
			}
		}
	}
	return held, nil
}

func (h *holds) hasObjects(ctx context.Context, namespace string) (bool, error) {
	made, err := h.mgr.GetScheme().New(h.kind.GroupVersion().WithKind(h.kind.Kind + "List"))
	list, ok := made.(client.ObjectList)
	if !ok {
		return false, errors.Wrapf(err, "cannot list the kind %s", h.kind.Kind)
	}
	err = h.watches.cache.List(ctx, list, client.InNamespace(namespace), client.Limit(1))
	return kmeta.LenList(list) > 0, err
}
