package load

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/e2e/rig"
)

const (
	apiVersion = "cloud.acme.crossplane.io/v1alpha1"
	targets    = 100
	resources  = 500
	groups     = 10
)

// TestLoad has each Server select one Network, and a set of them: a group of
// ten, or for every fiftieth Server all hundred.
func TestLoad(t *testing.T) {
	dir := rig.Path("examples", "provider-inprocess")
	provider := rig.Build(t, dir, "./cmd/provider")
	c := rig.Start(t)
	c.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	endpoint := c.StartAcmeAPI(t, dir)
	p := c.Run(t, provider, nil, "--endpoint="+endpoint, "--max-reconcile-rate=100")

	for i := range targets {
		c.Create(t, fmt.Sprintf(`{apiVersion: %s, kind: Network, metadata: {name: n%d, labels: {index: "%[2]d", group: "%d", all: "true"}},
			spec: {forProvider: {name: n%[2]d}}}`, apiVersion, i, i%groups))
	}
	networks, ids := allReady(t, c, "Network", "n", targets), make([]int64, targets)
	for i := range ids {
		var err error
		ids[i], err = strconv.ParseInt(meta.GetExternalName(networks[i]), 10, 64)
		rig.Must(t, err)
	}

	seen := len(p.Requests(t))
	for i := range resources {
		peers := fmt.Sprintf(`group: "%d"`, i%groups)
		if i%50 == 0 {
			peers = `all: "true"`
		}
		c.Create(t, fmt.Sprintf(`{apiVersion: %s, kind: Server, metadata: {name: s%d}, spec: {forProvider: {name: s%[2]d,
			networkIdSelector: {matchLabels: {index: "%d"}}, peerIdsSelector: {matchLabels: {%s}}}}}`, apiVersion, i, i%targets, peers))
	}
	servers := allReady(t, c, "Server", "s", resources)
	report(t, p.Requests(t)[seen:])

	for i, server := range servers {
		var peers []int64
		for j, id := range ids {
			if i%50 == 0 || j%groups == i%groups {
				peers = append(peers, id)
			}
		}
		slices.Sort(peers)
		want := fmt.Sprint(ids[i%targets], peers)
		for _, place := range []string{"spec.forProvider", "status.atProvider"} {
			var got struct {
				NetworkID int64
				PeerIDs   []int64
			}
			rig.Must(t, json.Unmarshal([]byte(rig.Field(server, place)), &got))
			if place == "status.atProvider" {
				slices.Sort(got.PeerIDs) // Terraform orders a set as it likes.
			}
			if got := fmt.Sprint(got.NetworkID, got.PeerIDs); got != want {
				t.Fatalf("%s of %s has %s, want %s", place, server.GetName(), got, want)
			}
		}
		if got := atVendor(t, endpoint+"/servers/"+meta.GetExternalName(server)); got != want {
			t.Fatalf("the vendor has %s for %s, want %s", got, server.GetName(), want)
		}
	}
}

// allReady waits for the objects prefix0, prefix1 and so on, and returns them.
func allReady(t *testing.T, c *rig.Cluster, kind, prefix string, n int) []*unstructured.Unstructured {
	t.Helper()
	ready := make([]*unstructured.Unstructured, n)
	for i := range ready {
		c.Object(apiVersion, kind, "", prefix+strconv.Itoa(i)).Wait(t, func(u *unstructured.Unstructured) error {
			ready[i] = u
			return rig.Ready(u)
		})
	}
	return ready
}

func atVendor(t *testing.T, url string) string {
	t.Helper()
	resp, err := http.Get(url)
	rig.Must(t, err)
	defer resp.Body.Close() //nolint:errcheck // Only read.
	var got struct {
		NetworkID int64   `json:"network_id"`
		PeerIDs   []int64 `json:"peer_ids"`
	}
	rig.Must(t, json.NewDecoder(resp.Body).Decode(&got))
	return fmt.Sprint(got.NetworkID, got.PeerIDs)
}

// report logs the requests by sort, and checks those that resolution answers for.
func report(t *testing.T, requests []rig.Request) {
	t.Helper()
	counts := map[string]int{}
	for _, r := range requests {
		counts[fmt.Sprintf("%s %s %d", r.Verb, filepath.Join(r.Resource, r.Subresource), r.Code)]++
		if r.Verb == "get" || r.Verb == "list" {
			t.Errorf("a read missed the cache: %+v", r)
		}
	}
	for _, sort := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%-28s %6.2f per resource", sort, float64(counts[sort])/resources)
	}
	t.Logf("%-28s %6.2f per resource", "all", float64(len(requests))/resources)
	// Only the resolver patches a managed resource.
	if n := counts["patch servers 200"]; n != resources {
		t.Errorf("%d resolutions were stored, want one for each of %d resources", n, resources)
	}
}
