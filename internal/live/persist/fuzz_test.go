package persist_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/persist"
	"github.com/typedref/typedref/internal/live/session"
)

// forgetful takes every patch and stores none.
type forgetful struct{ client.Client }

func (forgetful) Patch(context.Context, client.Object, client.Patch, ...client.PatchOption) error {
	return nil
}

// Whatever the annotations hold, what the user wrote stays, and one reconcile settles.
func FuzzAnnotations(f *testing.F) {
	const spec = `{"id":9007199254740992,"rules":[{"idRef":{"name":"a"},"note":"mine"},{"id":5,"inner":{"a/b":{"idRef":{"name":"a"}}}}]}`
	resolver := persist.NewResolver(&world{Client: forgetful{}, targets: map[string]int64{"a": 7}}, session.Reporting)
	applied := func(tb testing.TB, record, lastApplied string) *thing {
		x := &thing{}
		if err := json.Unmarshal([]byte(spec), &x.Spec); err != nil {
			tb.Fatal(err)
		}
		x.Annotations = map[string]string{"typedref.github.io/filled": record, corev1.LastAppliedConfigAnnotation: lastApplied}
		x.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "kubectl", FieldsV1: &metav1.FieldsV1{
			Raw: []byte(`{"f:metadata":{"f:annotations":{"f:` + corev1.LastAppliedConfigAnnotation + `":{}}},"f:spec":{"f:id":{},"f:rules":{}}}`),
		}}}
		return x
	}
	const record = `{"/spec/rules":{"written":"e8c40b52264742f7fc428448","values":{"/0/id":7,"/1/inner/a~1b/id":7}}}`
	f.Add(record, `{"spec":`+spec+`}`)
	f.Add(strings.Replace(record, "/0/id", "/9/id", 1), `{"spec":{"id":9007199254740993}}`)
	f.Add(strings.Replace(record, ":7", `:"seven"`, 1), `{"spec":{"rules":[9007199254740993,[]]}}`)
	f.Add(strings.Replace(record, "/0/id", "/1/id", 1), "")
	f.Add("null", "9007199254740993")

	f.Fuzz(func(t *testing.T, record, lastApplied string) {
		x := applied(t, record, lastApplied)
		if err := resolver.ResolveReferences(t.Context(), x); err != nil {
			if !strings.Contains(err.Error(), "--server-side") {
				t.Errorf("an annotation stops the object: %v", err)
			}
			return
		}
		rules := x.Spec.Rules
		if rules[0].Ref.Name != "a" || rules[0].Note != "mine" || rules[0].ID == nil ||
			*rules[1].ID != 5 || rules[1].Inner["a/b"].Ref.Name != "a" {
			t.Errorf("the user's values changed: %+v", rules)
		}
		before, _ := json.Marshal(x)
		err := resolver.ResolveReferences(t.Context(), x)
		if after, _ := json.Marshal(x); err != nil || string(after) != string(before) {
			t.Errorf("a second reconcile gave %v, and made\n%s of\n%s", err, after, before)
		}
	})
}
