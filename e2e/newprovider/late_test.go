package newprovider

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/pkg/errors"
	"k8s.io/client-go/rest"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// lateDiscovery stands before an API server, and denies each version of the provider's API the first few times that it is looked up.
type lateDiscovery struct {
	server http.Handler

	mu      sync.Mutex
	lookUps map[string]int
}

func (d *lateDiscovery) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if d.denies(r.URL.Path) {
		http.NotFound(w, r)
		return
	}
	d.server.ServeHTTP(w, r)
}

func (d *lateDiscovery) denies(path string) bool {
	if !regexp.MustCompile(`^/apis/null\.m\.crossplane\.io/\w+$`).MatchString(path) {
		return false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lookUps[path]++
	return d.lookUps[path] <= 4
}

// before returns a kubeconfig that leads to a cluster through d.
func (d *lateDiscovery) before(t *testing.T, c *rig.Cluster) string {
	address, err := url.Parse(c.Config.Host)
	rig.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(address)
	proxy.Transport, err = rest.TransportFor(c.Config)
	rig.Must(t, err)
	proxy.FlushInterval = -1 // A watch's events pass at once.
	d.server = proxy

	server, dir := httptest.NewServer(d), t.TempDir()
	t.Cleanup(server.Close)
	testmod.Write(t, dir, "kubeconfig", "current-context: late\ncontexts: [{name: late, context: {cluster: late}}]\n"+
		"clusters: [{name: late, cluster: {server: '"+server.URL+"'}}]\n")
	return filepath.Join(dir, "kubeconfig")
}

func TestAKindStartsWithNoErrorThoughDiscoveryIsBehindItsCRD(t *testing.T) {
	plugin := rig.Plugin(t, "null")
	dir := rig.New(t, "late", "--plugin", plugin)
	c, discovery := rig.Start(t), &lateDiscovery{lookUps: map[string]int{}}
	provider := c.Run(t, rig.Build(t, dir, "./cmd/provider"), append(rig.WithPlugin(plugin), "KUBECONFIG="+discovery.before(t, c)))
	rig.Eventually(t, func() error {
		if !provider.Running() {
			t.Fatal("the provider has ended")
		}
		if !strings.Contains(provider.Output(), "Starting workers") {
			return errors.New("the provider does not watch CRDs yet")
		}
		return nil
	})

	c.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	objects := c.Create(t, `apiVersion: null.m.crossplane.io/v1beta1
kind: ClusterProviderConfig
metadata: {name: default}
spec: {}
---
apiVersion: null.m.crossplane.io/v1alpha1
kind: Resource
metadata: {name: first, namespace: default}
spec: {forProvider: {triggers: {round: first}}}`)
	objects[1].WaitReady(t)
	objects[0].WaitField(t, "status.users", "1")

	for _, version := range []string{"v1alpha1", "v1beta1"} {
		if discovery.denies("/apis/null.m.crossplane.io/" + version) {
			t.Errorf("the provider has found %s in another way, so it was not late", version)
		}
	}
	for line := range strings.Lines(provider.Output()) {
		if strings.Contains(line, "level=ERROR") {
			t.Errorf("the provider logs %s", line)
		}
	}
}
