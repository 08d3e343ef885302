package session

import (
	"context"
	"runtime/debug"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// A Link leads from an object to the targets that it names or selects.
type Link struct {
	Kind schema.GroupVersionKind
	// Name is empty for a selector. A cluster-scoped target ignores Namespace.
	Namespace, Name string
	Selection       Selection
	// Reads, or the Key of a ConfigMap, is set when the object waits for these
	// targets or follows them. Any other link only names a target, or holds its value.
	Reads Reader
	Key   string
	// Gathers is set for a selector of several values that can wait for more of them.
	Gathers bool
}

// A Reader returns a text that changes when what is read from a target does.
// Equal Readers read the same.
type Reader interface {
	Read(target resource.Managed) string
}

// A Selection is what a selector asks of a target, besides its namespace.
type Selection struct {
	Labels map[string]string
	// Controller is set for matchControllerRef, and is empty when there is none.
	Controller *types.UID
}

// Matches passes over a target that is being deleted.
func (s Selection) Matches(target metav1.Object) bool {
	labels := target.GetLabels()
	for key, want := range s.Labels {
		if got, ok := labels[key]; !ok || got != want {
			return false
		}
	}
	if s.Controller != nil {
		if c := metav1.GetControllerOfNoCopy(target); c == nil || *s.Controller == "" || c.UID != *s.Controller {
			return false
		}
	}
	return target.GetDeletionTimestamp() == nil
}

// Leads reports whether the link leads to a target of its kind.
func (l *Link) Leads(target metav1.Object) bool {
	if ns := target.GetNamespace(); ns != "" && ns != l.Namespace && (l.Namespace != "" || l.Name != "") {
		return false
	}
	if l.Name != "" {
		return l.Name == target.GetName()
	}
	return l.Selection.Matches(target)
}

// Survey returns an object's links. It reads no target and leaves mg alone. It fails only if
// the resolver panics, from which a reconciler recovers and an informer does not.
func Survey(ctx context.Context, scheme *runtime.Scheme, mg resource.Managed) (links []Link, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = errors.Errorf("ResolveReferences panicked: %v\n%s", p, debug.Stack())
		}
	}()
	s := New(mg.DeepCopyObject().(resource.Managed), Surveying)
	_ = s.run(ctx, blind{scheme, s}) // What fails here fails in the reconcile too.
	return s.Links, nil
}
