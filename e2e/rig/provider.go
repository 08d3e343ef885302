package rig

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pkg/errors"
)

// A Provider is a provider binary that runs against a cluster.
type Provider struct {
	*Process

	cluster *Cluster
	user    string
	temp    string
	audit   audit
}

// Run starts a provider with KUBECONFIG set, on top of env.
func (c *Cluster) Run(t testing.TB, binary string, env []string, args ...string) *Provider {
	t.Helper()
	return c.RunAs(t, "system:masters", binary, env, args...)
}

// RunAs is Run with only the rights of a group.
func (c *Cluster) RunAs(t testing.TB, group, binary string, env []string, args ...string) *Provider {
	t.Helper()
	// Not t.TempDir: Terraform plugins put sockets here, whose paths must be short.
	temp, err := os.MkdirTemp("", "p")
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	p := &Provider{cluster: c, user: "provider-" + rand.Text(), temp: temp}
	env = append([]string{
		"KUBECONFIG=" + c.kubeconfig(t, p.user, group), "TMPDIR=" + temp, "METRICS_BIND_ADDRESS=0", "HEALTH_PROBE_BIND_ADDRESS=0",
	}, env...)
	p.Process = startProcess(t, binary, env, args...)
	return p
}

// StartAcmeAPI runs cmd/api of the in-process example, or of a copy of it, and returns its address.
func (c *Cluster) StartAcmeAPI(t testing.TB, module string) (endpoint string) {
	t.Helper()
	api := c.Run(t, Build(t, module, "./cmd/api"), nil, "--port=0")
	Eventually(t, func() error {
		endpoint = regexp.MustCompile(`http://\S+\n`).FindString(api.Output())
		if endpoint == "" {
			return errors.New("the vendor's API has not printed its address")
		}
		return nil
	})
	return strings.TrimSpace(endpoint)
}

// Restart kills the provider, if it runs, and starts it as a new pod would
// start: without its Terraform workspaces.
func (p *Provider) Restart(t testing.TB) {
	t.Helper()
	p.Kill()
	Eventually(t, func() error { return os.RemoveAll(p.temp) })
	Must(t, os.Mkdir(p.temp, 0o700))
	p.Start(t)
}

// Files returns the regular files in the provider's temporary folder.
func (p *Provider) Files(t testing.TB) (names []string) {
	t.Helper()
	Must(t, fs.WalkDir(os.DirFS(p.temp), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// Reconcile makes the provider reconcile an object, and waits for the status
// write that ends a reconcile.
func (p *Provider) Reconcile(t testing.TB, o Object) {
	t.Helper()
	mapping, err := p.cluster.Client.RESTMapper().RESTMapping(o.stub().GroupVersionKind().GroupKind())
	Must(t, err)
	end := Request{"update", mapping.Resource.Group, mapping.Resource.Resource, "status", o.Namespace, o.Name, http.StatusOK}
	seen := len(p.readRequests(t))
	o.requestReconcile(t)
	Eventually(t, func() error {
		if !slices.Contains(p.readRequests(t)[seen:], end) {
			return errors.Errorf("%s was not reconciled", o)
		}
		return nil
	})
}

func (o Object) requestReconcile(t testing.TB) {
	t.Helper()
	o.Patch(t, fmt.Sprintf(`{"metadata":{"annotations":{"crossplane.io/reconcile-requested-at":%q}}}`, rand.Text()))
}

// ShowsNoSecret looks wherever the provider writes, but for Secrets. Every value that must stay hidden has "hush".
func (p *Provider) ShowsNoSecret(t testing.TB) {
	t.Helper()
	stored, err := p.cluster.Kubectl("", "get", "managed,events", "--all-namespaces", "--output=yaml")
	Must(t, err)
	for line := range strings.Lines(stored + p.Output()) {
		if strings.Contains(line, "hush") || strings.Contains(line, "REDACTED") || strings.Contains(line, "\x1b") {
			t.Errorf("shown: %.1500s", line)
		}
	}
}
