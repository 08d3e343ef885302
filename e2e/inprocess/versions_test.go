package inprocess

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	"github.com/typedref/typedref/e2e/rig"
)

// edit replaces text in a file of a copy of the example.
func edit(t *testing.T, file, old, replacement string) {
	t.Helper()
	src, err := os.ReadFile(file)
	rig.Must(t, err)
	if !strings.Contains(string(src), old) {
		t.Fatalf("%s lacks %q", file, old)
	}
	rig.Must(t, os.WriteFile(file, []byte(strings.Replace(string(src), old, replacement, 1)), 0o600))
}

// configureFirewall adds to the configuration of a copy of the example.
func configureFirewall(t *testing.T, dir, code string) {
	t.Helper()
	edit(t, filepath.Join(dir, "config", "provider.go"), "addReferences(p)",
		`p.AddResourceConfigurator("acme_firewall", func(r *config.Resource) {`+code+"})\naddReferences(p)")
}

// vendorsQuota makes a firewall's quota a float64 that only the vendor sets.
const vendorsQuota = `r.TerraformResource.Schema["quota"].Optional = false`

// leftOutQuota: such a quota is large, and the resource works all the same.
func leftOutQuota(t *testing.T, s scenario) {
	o := s.create(t, s.kind, s.name, "", "networkId: "+rich)
	o.WaitCondition(t, "ValuesComplete", "False", "status.atProvider.quota", odd, "set the type of quota in acme_firewall to int64")
	waitReady(t, o)
	s.restart()
	o.Patch(t, `{"spec":{"forProvider":{"peerIds":[`+small+`]}}}`)
	s.waitExact(t, o, rich, "["+small+"]")
	s.waitVendor(t, vendorPath(t, o), `"quota":`+odd)
	if got := o.Field(t, "status.atProvider.quota"); got != "" {
		t.Errorf("status holds the quota %s", got)
	}
}

// TestVersions gives the cluster-scoped Firewall a second version, in which
// quota is an int64, and makes the namespaced one's quota the vendor's own.
func TestVersions(t *testing.T) {
	t.Parallel()
	module := variant(t, "inprocess-versions", func(dir string) {
		configureFirewall(t, dir, `if async { `+vendorsQuota+` } else {
			r.Version, r.PreviousVersions = "v1beta1", []string{"v1alpha1"}
			trconfig.Field(r, "quota", trconfig.AsInt64())
		}`)
		edit(t, filepath.Join(dir, "cmd", "generator", "main.go"), "pipeline.WithCRDs()",
			"pipeline.WithCRDs(), pipeline.AfterAll(pipeline.ConversionWebhook())")
		rig.Must(t, os.CopyFS(filepath.Join(dir, "cmd", "webhook"), os.DirFS("testdata/webhook")))
	})
	for name, c := range map[string]struct {
		args []string
		want string
	}{"hooked": {nil, odd}, "control": {[]string{"-plain"}, even}} {
		t.Run(name, func(t *testing.T) {
			cluster := rig.Start(t)
			serveConversions(t, cluster, module, c.args...)
			for written, read := range map[string]string{"v1alpha1": "v1beta1", "v1beta1": "v1alpha1"} {
				firewall := func(version string) rig.Object {
					return cluster.Object("cloud.acme.crossplane.io/"+version, "Firewall", "", written)
				}
				cluster.Create(t, fmt.Sprintf("{apiVersion: cloud.acme.crossplane.io/%s, kind: Firewall, metadata: "+
					"{name: %[1]s}, spec: {forProvider: {name: f, quota: %s, peerIds: [%s, %[2]s]}}}", written, odd, even))
				firewall(read).WaitField(t, "spec.forProvider.quota", c.want)
				// A client of the other version writes the whole object back.
				firewall(read).Patch(t, `{"spec":{"forProvider":{"public":true}}}`)
				firewall(written).WaitField(t, "spec.forProvider.public", "true")
				if c.want == odd {
					firewall(written).WaitField(t, "spec.forProvider.quota", odd)
				}
				firewall(written).WaitField(t, "spec.forProvider.peerIds", "["+even+","+odd+"]")
			}
		})
	}
	t.Run("status", func(t *testing.T) {
		// Without a webhook, the cluster-scoped controllers still need their CRD.
		edit(t, filepath.Join(module, firewallCRD), conversionOf(t, module), "")
		b := newBatch(start(t, module, nil))
		b.add(b.scopes()[1], "Firewall", "quota", leftOutQuota)
		b.run(t)
	})
}

const firewallCRD = "package/crds/cloud.acme.crossplane.io_firewalls.yaml"

func conversionOf(t *testing.T, module string) string {
	crd, err := os.ReadFile(filepath.Join(module, firewallCRD))
	rig.Must(t, err)
	_, stanza, _ := strings.Cut(string(crd), "\nspec:\n")
	stanza, _, _ = strings.Cut(stanza, "  group: ")
	return stanza
}

// serveConversions does what Crossplane does: it points the CRD at the webhook.
func serveConversions(t *testing.T, cluster *rig.Cluster, module string, args ...string) {
	dir, port := t.TempDir(), rig.FreePorts(t, 1)[0]
	certPEM, keyPEM, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	rig.Must(t, err)
	crd, err := os.ReadFile(filepath.Join(module, firewallCRD))
	rig.Must(t, err)
	for name, content := range map[string][]byte{"tls.crt": certPEM, "tls.key": keyPEM, "crd.yaml": crd} {
		rig.Must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	edit(t, filepath.Join(dir, "crd.yaml"), "service:\n          path: /convert",
		fmt.Sprintf("{url: 'https://127.0.0.1:%d/convert', caBundle: %s}", port, base64.StdEncoding.EncodeToString(certPEM)))
	webhook := cluster.Run(t, rig.Build(t, module, "./cmd/webhook"), nil, append(args, "-certs="+dir, fmt.Sprint("-port=", port))...)
	rig.Eventually(t, func() error {
		if !strings.Contains(webhook.Output(), "Serving webhook server") {
			return fmt.Errorf("the webhook has not started: %s", webhook.Output())
		}
		return nil
	})
	cluster.InstallCRDs(t, filepath.Join(dir, "crd.yaml"))
}
