package watch

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/text/spell"
)

const (
	orderAnnotation = "typedref.github.io/order-deletion"
	// waitMemory is far longer than a back-off.
	waitMemory = time.Hour
)

// A DeletionOrder keeps the objects of one kind from being deleted at the vendor while others refer to them.
type DeletionOrder struct {
	kind      schema.GroupKind
	referrers *referrers
	// waiting has the UIDs of the objects that have been held.
	waiting *cache.Expiring
}

// NewDeletionOrder returns the order for the controller of a kind.
func NewDeletionOrder(mgr manager.Manager, kind schema.GroupVersionKind) *DeletionOrder {
	return &DeletionOrder{kind: kind.GroupKind(), referrers: newReferrers(mgr, kind), waiting: cache.NewExpiring()}
}

// Start takes the controller's queue.
func (d *DeletionOrder) Start(ctx context.Context, q queue) {
	d.referrers.start(ctx, q)
}

// String is for the controller's log.
func (d *DeletionOrder) String() string {
	return "referrers of " + d.kind.Kind
}

// A node is an object in the graph of references.
type node struct {
	kind schema.GroupKind
	types.NamespacedName
}

func (n node) String() string {
	return n.kind.Kind + " " + strconv.Quote(strings.TrimPrefix(n.NamespacedName.String(), "/"))
}

// Check fails for an object that is being deleted and is still referred to. Deleting a look-up takes nothing from those.
func (d *DeletionOrder) Check(ctx context.Context, mg resource.Managed) error {
	if !meta.WasDeleted(mg) || session.IsLookup(mg) {
		return nil
	}
	if err := d.whyHeld(ctx, mg); err != nil {
		d.waiting.Set(mg.GetUID(), true, waitMemory)
		return err
	}

	// The back-off of a wait must not slow the deletion that follows it.
	_, waited := d.waiting.Get(mg.GetUID())
	if q := d.referrers.controllerQueue(); waited && q != nil {
		d.waiting.Delete(mg.GetUID())
		q.Forget(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(mg)})
	}
	return nil
}

func (d *DeletionOrder) whyHeld(ctx context.Context, mg resource.Managed) error {
	text, annotated := mg.GetAnnotations()[orderAnnotation]
	ordered, invalid := strconv.ParseBool(text)
	if invalid == nil && !ordered {
		return nil
	}
	override := fmt.Sprintf(`to delete it anyway, set the annotation %s to "false" on this object`, orderAnnotation)
	if annotated && invalid != nil {
		override += ", where it is now " + decide.Quote(text)
	}

	target := node{d.kind, client.ObjectKeyFromObject(mg)}
	holders, err := holdersOf(target, func(n node) ([]referrer, error) { return d.referrers.of(ctx, n) })
	if err != nil {
		return errors.Errorf("deletion waits until it is known what refers to this object (%v): %s", err, override)
	}
	if len(holders) == 0 {
		return nil
	}

	names := make([]string, len(holders))
	for i, h := range holders {
		names[i] = h.String()
	}
	slices.Sort(names)
	return errors.Errorf("deletion waits for what refers to this object: %s: delete them, or remove their references and the values; %s",
		strings.Join(spell.Few(names), ", "), override)
}

// holdersOf returns the objects that refer to target, unless waiting for them
// would never end. That is so when everything that leads to the target is being
// deleted, and waits for the target in turn.
func holdersOf(target node, referrersOf func(node) ([]referrer, error)) (holders []referrer, err error) {
	holders, err = referrersOf(target)
	if err != nil {
		return nil, err
	}
	holders = slices.DeleteFunc(holders, func(r referrer) bool { return r.node == target })
	refersTo, behind := map[node][]node{}, map[node]bool{target: true}
	for todo := []node{target}; len(todo) > 0; todo = todo[1:] {
		found, err := referrersOf(todo[0])
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return holders, nil // It waits for nothing, so it will go first.
		}
		for _, r := range found {
			if !r.deleting {
				return holders, nil
			}
			refersTo[r.node] = append(refersTo[r.node], todo[0])
			if !behind[r.node] {
				behind[r.node], todo = true, append(todo, r.node)
			}
		}
	}
	for todo := []node{target}; len(todo) > 0; todo = todo[1:] {
		if behind[todo[0]] {
			delete(behind, todo[0])
			todo = append(todo, refersTo[todo[0]]...)
		}
	}
	if len(behind) > 0 {
		return holders, nil // Another cycle leads here, and goes first.
	}
	return nil, nil
}
