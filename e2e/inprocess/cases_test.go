package inprocess

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/rig"
)

// A scenario is run in one scope on one kind: a Server, which is SDKv2, or a
// Firewall, which is Framework and has a numeric id. Each has the same fields.
// name is unique to the run, and so is id, which the vendor does not hand out.
type scenario struct {
	scope

	kind, name, id string
	// restart returns when every scenario has called it or ended, and the
	// provider has been replaced by one with no memory and no files.
	restart func()
}

const allIDs = "[" + small + "," + long + "," + even + "," + odd + "]"

// waitExact waits for spec, status and the vendor to agree on these values.
func (s scenario) waitExact(t *testing.T, o rig.Object, networkID, peerIDs string) {
	t.Helper()
	s.waitVendor(t, vendorPath(t, o), fmt.Sprintf(`"network_id":%s,"peer_ids":%s`, networkID, peerIDs))
	for _, at := range []string{"spec.forProvider", "status.atProvider"} {
		o.WaitField(t, at+".networkId", networkID)
		o.Wait(t, func(u *unstructured.Unstructured) error {
			var ids []int64
			_ = json.Unmarshal([]byte(rig.Field(u, at+".peerIds")), &ids) // None yet is not a match.
			slices.Sort(ids)
			if got, _ := json.Marshal(ids); string(got) != peerIDs {
				return errors.Errorf("%s.peerIds is %s, want %s", at, got, peerIDs)
			}
			return nil
		})
	}
	o.WaitField(t, "status.atProvider.id", `"`+o.ExternalName(t)+`"`)
	waitReady(t, o)
}

// settle has the resource reconciled once more.
func (s scenario) settle(t *testing.T, o rig.Object) {
	t.Helper()
	s.provider.Reconcile(t, o)
	waitReady(t, o)
}

func (s scenario) delete(t *testing.T, o rig.Object, path string) {
	t.Helper()
	// For 30 seconds after a create, Crossplane does not believe "not found".
	o.Patch(t, `{"metadata":{"annotations":{"crossplane.io/external-create-pending":null,"crossplane.io/external-create-succeeded":null}}}`)
	u := o.Get(t)
	rig.Must(t, s.Client.Delete(t.Context(), u))
	s.waitVendor(t, path, "not found")
	s.hurry(t, o)
	rig.Eventually(t, func() error {
		if err := s.Client.Get(t.Context(), client.ObjectKeyFromObject(u), u); !kerrors.IsNotFound(err) {
			return errors.Errorf("%s is still there: %s", o, rig.Field(u, "status.conditions"))
		}
		return nil
	})
}

// hurry cuts short the wait after failed reconciles, which grows to a minute.
func (s scenario) hurry(t *testing.T, o rig.Object) {
	t.Helper()
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(o.APIVersion)
	u.SetKind(o.Kind)
	u.SetNamespace(o.Namespace)
	u.SetName(o.Name)
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"hurry":%q}}}`, rand.Text())
	rig.Must(t, client.IgnoreNotFound(s.Client.Patch(t.Context(), u, client.RawPatch(types.MergePatchType, patch))))
}

// literals: create, restart, update to the neighbouring ID, delete.
func literals(t *testing.T, s scenario) {
	o := s.create(t, s.kind, s.name, "", "networkId: "+odd+", peerIds: "+allIDs)
	s.waitExact(t, o, odd, allIDs)
	s.restart()
	s.settle(t, o)
	s.wantWrites(t, s.name, 1)

	o.Patch(t, `{"spec":{"forProvider":{"networkId":`+even+`}}}`)
	o.WaitCondition(t, "Synced", "False", "a tool may have rounded it", "--server-side --force-conflicts")
	o.ApplySpec(t, `{"forProvider":{"networkId":`+even+`}}`)
	s.waitExact(t, o, even, allIDs)
	o.Patch(t, `{"spec":{"forProvider":{"peerIds":[`+odd+`]}}}`)
	s.waitExact(t, o, even, "["+odd+"]")
	s.wantWrites(t, s.name, 3)
	s.delete(t, o, vendorPath(t, o))
}

// imports: late-initialization copies the vendor's values, and sends none back.
func imports(t *testing.T, s scenario) {
	s.seed(t, "/"+strings.ToLower(s.kind)+"s/"+s.id,
		fmt.Sprintf(`{"name":%q,"public":true,"network_id":%s,"peer_ids":%s}`, s.name, odd, allIDs))
	o := s.create(t, s.kind, s.name, s.id, "")
	s.waitExact(t, o, odd, allIDs)
	s.settle(t, o)
	s.restart()
	s.settle(t, o)
	s.waitExact(t, o, odd, allIDs)
	s.wantWrites(t, s.name, 1) // The seed.
}

// references: nothing is created before the targets, whose IDs are numbers.
func references(t *testing.T, s scenario) {
	o := s.create(t, s.kind, s.name, "", fmt.Sprintf(`networkIdRef: {name: %s-new}, publicSelector: {matchLabels: {name: %[1]s-new}},
    peerIdsRefs: [{name: %s}, {name: %s}, {name: %s}, {name: %s}]`, s.name, "n"+small, "n"+long, "n"+even, "n"+odd))
	o.WaitCondition(t, "Synced", "False", s.name+"-new")
	o.WaitWarning(t, s.name+"-new")
	s.wantWrites(t, s.name, 0)

	network := s.create(t, "Network", s.name+"-new", "", "public: true")
	waitReady(t, network)
	s.hurry(t, o)
	id := network.ExternalName(t)
	s.waitVendor(t, vendorPath(t, network), `{"id":`+id+`,"name":"`+network.Name+`"`)
	s.waitVendor(t, vendorPath(t, o), `"public":true`)
	s.hurry(t, o)
	s.waitExact(t, o, id, allIDs)
	s.wantWrites(t, s.name, 1)
	s.wantWrites(t, network.Name, 1)
}

// observeNetworks makes the targets of references, by an Observe-only import.
func observeNetworks(t *testing.T, s scope, ids ...string) {
	var networks []rig.Object
	for _, id := range ids {
		networks = append(networks, s.create(t, "Network", "n"+id, id, "", "managementPolicies: [Observe]"))
	}
	for _, o := range networks {
		o.WaitField(t, "status.atProvider.id", `"`+o.Name[1:]+`"`)
		o.WaitField(t, "status.atProvider.name", `"seeded"`)
		waitReady(t, o)
	}
}

// refusedSpec: weight is a float64.
func refusedSpec(t *testing.T, s scenario) {
	o := s.create(t, s.kind, s.name, "", "")
	vendorPath(t, o)
	waitReady(t, o)
	o.Patch(t, `{"spec":{"forProvider":{"weight":`+odd+`}}}`)
	o.WaitCondition(t, "Synced", "False", "spec.forProvider.weight: "+odd, "int64")
	o.WaitWarning(t, "spec.forProvider.weight: "+odd)
	o.WaitField(t, "spec.forProvider.weight", odd)
	s.delete(t, o, vendorPath(t, o))
	s.wantWrites(t, s.name, 1)
}

// carriedQuota: the vendor answers a create with a large number, for an int64.
func carriedQuota(t *testing.T, s scenario) {
	o := s.create(t, s.kind, s.name, "", "networkId: "+rich)
	o.WaitField(t, "status.atProvider.quota", odd)
	o.WaitField(t, "spec.forProvider.quota", odd)
	s.settle(t, o)
	s.wantWrites(t, s.name, 1)
}

// retypedQuota: the example's config makes a network's quota an int64.
func retypedQuota(t *testing.T, s scenario) {
	o := s.create(t, "Network", s.name, "", "quota: "+odd)
	s.waitVendor(t, vendorPath(t, o), `"quota":`+odd)
	o.WaitField(t, "status.atProvider.quota", odd)
}

// refusedQuota: the vendor answers a create with a large number, for a float64.
// The new resource must not be lost.
func refusedQuota(t *testing.T, s scenario) {
	o := s.create(t, s.kind, s.name, "", "networkId: "+rich)
	o.WaitCondition(t, "Synced", "False", "status.atProvider.quota", odd, "int64")
	o.WaitWarning(t, "status.atProvider.quota", odd)
	if got := o.Field(t, "spec.forProvider.quota") + o.Field(t, "status.atProvider.quota"); got != "" {
		t.Errorf("the resource holds the quota %s", got)
	}
	path := vendorPath(t, o)
	s.restart()
	s.provider.Reconcile(t, o)
	s.delete(t, o, path)
	s.wantWrites(t, s.name, 1)
}

// route: a number in a templated ID, and one in an embedded singleton list. The
// Terraform provider builds its URLs from the network_id in its prior state.
func route(t *testing.T, s scenario, network string) {
	s.seed(t, "/servers/"+s.id, `{"name":"seeded"}`)
	o := s.create(t, "Route", s.name, "", fmt.Sprintf("networkId: %s, via: {serverId: %s}", network, s.id))
	o.WaitField(t, "status.atProvider.id", fmt.Sprintf(`"%s:%s"`, network, s.name))
	o.WaitField(t, "status.atProvider.via.serverId", s.id)
	s.restart()
	s.settle(t, o)
	path := "/networks/" + network + "/routes/" + s.name
	s.waitVendor(t, path, `"server_id":`+s.id)
	s.wantWrites(t, s.name, 1)

	// An update beside the large network_id, which cannot change in place.
	other := s.id + "1"
	s.seed(t, "/servers/"+other, `{"name":"seeded"}`)
	o.Patch(t, `{"spec":{"forProvider":{"via":{"serverId":`+other+`}}}}`)
	s.waitVendor(t, path, `"server_id":`+other)
	o.WaitField(t, "status.atProvider.via.serverId", other)
	s.delete(t, o, path)
	s.wantWrites(t, s.name, 2)
	if wrong := s.requests(t, `\w+ /networks/`+even+`/routes/`); wrong != nil {
		t.Errorf("the vendor was asked about the wrong network: %q", wrong)
	}
}

// referenceToObserved is a short form of references.
func referenceToObserved(t *testing.T, s scenario) {
	observeNetworks(t, s.scope, odd)
	o := s.create(t, s.kind, s.name, "", "networkIdRef: {name: n"+odd+"}")
	s.waitVendor(t, vendorPath(t, o), `"network_id":`+odd)
}

// badName: an external name that cannot be the id.
func badName(t *testing.T, s scenario) {
	o := s.create(t, "Network", s.name, "abc", "")
	o.WaitCondition(t, "Synced", "False", `id: "abc"`, "crossplane.io/external-name")
	o.WaitWarning(t, `id: "abc"`)
	o.Delete(t)
	s.wantWrites(t, s.name, 0)
}

// badTarget: a reference whose target has no number to give.
func badTarget(t *testing.T, s scenario) {
	target := s.create(t, "Server", s.name+"-target", "abc", "", "managementPolicies: [Observe]")
	o := s.create(t, "Firewall", s.name, "", "serverIdRef: {name: "+target.Name+"}")
	o.WaitCondition(t, "Synced", "False", "serverId", target.Name, `"abc"`)
	o.WaitWarning(t, "serverId", target.Name, `"abc"`)
	o.Delete(t)
	s.wantWrites(t, s.name, 0)
}
