package shapes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

// build returns the provider's module, and the environment in which its cluster scope finds the plugin.
func build(t *testing.T, name string, direct bool) (dir string, env []string) {
	dir = rig.CopyModule(t, rig.Path("examples", "provider-inprocess"), name)
	for _, name := range []string{
		"config", "cmd/api", "internal/acme", "internal/tfsdk", "internal/tfframework/crud.go", "internal/tfframework/resources.go",
	} {
		rig.Must(t, os.RemoveAll(filepath.Join(dir, name)))
	}
	rig.Must(t, os.CopyFS(dir, os.DirFS("testdata")))
	rig.Replace(t, filepath.Join(dir, "internal/tfframework/provider.go"), "newNetwork, newFirewall", "newGadget")
	generator := filepath.Join(dir, "cmd/generator/main.go")
	rig.Replace(t, generator, "pipeline.WithCRDs()",
		"pipeline.WithCRDs(), pipeline.ManifestReferences(), "+
			"pipeline.Integers(pipeline.FromSDK(tfsdk.New()), pipeline.FromFramework(tfframework.New()))")
	const internal = "github.com/typedref/typedref/examples/provider-inprocess/internal/"
	rig.Replace(t, generator, `"os"`, fmt.Sprintf("%q\n%q\n%q", "os", internal+"tfsdk", internal+"tfframework"))

	env = rig.AcmeTerraform(t, dir)
	rig.DumpAcmeSchema(t, dir, env)
	if direct {
		env = rig.WithPlugin(rig.GoDirect(t, dir))
		addLookup(t, dir)
	}
	rig.Generate(t, dir)
	return dir, env
}

// A site is one scope, and so one way to Terraform.
type site struct {
	*rig.Cluster

	t                     *testing.T
	vendor                *mock.Server
	apiVersion, namespace string
}

// manifest expands @key to a selector of that key of the Secret "values", and @@
// to a reference to a whole Secret.
func (s site) manifest(kind, name, forProvider string) string {
	namespace := "namespace: default, "
	if s.namespace != "" {
		namespace = ""
	}
	words := strings.Fields(forProvider)
	for i, w := range words {
		if whole, ok := strings.CutPrefix(w, "@@"); ok {
			words[i] = fmt.Sprintf("{%sname: %s}", namespace, whole)
		} else if key, ok := strings.CutPrefix(w, "@"); ok {
			words[i] = fmt.Sprintf("{%sname: values, key: %s}", namespace, key)
		}
	}
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: %q}\n"+
		"spec: {writeConnectionSecretToRef: {%sname: %[3]s}, forProvider: {name: %[3]s, %[6]s}}\n",
		s.apiVersion, kind, name, s.namespace, namespace, strings.Join(words, " "))
}

func (s site) create(kind, name, forProvider string) rig.Object {
	s.t.Helper()
	return s.Create(s.t, s.manifest(kind, name, forProvider))[0]
}

// wantAtVendor waits for fields to have some JSON texts.
func (s site) wantAtVendor(o rig.Object, fields map[string]string) {
	s.t.Helper()
	rig.Eventually(s.t, func() error {
		for path, want := range fields {
			if got := s.vendor.Field("thing", o.ExternalName(s.t), path); got != want {
				return errors.Errorf("%s: the vendor's %s is %s, want %s; %s", o, path, got, want, o.Field(s.t, "status.conditions"))
			}
		}
		return nil
	})
}
