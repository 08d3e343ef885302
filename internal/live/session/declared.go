package session

import (
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/pkg/spec"
)

// A declarer is a kind that has spec.references. only is set if it has no generated ones.
type declarer interface {
	DeclaredReferences() (all []spec.Reference, only bool)
}

// Declared returns an object's spec.references.
func Declared(mg resource.Managed) (all []spec.Reference) {
	if d, ok := mg.(declarer); ok {
		all, _ = d.DeclaredReferences()
	}
	return all
}

// Refers reports whether there is anything for an object's resolver to do. mg may be nil.
func Refers(mg resource.Managed) bool {
	d, declares := mg.(declarer)
	if !declares {
		_, isReferrer := mg.(Referrer)
		return isReferrer
	}
	all, only := d.DeclaredReferences()
	return !only || len(all) > 0 || mg.GetAnnotations()[record.Annotation] != "" || HasCondition(mg)
}

// Any kind can declare a reference to any other, and to ask them all would take a watch of each. So a
// target has an annotation for each kind that has referred to it in that way, and its deletion asks only those.
const markPrefix = "typedref.github.io/referrer-"

// Mark returns that annotation.
func Mark(referrer schema.GroupKind) (key, value string) {
	return markPrefix + record.Digest(referrer.String()), referrer.String()
}

// Marks returns the kinds that have marked an object.
func Marks(target metav1.Object) (kinds []schema.GroupKind) {
	for key, value := range target.GetAnnotations() {
		if strings.HasPrefix(key, markPrefix) {
			kinds = append(kinds, schema.ParseGroupKind(value))
		}
	}
	return kinds
}

// Kinds returns some of a scheme's, in the version that a controller has cached: the hub, or else the newest.
func Kinds(scheme *runtime.Scheme, isWanted func(schema.GroupVersionKind) bool) map[schema.GroupKind]schema.GroupVersionKind {
	isHub := func(kind schema.GroupVersionKind) bool {
		object, _ := scheme.New(kind) // The scheme has just listed it.
		_, is := object.(conversion.Hub)
		return is
	}
	best := map[schema.GroupKind]schema.GroupVersionKind{}
	for kind := range scheme.AllKnownTypes() {
		if !isWanted(kind) {
			continue
		}
		was, seen := best[kind.GroupKind()]
		isNewer := version.CompareKubeAwareVersionStrings(kind.Version, was.Version) > 0
		if !seen || (isHub(kind) && !isHub(was)) || (isHub(kind) == isHub(was) && isNewer) {
			best[kind.GroupKind()] = kind
		}
	}
	return best
}
