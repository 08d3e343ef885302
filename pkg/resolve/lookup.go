package resolve

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/session"
)

// A lookup reads one field's targets for package decide.
type lookup struct {
	api      api
	from     *Source
	to       valueType
	selector *decide.Selector
	// one is set for a field, or a key, that takes one value.
	one bool
	// refs points at the field's references.
	refs any

	// target is used again while the references stay with its source.
	source *Source
	target resource.Managed
}

func (l *lookup) key(t decide.Target) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(t.Namespace, l.api.from.GetNamespace()), Name: t.Name}
}

// Describe takes a target whose kind has been picked before.
func (l *lookup) Describe(t decide.Target) string {
	src, err := l.from.pick(t.Kind)
	if err != nil {
		return t.Kind
	}
	return src.describe(l.key(t), t.Key)
}

// prepare picks a source, and leaves an empty managed resource of its kind in l.target.
func (l *lookup) prepare(t decide.Target) (*Source, error) {
	src, err := l.pick(t)
	if err != nil || src.isConfigMap() {
		return src, err
	}
	if src == l.source {
		// Decoding would keep what the next object lacks.
		reflect.ValueOf(l.target).Elem().SetZero()
		return src, nil
	}
	target, err := newTarget[resource.Managed](l.api.reader, src.gvk, src.object)
	if err == nil {
		l.source, l.target = src, target
	}
	return src, err
}

func (l *lookup) read(namespace string, u decide.Urgency, read func(context.Context) error) error {
	if s := l.api.session; s.Gate != nil {
		return s.Gate.Read(l.api.ctx, l.target, namespace, u, read)
	}
	return read(l.api.ctx)
}

func (l *lookup) blind() bool {
	return l.api.purpose() == session.Surveying || l.api.purpose() == session.Restoring
}

func (l *lookup) Get(t decide.Target, u decide.Urgency) decide.Found {
	if l.blind() {
		l.noteRead(t, u)
		return decide.Found{Target: t, Result: decide.Unreadable, Err: session.ErrNotRead}
	}
	src, err := l.prepare(t)
	if err != nil {
		return decide.Found{Target: t, Result: decide.Unfit, Err: err}
	}
	key := l.key(t)
	var target client.Object = l.target
	if src.isConfigMap() {
		target, err = l.configMaps().Find(l.api.ctx, key, u)
	} else {
		err = l.read(key.Namespace, u, func(ctx context.Context) error { return l.api.reader.Get(ctx, key, l.target, src.getOptions...) })
	}
	if err != nil {
		found := decide.Found{Target: t, Result: decide.Unreadable, Err: errors.Wrapf(err, "cannot get referenced resource %s", src.describe(key, ""))}
		if kerrors.IsNotFound(err) {
			found.Result, found.Err = decide.Missing, withHint(found.Err, l.from.otherKinds(src))
		}
		return found
	}
	var m match
	if src.isConfigMap() {
		m = l.foundKey(src, t, target)
	} else {
		m = l.found(src, t, l.target)
	}
	// A target that is being deleted was a right choice until it is gone.
	m.Unselected = l.selector != nil && target.GetDeletionTimestamp() == nil && !l.selects(target)
	return m.Found
}

func (l *lookup) selects(target client.Object) bool {
	link := session.Link{Namespace: l.key(decide.Target{Namespace: l.selector.Namespace}).Namespace, Selection: l.selection()}
	return link.Leads(target)
}

func (l *lookup) selection() session.Selection {
	s := session.Selection{Labels: l.selector.Labels}
	if l.selector.SameController {
		s.Controller = new(types.UID)
		if c := metav1.GetControllerOfNoCopy(l.api.from); c != nil {
			*s.Controller = c.UID
		}
	}
	return s
}

func (l *lookup) Select(prefer decide.Target, u decide.Urgency) []decide.Found {
	at := decide.Target{Kind: l.selector.Kind, Namespace: l.selector.Namespace, Key: l.selector.Key}
	if l.blind() {
		l.noteRead(at, u)
		return []decide.Found{{Result: decide.Unreadable, Err: session.ErrNotRead}}
	}
	src, err := l.prepare(at)
	switch {
	case err != nil:
		return []decide.Found{{Result: decide.Unfit, Err: err}}
	case src.isConfigMap():
		// The choice names no namespace but the selector's, so that a copy reads its own.
		labelled, err := l.configMaps().Select(l.api.ctx, l.key(at).Namespace, l.selector.Labels, u)
		return choose(l, src, at, prefer, labelled, err, l.foundKey)
	}
	list, err := newTarget[resource.ManagedList](l.api.reader, src.listGVK, src.list)
	if err != nil {
		return []decide.Found{{Result: decide.Unfit, Err: err}}
	}
	at.Namespace = l.key(at).Namespace
	noCopy := client.UnsafeDisableDeepCopyOption(src.extractor == nil)
	err = l.read(at.Namespace, u, func(ctx context.Context) error {
		return l.api.reader.List(ctx, list, client.MatchingLabels(l.selector.Labels), client.InNamespace(at.Namespace), noCopy)
	})
	return choose(l, src, at, prefer, list.GetItems(), err, l.found)
}

// choose reads the live matches among what a listing gave, or says why there are none.
func choose[T client.Object](l *lookup, src *Source, at, prefer decide.Target, labelled []T, err error, read func(*Source, decide.Target, T) match) []decide.Found {
	if err != nil {
		return []decide.Found{{Result: decide.Unreadable, Err: errors.Wrapf(err, "cannot list resources of kind %s that match selector", src.gvk.Kind)}}
	}
	rest := l.selection()
	rest.Labels = nil // The listing has seen to them.
	terminating := slices.ContainsFunc(labelled, func(t T) bool { return t.GetDeletionTimestamp() != nil })
	targets := slices.DeleteFunc(labelled, func(t T) bool { return !rest.Matches(t) })
	if len(targets) == 0 {
		return []decide.Found{{Result: decide.Missing, Err: l.noMatch(src, terminating)}}
	}
	if l.one {
		// A cache lists in any order, and the choice must not change with it.
		chosen := slices.MinFunc(targets, func(a, b T) int { return strings.Compare(a.GetName(), b.GetName()) })
		if i := slices.IndexFunc(targets, func(t T) bool { return t.GetName() == prefer.Name }); i >= 0 && prefer.Kind == at.Kind {
			chosen = targets[i]
		}
		targets = []T{chosen}
	}
	matches := make([]*match, len(targets))
	all := make([]match, len(targets))
	for i, t := range targets {
		at.Name, matches[i] = t.GetName(), &all[i]
		all[i] = read(src, at, t)
	}
	return inOrder(matches)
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

func (l *lookup) noMatch(src *Source, terminating bool) error {
	rest := l.selection()
	among := ""
	switch {
	case rest.Controller != nil && *rest.Controller == "":
		among = ", since matchControllerRef is set and this object has no controller"
	case rest.Controller != nil:
		c := metav1.GetControllerOfNoCopy(l.api.from)
		among = " among those controlled by " + c.Kind + " " + decide.Quote(c.Name) + ", as matchControllerRef asks"
	case terminating:
		among = ", other than ones that are being deleted"
	}
	err := errors.Errorf("no resources matched selector {%s} of kind %s%s: create one, or change the selector", labels.Set(l.selector.Labels), src.gvk.Kind, among)
	return withHint(err, l.from.otherKinds(src))
}
