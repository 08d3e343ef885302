package watch

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
)

// An index finds the objects of one kind that have links to a target.
type index struct {
	mu    sync.RWMutex
	links map[types.NamespacedName][]session.Link
	// by has the objects with a link to a name, or with a selector under "".
	by map[targetName]map[types.NamespacedName]struct{}
}

// A targetName has no namespace, since a link's may not be its target's.
type targetName struct {
	kind schema.GroupKind
	name string
}

func newIndex() *index {
	return &index{links: map[types.NamespacedName][]session.Link{}, by: map[targetName]map[types.NamespacedName]struct{}{}}
}

// set replaces an object's links, and returns those that it had.
func (x *index) set(from types.NamespacedName, links []session.Link) []session.Link {
	x.mu.Lock()
	defer x.mu.Unlock()
	had := x.links[from]
	for _, l := range had {
		to := targetName{l.Kind.GroupKind(), l.Name}
		delete(x.by[to], from)
		if len(x.by[to]) == 0 {
			delete(x.by, to)
		}
	}
	delete(x.links, from)
	if len(links) > 0 {
		x.links[from] = append([]session.Link(nil), links...) // With no spare capacity.
	}
	for _, l := range links {
		to := targetName{l.Kind.GroupKind(), l.Name}
		if x.by[to] == nil {
			x.by[to] = map[types.NamespacedName]struct{}{}
		}
		x.by[to][from] = struct{}{}
	}
	return had
}

func (x *index) has(to targetName) bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return len(x.by[to]) > 0
}

// each visits the links to a name.
func (x *index) each(to targetName, visit func(from types.NamespacedName, l *session.Link)) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	for from := range x.by[to] {
		for i := range x.links[from] {
			if l := &x.links[from][i]; l.Name == to.name && l.Kind.GroupKind() == to.kind {
				visit(from, l)
			}
		}
	}
}

// survey returns an object's links after a change. ok is false when they are
// the same, as after most changes of status.
func survey(
	ctx context.Context, mgr manager.Manager, before, after resource.Managed,
) (from types.NamespacedName, links []session.Link, ok bool) {
	if after == nil {
		return client.ObjectKeyFromObject(before), nil, true
	}
	if !session.Refers(before) && !session.Refers(after) {
		return from, nil, false
	}
	same := before != nil && before.GetUID() == after.GetUID()
	if same && before.GetGeneration() == after.GetGeneration() && maps.Equal(before.GetAnnotations(), after.GetAnnotations()) &&
		reflect.DeepEqual(before.GetOwnerReferences(), after.GetOwnerReferences()) && !letsGo(before, after) {
		return from, nil, false
	}
	if same && before.GetGeneration() != after.GetGeneration() && after.GetAnnotations()[record.Annotation] == "" {
		// A replace may have taken the record, which the resolver is about to put back.
		after = after.DeepCopyObject().(resource.Managed)
		meta.AddAnnotations(after, map[string]string{record.Annotation: before.GetAnnotations()[record.Annotation]})
	}

	from = client.ObjectKeyFromObject(after)
	links, err := session.Survey(ctx, mgr.GetScheme(), after)
	if err != nil {
		const consequence = "Cannot tell what an object refers to, so no target wakes it, and it holds none from deletion"
		mgr.GetLogger().Error(err, consequence, "type", fmt.Sprintf("%T", after), "object", from)
	}
	return from, links, true
}

// letsGo reports whether the vendor may have dropped a value that the spec lost earlier.
func letsGo(before, after resource.Managed) bool {
	r := record.Read(after)
	mayHold := len(r.Left) > 0 || (r.State == record.Lost && session.HasCondition(after))
	return mayHold && !reflect.DeepEqual(observation(before), observation(after))
}
