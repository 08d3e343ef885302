package inprocess_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	apis "github.com/typedref/typedref/examples/provider-inprocess/apis/cluster"
	cloud "github.com/typedref/typedref/examples/provider-inprocess/apis/cluster/cloud/v1alpha1"
)

func targets(t *testing.T) client.Reader {
	scheme := runtime.NewScheme()
	if err := apis.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	server := &cloud.Server{}
	server.Name = "web"
	meta.SetExternalName(server, "9007199254740995")
	objects := []client.Object{server}
	for name, id := range map[string]string{"a": "9007199254740993", "b": "7", "c": "12345678", "d": "9007199254740992", "bad": "abc"} {
		n := &cloud.Network{}
		n.Name, n.Labels = name, map[string]string{"good": fmt.Sprint(name != "bad")}
		n.Status.AtProvider.Public = new(name == "a")
		meta.SetExternalName(n, id)
		objects = append(objects, n)
	}
	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
}

func wantParameters(t *testing.T, resolveErr error, r resource.Terraformed, want string) {
	t.Helper()
	params, err := r.GetParameters()
	if got, _ := json.Marshal(params); resolveErr != nil || err != nil || string(got) != want {
		t.Errorf("Terraform gets %s (errors: %v, %v), want %s", got, resolveErr, err, want)
	}
}

func TestSDKReferences(t *testing.T) {
	s := &cloud.Server{}
	s.Spec.ForProvider = cloud.ServerParameters{
		NetworkIDRef:    &xpv2.Reference{Name: "a"},
		PeerIdsSelector: &xpv2.Selector{MatchLabels: map[string]string{"good": "true"}},
		PublicRef:       &xpv2.Reference{Name: "b"},
	}
	wantParameters(t, s.ResolveReferences(t.Context(), targets(t)), s,
		`{"network_id":9007199254740993,"peer_ids":[7,12345678,9007199254740992,9007199254740993],"public":false}`)

	r := &cloud.Route{}
	r.Spec.ForProvider = cloud.RouteParameters{
		NetworkIDRef: &xpv2.Reference{Name: "c"},
		Via:          &cloud.ViaParameters{ServerIDRef: &xpv2.Reference{Name: "web"}},
	}
	wantParameters(t, r.ResolveReferences(t.Context(), targets(t)), r, `{"network_id":12345678,"via":{"server_id":9007199254740995}}`)
}

func TestFrameworkReferences(t *testing.T) {
	f := &cloud.Firewall{}
	f.Spec.ForProvider = cloud.FirewallParameters{
		NetworkIDRef: &xpv2.Reference{Name: "a"},
		ServerIDRef:  &xpv2.Reference{Name: "web"},
		PeerIdsRefs:  []xpv2.Reference{{Name: "a"}, {Name: "d"}},
		PublicRef:    &xpv2.Reference{Name: "a"},
	}
	wantParameters(t, f.ResolveReferences(t.Context(), targets(t)), f,
		`{"network_id":9007199254740993,"peer_ids":[9007199254740993,9007199254740992],"public":true,"server_id":9007199254740995}`)
}

func TestBadValueIsAnError(t *testing.T) {
	f := &cloud.Firewall{}
	f.Spec.ForProvider.NetworkIDRef = &xpv2.Reference{Name: "bad"}
	err := fmt.Sprint(f.ResolveReferences(t.Context(), targets(t)))
	for _, part := range []string{"networkId", "bad", `"abc"`} {
		if !strings.Contains(err, part) {
			t.Errorf("the error %q does not name %s", err, part)
		}
	}
	wantParameters(t, nil, f, "{}")
}
