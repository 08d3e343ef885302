package declared

import (
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/text/spell"
)

// findKind takes Kind, or Kind.group with the first labels of the group. It returns an empty object too.
func findKind(scheme *runtime.Scheme, mg resource.Managed, text string) (none schema.GroupVersionKind, blank resource.Managed, err error) {
	if scheme == nil {
		return none, nil, errors.New("the client has no scheme to find kinds in: pass the manager's client, or give a test's client a scheme")
	}
	wanted := schema.ParseGroupKind(text)
	named := kindsBeside(scheme, mg, func(kind string) bool { return kind == wanted.Kind })
	var groups []string
	for _, k := range named {
		groups = append(groups, k.Group)
	}
	found := refspec.GroupsMeant(wanted.Group, groupOf(scheme, mg), groups)

	switch {
	case len(found) == 1:
		kind := named[slices.Index(groups, found[0])]
		object, _ := scheme.New(kind) // The scheme has just listed it.
		return kind, object.(resource.Managed), nil
	case len(named) > 0:
		var names []string
		for _, k := range named {
			names = append(names, k.GroupKind().String())
		}
		return none, nil, errors.Errorf("the kind %.80q must be one of %s: write which, or the start of that", text, strings.Join(names, ", "))
	}

	names := []string{"ConfigMap"}
	for _, k := range kindsBeside(scheme, mg, func(string) bool { return true }) {
		names = append(names, k.Kind)
	}
	return none, nil, errors.Errorf("the provider has no kind %.80q: %s", text, spell.Hint(wanted.Kind, names, "name one of its own"))
}

func groupOf(scheme *runtime.Scheme, mg resource.Managed) string {
	own, _, err := scheme.ObjectKinds(mg)
	if err != nil {
		return ""
	}
	return own[0].Group
}

// kindsBeside returns the managed kinds of an object's scope, in the order of their groups.
func kindsBeside(scheme *runtime.Scheme, mg resource.Managed, isWanted func(kind string) bool) []schema.GroupVersionKind {
	_, isNamespaced := mg.(resource.ModernManaged)
	kinds := session.Kinds(scheme, func(kind schema.GroupVersionKind) bool {
		if !isWanted(kind.Kind) {
			return false
		}
		object, _ := scheme.New(kind) // The scheme has just listed it.
		_, isManaged := object.(resource.Managed)
		_, isModern := object.(resource.ModernManaged)
		return isManaged && isModern == isNamespaced
	})
	return slices.SortedFunc(maps.Values(kinds), func(a, b schema.GroupVersionKind) int { return strings.Compare(a.String(), b.String()) })
}
