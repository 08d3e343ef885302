package pass

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/decide"
)

// Crossplane has a reference and a selector type for each scope, and AnyOf
// generates more that add a kind. The functions here read them all as two.

// withKind is a generated type that embeds T and adds a kind.
type withKind[T any] interface {
	Parts() (base *T, kind *string)
}

// withKey is one of those that can also name a ConfigMap.
type withKey interface {
	ConfigMapParts() (namespace, key *string)
}

func policyOf(p *xpv2.Policy) decide.Policy {
	return decide.Policy{
		Always:   p.IsResolvePolicyAlways(),
		Pinned:   p != nil && p.Resolve != nil && !p.IsResolvePolicyAlways(),
		Optional: p.IsResolutionPolicyOptional(),
	}
}

func refOf[R any](ref *R) (out decide.Ref, err error) {
	switch r := any(ref).(type) {
	case *xpv2.Reference:
		out.Name, out.Policy = r.Name, policyOf(r.Policy)
	case *xpv2.NamespacedReference:
		out.Name, out.Namespace, out.Policy = r.Name, r.Namespace, policyOf(r.Policy)
	case withKind[xpv2.Reference]:
		base, kind := r.Parts()
		out, err = refOf(base)
		out.Kind = *kind
	case withKind[xpv2.NamespacedReference]:
		base, kind := r.Parts()
		out, err = refOf(base)
		out.Kind = *kind
	default:
		err = errors.Errorf("its reference has the Go type %T: the provider must use Crossplane's Reference or NamespacedReference", ref)
	}
	if r, ok := any(ref).(withKey); ok {
		namespace, key := r.ConfigMapParts()
		out.Namespace, out.Key = *namespace, *key
	}
	return out, err
}

// setReference records what a selector chose.
func setReference[R any](ref *R, t decide.Target) {
	switch r := any(ref).(type) {
	case *xpv2.Reference:
		r.Name = t.Name
	case *xpv2.NamespacedReference:
		r.Name, r.Namespace = t.Name, t.Namespace
	case withKind[xpv2.Reference]:
		base, kind := r.Parts()
		base.Name, *kind = t.Name, t.Kind
	case withKind[xpv2.NamespacedReference]:
		base, kind := r.Parts()
		base.Name, base.Namespace, *kind = t.Name, t.Namespace, t.Kind
	}
	if r, ok := any(ref).(withKey); ok {
		namespace, key := r.ConfigMapParts()
		*namespace, *key = t.Namespace, t.Key
	}
}

func selectorOf[S any](selector *S) (out decide.Selector, err error) {
	switch s := any(selector).(type) {
	case *xpv2.Selector:
		out = decide.Selector{Labels: s.MatchLabels, SameController: isTrue(s.MatchControllerRef), Policy: policyOf(s.Policy)}
	case *xpv2.NamespacedSelector:
		out = decide.Selector{
			Labels: s.MatchLabels, SameController: isTrue(s.MatchControllerRef), Policy: policyOf(s.Policy), Namespace: s.Namespace,
		}
	case withKind[xpv2.Selector]:
		base, kind := s.Parts()
		out, err = selectorOf(base)
		out.Kind = *kind
	case withKind[xpv2.NamespacedSelector]:
		base, kind := s.Parts()
		out, err = selectorOf(base)
		out.Kind = *kind
	default:
		err = errors.Errorf("its selector has the Go type %T: the provider must use Crossplane's Selector or NamespacedSelector", selector)
	}
	if s, ok := any(selector).(withKey); ok {
		namespace, key := s.ConfigMapParts()
		out.Namespace, out.Key = *namespace, *key
	}
	return out, err
}

func isTrue(b *bool) bool {
	return b != nil && *b
}

// always reports whether a field may have to be resolved although it has a
// value. That of an unknown type may, so that its error is not lost.
func always[R, S any](refs []R, selector *S) bool {
	if selector != nil {
		s, err := selectorOf(selector)
		return s.Always || err != nil
	}
	for i := range refs {
		if refAlways(&refs[i]) {
			return true
		}
	}
	return false
}

func refAlways[R any](ref *R) bool {
	r, err := refOf(ref)
	return r.Always || err != nil
}
