package inprocess

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/e2e/rig"
)

// The vendor starts with a network of each of these IDs.
const (
	small = "7"
	long  = "12345678"
	odd   = "9007199254740993" // 2^53+1
	even  = "9007199254740992" // what a float64 makes of it
	// The members of this network inherit a quota of 2^53+1.
	rich = "99"
)

// A world is a cluster, the provider and the vendor's API.
type world struct {
	*rig.Cluster

	provider *rig.Provider
	endpoint string
}

func example() string {
	return rig.Path("examples", "provider-inprocess")
}

func start(t *testing.T, module string, env []string) *world {
	w := &world{Cluster: rig.Start(t)}
	w.InstallCRDs(t, filepath.Join(module, "package", "crds"))
	w.endpoint = w.StartAcmeAPI(t, module)
	for _, id := range []string{small, long, odd, even} {
		w.seed(t, "/networks/"+id, `{"name":"seeded","public":true}`)
	}
	w.seed(t, "/networks/"+rich, `{"name":"seeded","quota":`+odd+`}`)
	w.provider = w.Run(t, rig.Build(t, module, "./cmd/provider"), env, "-endpoint="+w.endpoint, "-max-reconcile-rate=50")
	return w
}

// variant generates a copy of the example after change has edited it.
func variant(t *testing.T, name string, change func(dir string)) string {
	dir := rig.CopyModule(t, example(), name)
	change(dir)
	rig.Generate(t, dir)
	return dir
}

func (w *world) call(t *testing.T, method, path, body string) (status int, answer string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, w.endpoint+path, strings.NewReader(body))
	rig.Must(t, err)
	resp, err := http.DefaultClient.Do(req)
	rig.Must(t, err)
	defer resp.Body.Close() //nolint:errcheck // Only read.
	data, err := io.ReadAll(resp.Body)
	rig.Must(t, err)
	return resp.StatusCode, strings.TrimSpace(string(data))
}

func (w *world) seed(t *testing.T, path, body string) {
	t.Helper()
	if status, answer := w.call(t, http.MethodPut, path, body); status != http.StatusOK {
		t.Fatalf("PUT %s: %s", path, answer)
	}
}

// waitVendor waits until the vendor's object holds the given JSON text.
func (w *world) waitVendor(t *testing.T, path, want string) {
	t.Helper()
	rig.Eventually(t, func() error {
		if _, got := w.call(t, http.MethodGet, path, ""); !strings.Contains(got, want) {
			return errors.Errorf("the vendor's %s is %s, want %s in it", path, got, want)
		}
		return nil
	})
}

// requests returns the lines of the vendor's log that match a pattern.
func (w *world) requests(t *testing.T, pattern string) []string {
	t.Helper()
	_, log := w.call(t, http.MethodGet, "/log", "")
	return regexp.MustCompile("(?m)^"+pattern+".*$").FindAllString(log, -1)
}

// wantWrites checks how often the vendor was sent an object of that name.
func (w *world) wantWrites(t *testing.T, name string, want int) {
	t.Helper()
	if got := w.requests(t, `.*"name":"`+name+`"`); len(got) != want {
		t.Errorf("want %d writes of %s, got %q", want, name, got)
	}
}

// A scope is an API group, and with it a sort of connector.
type scope struct {
	*world

	name, apiVersion, namespace string
}

func (w *world) scopes() []scope {
	return []scope{
		{w, "sync", "cloud.acme.crossplane.io/v1alpha1", ""},
		{w, "async", "cloud.acme.m.crossplane.io/v1alpha1", "default"},
	}
}

// create makes a resource whose name at the vendor is its own. It takes the
// inside of spec.forProvider, then any further lines of spec.
func (s scope) create(t *testing.T, kind, name, externalName, forProvider string, spec ...string) rig.Object {
	t.Helper()
	annotations := ""
	if externalName != "" {
		annotations = fmt.Sprintf("crossplane.io/external-name: %q", externalName)
	}
	if kind != "Route" {
		forProvider = "name: " + name + ", " + forProvider
	}
	return s.Create(t, fmt.Sprintf(`
apiVersion: %s
kind: %s
metadata: {name: %s, namespace: %q, labels: {name: %[3]s}, annotations: {%[5]s}}
spec:
  forProvider: {%s}
  %s
`, s.apiVersion, kind, name, s.namespace, annotations, forProvider, strings.Join(spec, "\n  ")))[0]
}

// vendorPath waits for the resource to have an external name.
func vendorPath(t *testing.T, o rig.Object) string {
	t.Helper()
	rig.Eventually(t, func() error {
		if o.ExternalName(t) == "" {
			return errors.Errorf("%s has no external name: %s", o, o.Field(t, "status.conditions"))
		}
		return nil
	})
	return "/" + strings.ToLower(o.Kind) + "s/" + o.ExternalName(t)
}

// waitReady does not ask for Synced's observedGeneration, as the rig's does:
// upjet's async in-process connectors leave it out.
func waitReady(t *testing.T, o rig.Object) {
	t.Helper()
	o.Wait(t, func(u *unstructured.Unstructured) error {
		var conditions []struct{ Type, Status string }
		_ = json.Unmarshal([]byte(rig.Field(u, "status.conditions")), &conditions) // None yet is not a match.
		for _, want := range []string{"Ready", "Synced"} {
			if !slices.Contains(conditions, struct{ Type, Status string }{want, "True"}) {
				return errors.Errorf("want %s=True", want)
			}
		}
		return nil
	})
}

// together runs subtests at once, and returns when all have ended.
func together(t *testing.T, cases map[string]func(*testing.T)) {
	var wg sync.WaitGroup
	for name, run := range cases {
		wg.Go(func() { t.Run(name, run) })
	}
	wg.Wait()
}
