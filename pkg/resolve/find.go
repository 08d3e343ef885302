package resolve

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A query asks for one field's values, by references or by a selector.
type query struct {
	from *Source
	to   valueType
	refs []pointer
	// selector is used when there are no refs.
	selector selection
	// first stops at one target.
	first bool
}

// newQuery follows Crossplane: references win over a selector, unless its
// policy is Always.
func newQuery[S any](from *Source, to valueType, refs []pointer, selector *S) query {
	q := query{from: from, to: to, refs: refs}
	if selector != nil {
		if q.selector = selectionOf(selector); q.selector.policy.IsResolvePolicyAlways() {
			q.refs = nil
		}
	}
	return q
}

func (a api) find(q query) (result, error) {
	if len(q.refs) == 0 {
		return a.choose(q)
	}
	res := result{values: make([]scalar, 0, len(q.refs))}
	var last *Source
	var target resource.Managed
	for _, p := range q.refs {
		src, err := q.from.pick(p.kind)
		if err != nil {
			return result{}, err
		}
		if src == last {
			// Decoding would keep what the next object lacks.
			reflect.ValueOf(target).Elem().SetZero()
		} else if target, err = newTarget[resource.Managed](a.reader, src.gvk, src.object); err != nil {
			return result{}, err
		}
		last = src
		v, ok, err := a.follow(p, src, target, q.to)
		if err != nil {
			return result{}, err
		}
		if ok {
			res.values = append(res.values, v)
		}
	}
	res.partial = len(res.values) < len(q.refs)
	return res, nil
}

// follow reads one reference. ok is false for an optional one that is skipped.
func (a api) follow(p pointer, src *Source, target resource.Managed, to valueType) (v scalar, ok bool, err error) {
	key := client.ObjectKey{Namespace: cmp.Or(p.namespace, a.from.GetNamespace()), Name: p.name}
	optional := p.policy.IsResolutionPolicyOptional()
	if err := a.reader.Get(a.ctx, key, target, src.getOptions...); err != nil {
		if optional && kerrors.IsNotFound(err) {
			return scalar{}, false, nil
		}
		return scalar{}, false, errors.Wrapf(err, "cannot get referenced resource %s", src.describe(key))
	}
	return src.value(target, to, optional)
}

// A match is a target that a selector chose.
type match struct {
	name  string
	value scalar
}

func (a api) choose(q query) (result, error) {
	s := q.selector
	src, err := q.from.pick(s.kind)
	if err != nil {
		return result{}, err
	}
	namespace := cmp.Or(s.namespace, a.from.GetNamespace())
	targets, err := a.list(src, s, namespace)
	if err != nil {
		return result{}, err
	}
	optional := s.policy.IsResolutionPolicyOptional()
	if len(targets) == 0 && !optional {
		return result{}, errors.Errorf("no resources matched selector {%s} of kind %s: create one, or change the selector", labels.Set(s.labels), src.gvk.Kind)
	}
	res := result{wasSelected: true}
	if q.first && len(targets) > 0 {
		// A cache lists in any order, and the choice must not change with it.
		targets = []resource.Managed{slices.MinFunc(targets, byName)}
		res.selected = []pointer{{kind: s.kind, namespace: namespace, name: targets[0].GetName()}}
	}
	matches, err := readAll(src, targets, q.to, optional)
	if err != nil {
		return result{}, err
	}
	res.partial = len(matches) == 0 || len(matches) < len(targets)

	// Of targets with one value, Crossplane keeps the last.
	slices.SortFunc(matches, func(a, b match) int {
		if c := a.value.compare(b.value); c != 0 {
			return c
		}
		return strings.Compare(b.name, a.name)
	})
	matches = slices.CompactFunc(matches, func(a, b match) bool { return a.value.text == b.value.text })
	res.values = make([]scalar, len(matches))
	if !q.first {
		res.selected = make([]pointer, len(matches))
	}
	for i, m := range matches {
		res.values[i], res.selected[i] = m.value, pointer{kind: s.kind, namespace: namespace, name: m.name}
	}
	return res, nil
}

func (a api) list(src *Source, s selection, namespace string) ([]resource.Managed, error) {
	list, err := newTarget[resource.ManagedList](a.reader, src.listGVK, src.list)
	if err != nil {
		return nil, err
	}
	noCopy := client.UnsafeDisableDeepCopyOption(src.extractor == nil)
	if err := a.reader.List(a.ctx, list, client.MatchingLabels(s.labels), client.InNamespace(namespace), noCopy); err != nil {
		return nil, errors.Wrapf(err, "cannot list resources of kind %s that match selector", src.gvk.Kind)
	}
	targets := list.GetItems()
	if s.sameController {
		targets = slices.DeleteFunc(targets, func(t resource.Managed) bool { return !meta.HaveSameController(a.from, t) })
	}
	return targets, nil
}

// readAll reports the failure of the first target by name, so that the message
// is the same in every reconcile.
func readAll(src *Source, targets []resource.Managed, to valueType, optional bool) ([]match, error) {
	matches := make([]match, 0, len(targets))
	var failed resource.Managed
	var failure error
	for _, t := range targets {
		v, ok, err := src.value(t, to, optional)
		if err != nil && (failed == nil || byName(t, failed) < 0) {
			failed, failure = t, err
		}
		if ok {
			matches = append(matches, match{name: t.GetName(), value: v})
		}
	}
	return matches, failure
}

func byName(a, b resource.Managed) int {
	return strings.Compare(a.GetName(), b.GetName())
}
