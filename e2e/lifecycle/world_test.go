package lifecycle

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	terraform "github.com/hashicorp/terraform-json"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// A world is a cluster with one plugin's provider, which never polls.
type world struct {
	*rig.Cluster

	t         *testing.T
	provider  *rig.Provider
	vendor    vendor
	variables map[string]string
	// kinds is by Terraform's names.
	kinds map[string]schema.GroupVersionKind
	// given creates each object when it is first asked for.
	given map[string]func() (*object, error)
}

func newWorld(t *testing.T, p plugin, f fixtures) *world {
	binary := rig.Plugin(t, p.name)
	dir := rig.New(t, "lifecycle-"+p.name, "--plugin", binary)
	checkCoverage(t, dir, f)
	provider := rig.Build(t, dir, "./cmd/provider")

	w := &world{Cluster: rig.Start(t), t: t, vendor: p.start(t), variables: newPEMs(t), given: map[string]func() (*object, error){}}
	maps.Copy(w.variables, w.vendor.variables)
	w.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	w.kinds = readKinds(t, dir, f.Version)
	for name, g := range f.Given {
		w.given[name] = sync.OnceValues(func() (*object, error) {
			o := w.object(g.Resource, "given-"+name)
			return o, o.create(g.ForProvider)
		})
	}

	const secret = "{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: vendor}, stringData: {credential: %q}}"
	const config = "{apiVersion: %s.m.crossplane.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}, spec: {%s}}"
	w.Create(t, fmt.Sprintf(secret, w.vendor.credential))
	w.Create(t, fmt.Sprintf(config, p.name, w.vendor.settings))
	w.provider = w.Run(t, provider, rig.WithPlugin(binary), "--debug", "--poll=24h", "--max-reconcile-rate=50")
	return w
}

// checkCoverage wants one fixture or one reason for each resource of the plugin's schema.
func checkCoverage(t *testing.T, dir string, f fixtures) {
	var file terraform.ProviderSchemas
	rig.Must(t, json.Unmarshal([]byte(testmod.Read(t, dir, "config/schema.json")), &file))
	var resources []string
	for _, provider := range file.Schemas {
		resources = slices.Sorted(maps.Keys(provider.ResourceSchemas))
	}

	diff := cmp.Diff(resources, f.resources())
	if diff != "" {
		t.Errorf("the schema's resources (-) are not those with a fixture or a reason (+):\n%s", diff)
	}
}

// readKinds returns the names that new has chosen.
func readKinds(t *testing.T, dir, version string) map[string]schema.GroupVersionKind {
	var config struct {
		Prefix    string
		Plugin    struct{ Version string }
		Resources map[string]struct{ Kind, ShortGroup string }
	}
	rig.Must(t, yaml.Unmarshal([]byte(testmod.Read(t, dir, "typedref.yaml")), &config))
	if config.Plugin.Version != version {
		t.Fatalf("the plugin has version %s, and the fixtures are for %s", config.Plugin.Version, version)
	}

	kinds := map[string]schema.GroupVersionKind{}
	for name, r := range config.Resources {
		group := strings.TrimPrefix(r.ShortGroup+"."+config.Prefix+".m.crossplane.io", ".")
		kinds[name] = schema.GroupVersionKind{Group: group, Version: "v1alpha1", Kind: r.Kind}
	}
	return kinds
}
