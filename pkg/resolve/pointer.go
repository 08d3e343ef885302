package resolve

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// Crossplane has a reference and a selector type for each scope, and AnyOf
// generates more that add a kind. The functions here read them all as two.

// A pointer is a reference of any of those types.
type pointer struct {
	kind, namespace, name string
	policy                *xpv2.Policy
}

// A selection is a selector of any of those types.
type selection struct {
	kind, namespace string
	labels          map[string]string
	sameController  bool
	policy          *xpv2.Policy
}

// withKind is a generated type that embeds T and adds a kind.
type withKind[T any] interface {
	Parts() (base *T, kind *string)
}

// pointerOf returns the zero pointer for a type that is no reference.
func pointerOf[R any](ref *R) pointer {
	switch r := any(ref).(type) {
	case *xpv2.Reference:
		return pointer{name: r.Name, policy: r.Policy}
	case *xpv2.NamespacedReference:
		return pointer{name: r.Name, namespace: r.Namespace, policy: r.Policy}
	case withKind[xpv2.Reference]:
		base, kind := r.Parts()
		return pointer{kind: *kind, name: base.Name, policy: base.Policy}
	case withKind[xpv2.NamespacedReference]:
		base, kind := r.Parts()
		return pointer{kind: *kind, name: base.Name, namespace: base.Namespace, policy: base.Policy}
	}
	return pointer{}
}

func pointersOf[R any](refs []R) []pointer {
	out := make([]pointer, len(refs))
	for i := range refs {
		out[i] = pointerOf(&refs[i])
	}
	return out
}

// setReference records what a selector chose.
func setReference[R any](ref *R, p pointer) {
	switch r := any(ref).(type) {
	case *xpv2.Reference:
		r.Name = p.name
	case *xpv2.NamespacedReference:
		r.Name, r.Namespace = p.name, p.namespace
	case withKind[xpv2.Reference]:
		base, kind := r.Parts()
		base.Name, *kind = p.name, p.kind
	case withKind[xpv2.NamespacedReference]:
		base, kind := r.Parts()
		base.Name, base.Namespace, *kind = p.name, p.namespace, p.kind
	}
}

func selectionOf[S any](selector *S) selection {
	switch s := any(selector).(type) {
	case *xpv2.Selector:
		return selection{labels: s.MatchLabels, sameController: isTrue(s.MatchControllerRef), policy: s.Policy}
	case *xpv2.NamespacedSelector:
		return selection{labels: s.MatchLabels, sameController: isTrue(s.MatchControllerRef), policy: s.Policy, namespace: s.Namespace}
	case withKind[xpv2.Selector]:
		base, kind := s.Parts()
		return selectionOf(base).of(*kind)
	case withKind[xpv2.NamespacedSelector]:
		base, kind := s.Parts()
		return selectionOf(base).of(*kind)
	}
	return selection{}
}

func (s selection) of(kind string) selection {
	s.kind = kind
	return s
}

func isTrue(b *bool) bool {
	return b != nil && *b
}

// always reports whether a field is resolved even when it has a value. As in
// Crossplane, a selector's policy hides those of the references.
func always[R, S any](refs []R, selector *S) bool {
	if selector != nil {
		return selectionOf(selector).policy.IsResolvePolicyAlways()
	}
	for i := range refs {
		if pointerOf(&refs[i]).policy.IsResolvePolicyAlways() {
			return true
		}
	}
	return false
}
