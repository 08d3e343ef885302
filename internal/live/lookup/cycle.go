package lookup

import (
	"context"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/session"
)

// mostVisited bounds the search for a cycle.
const mostVisited = 1000

// Cycle names the objects on a way from some of the field's targets back to its own object, or returns nil.
func (l *Field) Cycle(targets []decide.Target) []string {
	type step struct {
		link session.Link
		way  []string
	}
	var todo []step
	for _, t := range targets {
		if t.Name != "" && !l.From.isConfigMap() {
			todo = append(todo, step{link: session.Link{Kind: l.From.gvk, Namespace: l.key(t).Namespace, Name: t.Name}})
		}
	}

	visited := map[string]bool{}
	for ; len(todo) > 0 && len(visited) < mostVisited; todo = todo[1:] {
		next := todo[0]
		src := Kind(next.link.Kind.Group, next.link.Kind.Version, next.link.Kind.Kind)
		for _, target := range l.ledTo(src, next.link) {
			way, key := append(slices.Clip(next.way), src.describe(client.ObjectKeyFromObject(target), "")), client.ObjectKeyFromObject(target)
			if key == client.ObjectKeyFromObject(l.Object) && sameType(target, l.Object) {
				return way
			}
			id := src.gvk.String() + key.String()
			if visited[id] || !session.Refers(target) {
				continue
			}
			visited[id] = true

			links, _ := session.Survey(l.Context, SchemeOf(l.Reader), target) // Its own reconcile reports an error.
			for _, link := range links {
				// A selector that has chosen names its choice too.
				if link.Name != "" || !isReady(target) {
					todo = append(todo, step{link, way})
				}
			}
		}
	}
	return nil
}

// ledTo returns nothing of what cannot be read, nor of ConfigMaps.
func (l *Field) ledTo(src *Source, link session.Link) []resource.Managed {
	target, err := newTarget[resource.Managed](l.Reader, src.gvk, nil)
	if err != nil {
		return nil
	}
	reader := Field{Visit: l.Visit, target: target}
	if link.Name != "" {
		key := client.ObjectKey{Namespace: link.Namespace, Name: link.Name}
		if reader.read(decide.Checking, func(ctx context.Context) error { return l.Reader.Get(ctx, key, target, src.getOptions...) }) != nil {
			return nil
		}
		return []resource.Managed{target}
	}

	list, err := newTarget[resource.ManagedList](l.Reader, src.listGVK, nil)
	if err == nil {
		err = reader.read(decide.Checking, func(ctx context.Context) error {
			return l.Reader.List(ctx, list, client.InNamespace(link.Namespace), client.MatchingLabels(link.Selection.Labels))
		})
	}
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(list.GetItems(), func(match resource.Managed) bool { return !link.Leads(match) })
}

func sameType(a, b resource.Managed) bool {
	return reflect.TypeOf(a) == reflect.TypeOf(b) || (a.GetUID() != "" && a.GetUID() == b.GetUID())
}
