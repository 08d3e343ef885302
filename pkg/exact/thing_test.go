package exact_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"dario.cat/mergo"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpfake "github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	ujresource "github.com/crossplane/upjet/v2/pkg/resource"
	ujjson "github.com/crossplane/upjet/v2/pkg/resource/json"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/typedref/typedref/pkg/exact"
	"github.com/typedref/typedref/pkg/exact/exactjson"
)

const (
	odd  = 9007199254740993 // 2^53+1
	even = 9007199254740992 // what a float64 makes of it
)

var all = exact.Hooks{Numbers: true, NumericID: true, DecimalNames: true}

type rule struct {
	PeerID *int64   `json:"peerId,omitempty" tf:"peer_id,omitempty"`
	Weight *float64 `json:"weight,omitempty" tf:"weight,omitempty"`
}

type fields struct {
	ID      *string             `json:"id,omitempty" tf:"id,omitempty"`
	OwnerID *int64              `json:"ownerId,omitempty" tf:"owner_id,omitempty"`
	PeerIDs []*int64            `json:"peerIds,omitempty" tf:"peer_ids,omitempty"`
	Ratio   *int64              `json:"ratio,omitempty" tf:"ratio,omitempty"`
	Size    *float64            `json:"size,omitempty" tf:"size,omitempty"`
	Limits  map[string]*float64 `json:"limits,omitempty" tf:"limits,omitempty"`
	Rules   []rule              `json:"rules,omitempty" tf:"rules,omitempty"`
}

// A thing has the methods that hooked generation gives a kind. The generated
// ones themselves run in examples/provider-inprocess and in e2e/inprocess.
type thing struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	xpfake.Manageable                    `json:"-"`
	xpfake.LocalConnectionSecretWriterTo `json:"-"`
	xpv2.ConditionedStatus               `json:"-"`

	Spec struct {
		ForProvider  fields `json:"forProvider"`
		InitProvider fields `json:"initProvider"`
	} `json:"spec"`
	Status struct {
		AtProvider fields `json:"atProvider"`
	} `json:"status"`

	// stock makes the methods decode as plain upjet's do.
	stock bool
}

func newThing(t *testing.T, externalName, forProvider string) *thing {
	t.Helper()
	th := &thing{ObjectMeta: metav1.ObjectMeta{Name: "thing", UID: "uid"}}
	th.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionAll})
	if externalName != "" {
		meta.SetExternalName(th, externalName)
	}
	must(t, json.Unmarshal([]byte(forProvider), &th.Spec.ForProvider))
	return th
}

func (t *thing) DeepCopyObject() runtime.Object {
	out := &thing{Manageable: t.Manageable, stock: t.stock}
	_ = json.Unmarshal([]byte(toJSON(t)), out) // It has just been encoded.
	return out
}

func (t *thing) toMap(f fields) (map[string]any, error) {
	data, _ := ujjson.TFParser.Marshal(f)
	m := map[string]any{}
	if t.stock {
		return m, ujjson.TFParser.Unmarshal(data, &m)
	}
	return m, exactjson.Unmarshal(data, &m)
}

func (t *thing) GetTerraformResourceType() string               { return "acme_thing" }
func (t *thing) GetTerraformSchemaVersion() int                 { return 0 }
func (t *thing) GetConnectionDetailsMapping() map[string]string { return nil }
func (t *thing) SetParameters(map[string]any) error             { return nil }
func (t *thing) GetObservation() (map[string]any, error)        { return t.toMap(t.Status.AtProvider) }
func (t *thing) GetParameters() (map[string]any, error)         { return t.toMap(t.Spec.ForProvider) }
func (t *thing) GetInitParameters() (map[string]any, error)     { return t.toMap(t.Spec.InitProvider) }

func (t *thing) GetID() string {
	if t.Status.AtProvider.ID == nil {
		return ""
	}
	return *t.Status.AtProvider.ID
}

func (t *thing) GetMergedParameters(bool) (map[string]any, error) {
	params, _ := t.GetParameters()
	init, _ := t.GetInitParameters()
	return params, mergo.Merge(&params, init, mergo.WithSliceDeepCopy, func(c *mergo.Config) { c.Overwrite = false })
}

func (t *thing) SetObservation(m map[string]any) error {
	data, _ := ujjson.TFParser.Marshal(m)
	return ujjson.TFParser.Unmarshal(data, &t.Status.AtProvider)
}

func (t *thing) LateInitialize(data []byte) (bool, error) {
	var observed fields
	if err := ujjson.TFParser.Unmarshal(data, &observed); err != nil {
		return false, err
	}
	observed.ID = nil
	li := ujresource.NewGenericLateInitializer(ujresource.WithZeroValueJSONOmitEmptyFilter(ujresource.CNameWildcard))
	return li.LateInitialize(&t.Spec.ForProvider, &observed)
}

func (t *thing) markDeleted() {
	t.SetDeletionTimestamp(new(metav1.Now()))
}

func newKube(objects ...client.Object) client.Client {
	s := runtime.NewScheme()
	s.AddKnownTypeWithName(schema.GroupVersionKind{Group: "acme", Version: "v1", Kind: "Thing"}, &thing{})
	return fake.NewClientBuilder().WithScheme(s).WithObjects(objects...).Build()
}

func setup(s terraform.Setup) terraform.SetupFn {
	return func(context.Context, client.Client, xpresource.Managed) (terraform.Setup, error) { return s, nil }
}

func toJSON(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(err), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func wantJSON(t *testing.T, what string, v any, want string) {
	t.Helper()
	if got := toJSON(v); got != want {
		t.Errorf("%s is %s, want %s", what, got, want)
	}
}
