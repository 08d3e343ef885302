package persist_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpfake "github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/typedref/typedref/internal/live/persist"
	"github.com/typedref/typedref/internal/live/session"
)

// A thing has references at the top, in a block and in a list of blocks.
type thing struct {
	metav1.TypeMeta        `json:",inline"`
	metav1.ObjectMeta      `json:"metadata"`
	xpfake.Manageable      `json:"-"`
	xpv2.ConditionedStatus `json:"-"`

	Spec struct {
		Link  `json:",inline"`
		Other Link   `json:"other,omitzero"`
		Rules []Link `json:"rules,omitempty"`
	} `json:"spec"`
}

type Link struct {
	ID    *int64           `json:"id,omitempty"`
	Ref   *xpv2.Reference  `json:"idRef,omitempty"`
	Note  string           `json:"note,omitempty"`
	Inner map[string]*Link `json:"inner,omitempty"`
}

func (t *thing) DeepCopyObject() runtime.Object {
	b, _ := json.Marshal(t)
	c := &thing{}
	_ = json.Unmarshal(b, c)
	return c
}

func (t *thing) ResolveReferences(_ context.Context, r client.Reader) error {
	_, reader := session.From(r, t)
	w := reader.(*world)
	if w.during != nil {
		w.during(t)
	}
	links := []*Link{&t.Spec.Link, &t.Spec.Other}
	for i := range t.Spec.Rules {
		links = append(links, &t.Spec.Rules[i])
		for _, l := range t.Spec.Rules[i].Inner {
			links = append(links, l)
		}
	}
	for _, l := range links {
		if l == nil || l.Ref == nil || (l.ID != nil && !l.Ref.Policy.IsResolvePolicyAlways()) {
			continue
		}
		if id, ok := w.targets[l.Ref.Name]; ok {
			l.ID = &id
		} else if !l.Ref.Policy.IsResolutionPolicyOptional() {
			meta.AddAnnotations(t, map[string]string{"half": "done"})
			return errors.Errorf("no %s", l.Ref.Name)
		}
	}
	return nil
}

// A world is an API server with one thing, and the values of its targets.
type world struct {
	client.Client
	t       *testing.T
	targets map[string]int64
	// during runs inside ResolveReferences.
	during func(*thing)
	// patches counts the resolver's writes.
	patches int
}

func newWorld(t *testing.T, targets map[string]int64) *world {
	s := runtime.NewScheme()
	s.AddKnownTypeWithName(schema.GroupVersionKind{Group: "example.org", Version: "v1", Kind: "Thing"}, &thing{})
	w := &world{t: t, targets: targets}
	w.Client = fake.NewClientBuilder().WithScheme(s).WithReturnManagedFields().WithInterceptorFuncs(interceptor.Funcs{
		Patch: func(ctx context.Context, c client.WithWatch, o client.Object, p client.Patch, opts ...client.PatchOption) error {
			w.patches++
			return c.Patch(ctx, o, p, opts...)
		},
	}).Build()
	return w
}

// apply is a user's server-side apply, which fails the test on a conflict.
func (w *world) apply(spec string) {
	w.t.Helper()
	u := &unstructured.Unstructured{}
	w.must(u.UnmarshalJSON([]byte(`{"apiVersion":"example.org/v1","kind":"Thing","metadata":{"name":"x"},"spec":` + spec + `}`)))
	w.must(w.Apply(w.t.Context(), client.ApplyConfigurationFromUnstructured(u), client.FieldOwner("user")))
}

func (w *world) get() *thing {
	w.t.Helper()
	t := &thing{}
	w.must(w.Get(w.t.Context(), client.ObjectKey{Name: "x"}, t))
	return t
}

func (w *world) edit(change func(*thing)) {
	w.t.Helper()
	t := w.get()
	change(t)
	w.must(w.Update(w.t.Context(), t, client.FieldOwner("editor")))
}

func (w *world) try() (*thing, error) {
	t := w.get()
	return t, persist.NewResolver(w, session.Reporting).ResolveReferences(w.t.Context(), t)
}

// resolve reconciles once. The stored spec and the one in memory must be want.
func (w *world) resolve(want string) {
	w.t.Helper()
	t, err := w.try()
	w.must(err)
	w.want(t, want)
	w.want(w.get(), want)
}

func (w *world) want(t *thing, want string) {
	w.t.Helper()
	if got, _ := json.Marshal(t.Spec); string(got) != want {
		w.t.Fatalf("spec is\n%s, want\n%s", got, want)
	}
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}
