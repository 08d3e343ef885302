package resolve_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/typedref/typedref/pkg/resolve"
)

type block struct {
	Port *float64 `json:"port,omitempty" tf:"port,omitempty"`
}

type attributes struct {
	Name    *string            `json:"name,omitempty" tf:"name,omitempty"`
	RepoID  *int64             `json:"repoId,omitempty" tf:"repo_id,omitempty"`
	Ratio   *float64           `json:"ratio,omitempty" tf:"ratio,omitempty"`
	Enabled *bool              `json:"enabled,omitempty" tf:"enabled,omitempty"`
	Tags    map[string]*string `json:"tags,omitempty" tf:"tags,omitempty"`
	IDs     []*int64           `json:"ids,omitempty" tf:"ids,omitempty"`
	Listed  []block            `json:"listed,omitempty" tf:"listed,omitempty"`
	Single  *block             `json:"single,omitempty" tf:"single,omitempty"`
}

// Thing is a managed resource, and serves as both referrer and target.
type Thing struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ForProvider attributes `json:"forProvider"`
	} `json:"spec"`
	Status struct {
		AtProvider attributes `json:"atProvider"`
	} `json:"status"`
}

func (t *Thing) DeepCopyObject() runtime.Object                 { return clone(t) }
func (t *Thing) GetCondition(xpv2.ConditionType) xpv2.Condition { return xpv2.Condition{} }
func (t *Thing) SetConditions(...xpv2.Condition)                {}
func (t *Thing) GetManagementPolicies() xpv2.ManagementPolicies { return nil }
func (t *Thing) SetManagementPolicies(xpv2.ManagementPolicies)  {}

type ThingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []Thing `json:"items"`
}

func (l *ThingList) DeepCopyObject() runtime.Object { return clone(l) }

func (l *ThingList) GetItems() []resource.Managed {
	items := make([]resource.Managed, len(l.Items))
	for i := range l.Items {
		items[i] = &l.Items[i]
	}
	return items
}

func toJSON[T any](v T) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSpace(b.String())
}

func fromJSON[T any](text string) *T {
	out := new(T)
	if err := json.Unmarshal([]byte(text), out); err != nil {
		panic(err)
	}
	return out
}

func clone[T any](v *T) *T { return fromJSON[T](toJSON(v)) }

func toThing() *resolve.Source { return resolve.Kind("test.example.com", "v1", "Thing") }

// things makes a target of each name=externalName, all with the label pick=me.
func things(pairs ...string) []*Thing {
	out := make([]*Thing, len(pairs))
	for i, pair := range pairs {
		name, external, _ := strings.Cut(pair, "=")
		out[i] = &Thing{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"pick": "me"}}}
		meta.SetExternalName(out[i], external)
	}
	return out
}

func newClient(targets ...*Thing) client.Client {
	s := runtime.NewScheme()
	s.AddKnownTypes(schema.GroupVersion{Group: "test.example.com", Version: "v1"}, &Thing{}, &ThingList{})
	b := fake.NewClientBuilder().WithScheme(s)
	for _, t := range targets {
		b.WithObjects(clone(t))
	}
	return b.Build()
}

// pass is the loop of a generated resolver.
func pass(c client.Reader, mg *Thing, fields func(r *resolve.Pass)) (err error) {
	for r := resolve.Begin(context.Background(), c, mg); r.Next(&err); {
		fields(&r)
	}
	return err
}

// one and many are a field with its references and selector.
type one[V resolve.Value] struct {
	Value    V               `json:"value,omitzero"`
	Ref      *xpv2.Reference `json:"ref,omitempty"`
	Selector *xpv2.Selector  `json:"selector,omitempty"`
}

type many[V resolve.Value] struct {
	Values   []V              `json:"values,omitempty"`
	Refs     []xpv2.Reference `json:"refs,omitempty"`
	Selector *xpv2.Selector   `json:"selector,omitempty"`
}

func wantEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func wantNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error %q lacks %q", err, part)
		}
	}
}
