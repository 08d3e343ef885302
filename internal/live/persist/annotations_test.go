package persist_test

import (
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/typedref/typedref/internal/live/persist"
)

func TestACreationIsRecordedWhileTheCacheIsBehind(t *testing.T) {
	c := newCluster(t)
	c.apply("note: first")
	created := c.get()
	c.targets[c.key] = c.get() // What the provider reads from now on.
	c.apply("note: second")
	meta.SetExternalName(created, "7")

	err := managed.NewRetryingCriticalAnnotationUpdater(c.provider).UpdateCriticalAnnotations(t.Context(),
		created)
	if !kerrors.IsConflict(err) {
		t.Fatalf("the control gave %v, want a conflict", err)
	}
	c.must(persist.NewAnnotationUpdater(c.provider).UpdateCriticalAnnotations(t.Context(), created))
	if n := c.get(); meta.GetExternalName(n) != "7" || n.Spec.ForProvider.Note != "second" {
		t.Errorf("the object is %s", toJSON(n))
	}
}
