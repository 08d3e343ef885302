package lookup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/session"
)

func (l *Field) selects(target client.Object) bool {
	link := session.Link{Namespace: l.key(decide.Target{Namespace: l.Selector.Namespace}).Namespace, Selection: l.selection()}
	return link.Leads(target)
}

func (l *Field) selection() session.Selection {
	s := session.Selection{Labels: l.Selector.Labels}
	if l.Selector.SameController {
		s.Controller = new(types.UID)
		if c := metav1.GetControllerOfNoCopy(l.Object); c != nil {
			*s.Controller = c.UID
		}
	}
	return s
}

func (l *Field) selectsAt() decide.Target {
	return decide.Target{Kind: l.Selector.Kind, Namespace: l.Selector.Namespace, Key: l.Selector.Key}
}

// Select implements decide.Lookup.
func (l *Field) Select(prefer decide.Preference, u decide.Urgency) []decide.Found {
	at := l.selectsAt()
	if l.Session.Purpose.IsBlind() {
		l.noteRead(at, u)
		return []decide.Found{{Result: decide.Unreadable, Err: session.ErrNotRead}}
	}
	src, err := l.prepare(at)
	switch {
	case err != nil:
		return []decide.Found{{Result: decide.Unfit, Err: err}}
	case src.isConfigMap():
		// The choice names no namespace but the selector's, so that a copy reads its own.
		labelled, err := l.configMaps().Select(l.Context, l.key(at).Namespace, l.Selector.Labels, u)
		return choose(l, src, at, prefer, labelled, err, l.foundKey)
	}
	list, err := newTarget[resource.ManagedList](l.Reader, src.listGVK, src.list)
	if err != nil {
		return []decide.Found{{Result: decide.Unfit, Err: err}}
	}
	at.Namespace = l.key(at).Namespace
	err = l.list(src, list, l.Selector.Labels, u)
	return choose(l, src, at, prefer, list.GetItems(), err, l.found)
}

func (l *Field) list(src *Source, into resource.ManagedList, labelled client.MatchingLabels, u decide.Urgency) error {
	namespace, noCopy := client.InNamespace(l.key(l.selectsAt()).Namespace), client.UnsafeDisableDeepCopyOption(src.extractor == nil)
	return l.read(u, func(ctx context.Context) error { return l.Reader.List(ctx, into, labelled, namespace, noCopy) })
}

// PassedOver returns nothing of what it cannot read, nor of ConfigMaps, since each would be a request.
func (l *Field) PassedOver(u decide.Urgency) (values []string) {
	if l.Session.Purpose.IsBlind() {
		return nil
	}
	src, err := l.prepare(l.selectsAt())
	if err != nil || src.isConfigMap() {
		return nil
	}
	list, err := newTarget[resource.ManagedList](l.Reader, src.listGVK, src.list)
	if err != nil || l.list(src, list, client.MatchingLabels{}, u) != nil {
		return nil
	}
	for _, target := range list.GetItems() {
		if isDoomed(target) || (target.GetDeletionTimestamp() == nil && !l.selects(target)) {
			values = append(values, l.found(src, decide.Target{}, target).Values...)
		}
	}
	return values
}

// Ordered implements decide.Lookup.
func (l *Field) Ordered(found []decide.Found) []decide.Found {
	matches := make([]*match, len(found))
	for i, f := range found {
		matches[i] = &match{Found: f}
		if len(f.Values) > 0 {
			matches[i].first, _ = ConvertStored(f.Values[0], l.To) // The write reports one that does not convert.
		}
	}
	return inOrder(matches)
}

// choose reads the live matches among what a listing gave, or says why there are none.
func choose[T client.Object](
	l *Field, src *Source, at decide.Target, prefer decide.Preference,
	labelled []T, err error, read func(*Source, decide.Target, T) match,
) []decide.Found {
	if err != nil {
		return []decide.Found{
			{Result: decide.Unreadable, Err: errors.Wrapf(err, "cannot list resources of kind %s that match selector", src.gvk.Kind)},
		}
	}
	rest := l.selection()
	rest.Labels = nil // The listing has seen to them.
	terminating := slices.ContainsFunc(labelled, func(t T) bool { return t.GetDeletionTimestamp() != nil })
	targets := slices.DeleteFunc(labelled, func(t T) bool { return !rest.Matches(t) })
	if len(targets) == 0 {
		return []decide.Found{{Result: decide.Missing, Err: l.noMatch(src, terminating)}}
	}
	if l.One {
		if l.key(prefer.Target).Namespace != l.key(at).Namespace || prefer.Target.Kind != at.Kind {
			prefer.Target = decide.Target{}
		}
		targets = []T{best(targets, prefer, func(t T) []string { return read(src, at, t).Values })}
	}
	matches := make([]*match, len(targets))
	all := make([]match, len(targets))
	for i, t := range targets {
		at.Name, matches[i] = t.GetName(), &all[i]
		all[i] = read(src, at, t)
	}
	return inOrder(matches)
}

// best does not depend on the order of the targets, since a cache lists in any.
func best[T client.Object](targets []T, prefer decide.Preference, values func(T) []string) T {
	byName := func(a, b T) int { return strings.Compare(a.GetName(), b.GetName()) }
	for _, value := range prefer.Values {
		if giving := slices.DeleteFunc(slices.Clone(targets), func(t T) bool { return !slices.Contains(values(t), value) }); len(giving) > 0 {
			return slices.MinFunc(giving, byName)
		}
	}
	if i := slices.IndexFunc(targets, func(t T) bool { return t.GetName() == prefer.Target.Name }); i >= 0 {
		return targets[i]
	}
	return slices.MinFunc(targets, byName)
}

// inOrder sorts by first value, and then has the targets with none by name, so that a
// message is the same in every reconcile. Of targets with one value, Crossplane
// keeps the last.
func inOrder(matches []*match) []decide.Found {
	slices.SortFunc(matches, func(a, b *match) int {
		switch {
		case a.Values == nil && b.Values == nil:
			return strings.Compare(a.Name, b.Name)
		case a.Values == nil || b.Values == nil:
			return len(b.Values) - len(a.Values)
		}
		if c := a.first.compare(b.first); c != 0 {
			return c
		}
		return cmp.Or(slices.Compare(a.Values, b.Values), strings.Compare(b.Name, a.Name))
	})
	found := make([]decide.Found, 0, len(matches))
	for i, m := range matches {
		if i == 0 || m.Values == nil || !slices.Equal(m.Values, matches[i-1].Values) {
			found = append(found, m.Found)
		}
	}
	return found
}

func (l *Field) noMatch(src *Source, terminating bool) error {
	rest := l.selection()
	among := ""
	switch {
	case rest.Controller != nil && *rest.Controller == "":
		among = ", since matchControllerRef is set and this object has no controller"
	case rest.Controller != nil:
		c := metav1.GetControllerOfNoCopy(l.Object)
		among = " among those controlled by " + c.Kind + " " + decide.Quote(c.Name) + ", as matchControllerRef asks"
	case terminating:
		among = ", other than ones that are being deleted"
	}
	err := errors.Errorf("no resources matched selector {%s} of kind %s%s: create one, or change the selector",
		labels.Set(l.Selector.Labels), src.gvk.Kind, among)
	return withHint(err, l.From.otherKinds(src))
}
