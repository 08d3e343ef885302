package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const (
	newSchema = `{"format_version":"1.0","provider_schemas":{"example.com/acme/t":{
		"provider":{"block":{"attributes":{"api_token":{"type":"string","required":true},"token_url":{"type":"string","optional":true},
			"ca_file":{"type":"string","optional":true}}}},
		"resource_schemas":{
			"t_network":{"block":{"attributes":{"id":{"type":"string","computed":true},
				"slug":{"type":"string","required":true,"description":"Its slug."}}}},
			"t_server":{"block":{"attributes":{"id":{"type":"string","computed":true},"network_id":{"type":"number","required":true}}}}}}}}`
	lockFile = "# Written by Terraform.\nprovider \"other.example/acme/t\" {\n  version = \"1.2.3\"\n  hashes = [\"h1:a\"]\n}\n"
)

func newLine(flags string) string {
	return "new --schema @/schema.json --module example.com/new --replace " + corpus.Checkout() + " " + flags
}

func TestNew(t *testing.T) {
	t.Setenv(cache.Env, "off")
	w := newWorkspace(t, "")
	testmod.Write(t, w.dir, "schema.json", newSchema)
	testmod.Write(t, w.dir, ".terraform.lock.hcl", lockFile)
	testmod.Write(t, w.dir, "docs.yaml",
		"resources:\n  t_server: {description: Runs things., argumentDocs: {network_id: '- (Required) Where it runs.'}}\n")
	testmod.Write(t, w.dir, "typedref.yaml", `prefix: t
module: example.com/old
follow: false # Not yet.
version: v1beta1
metadata: docs.yaml
resources:
  t_network: {plural: nets, externalName: {parameter: slug}}
  t_server:
`)
	w.run(newLine("--out @/out --config @/typedref.yaml --suggest --scopes cluster,namespaced"), 0,
		"api_token is named as a secret",
		"ca_file is named as a file, so a namespace's ProviderConfig refuses it", "1 suggested references",
		"Next:\n  cd "+filepath.Join(w.dir, "out")+"\n  make try ")
	out := filepath.Join(w.dir, "out")
	for _, file := range []string{"go.mod", "README.md", "config/configure.go"} {
		info, err := os.Stat(filepath.Join(out, file))
		if err != nil || info.Mode()&0o111 != 0 {
			t.Errorf("%s is missing, or git would take it for a program: %v", file, err)
		}
	}
	for file, wants := range map[string][]string{
		"typedref.yaml": {"module: example.com/new", "follow: false # Not yet.",
			"orderDeletion: true", "integers: ids", "requireReferences: true",
			"api_token: sensitive: true", "ca_file: clusterOnly: true",
			"source: example.com/acme/t", "version: 1.2.3", "network_id: {terraformName: t_network, attribute: id} # suggested"},
		"package/crds/t.t.m.crossplane.io_nets.yaml": {"name: v1beta1"},
		"package/crds/t.t.crossplane.io_servers.yaml": {
			"Runs things.", "Where it runs.", "set networkId, networkIdRef or networkIdSelector",
		},
		"package/crds/t.m.crossplane.io_providerconfigs.yaml": {"required: - apiTokenSecretRef", "tokenUrl: type: string"},
		"docs/api/t.t.m.crossplane.io/server.md": {
			"| `networkId` | integer, **required** | Where it runs. |", "| `networkIdRef` | reference |",
			"examples-generated/namespaced/t/server.yaml",
		},
		"docs/api/t.m.crossplane.io/providerconfig.md":             {"| `apiTokenSecretRef` | Secret key, **required** |"},
		"examples-generated/namespaced/t/server.yaml":              {"networkIdRef: name: example"},
		"internal/controller/cluster/t/network/zz_controller.go":   {"NewNameAsExternalName"},
		"examples-generated/namespaced/clusterproviderconfig.yaml": {"apiTokenSecretRef: key: api_token name: example namespace: default"},
	} {
		for _, want := range wants {
			if got := strings.Join(strings.Fields(testmod.Read(t, out, file)), " "); !strings.Contains(got, want) {
				t.Errorf("%s lacks %q", file, want)
			}
		}
	}
	if strings.Contains(testmod.Read(t, out, "cmd/provider/zz_provider.go"), "Its slug.") {
		t.Error("the binary has descriptions")
	}
	w.run(newLine("--out @/out"), 1, "is not empty")

	// The command line and the repository's own generator agree, until that has configurators.
	const generate = "generate --schema @/out/config/schema.json --config @/out/typedref.yaml --out @/out --check"
	w.run(generate, 0, "up to date")
	configure := strings.NewReplacer("\t// p.Add", "\tp.Add", "\t// \tr.UseAsync = false",
		`r.Kind = "Fabric"`, "\t// })", "\t})").Replace(testmod.Read(t, out, "config/configure.go"))
	testmod.Write(t, out, "config/configure.go", configure)
	w.run(generate, 1, "has configurators", "make generate")
	testmod.Go(t, out, "run", "-ldflags=-s -w", "./cmd/generator")
	if !strings.Contains(testmod.Read(t, out, "apis/cluster/t/v1beta1/zz_fabric_types.go"), "type Fabric struct") ||
		testmod.Read(t, out, "config/configure.go") != configure {
		t.Error("the configurator was not used, or not kept")
	}
	w.run("docs --dir @/out", 0, "docs/api describes 9 kinds.")
	if index := testmod.Read(t, out, "docs/api/README.md"); !strings.Contains(index, "[Fabric]") || strings.Contains(index, "[Network]") {
		t.Errorf("the API reference has:\n%s", index)
	}
	deps := testmod.Go(t, out, "list", "-deps", "./cmd/provider")
	if strings.Contains(deps, "controller-tools") ||
		strings.Contains(deps, "typedref/internal/generate") || strings.Contains(deps, "typedref/pkg/types") {
		t.Error("the provider links the generator")
	}
}

func crdNames(t *testing.T, provider string) []string {
	t.Helper()
	names, err := fs.Glob(os.DirFS(filepath.Join(provider, "package", "crds")), "*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestNewIsNamespacedUntilTheClusterScopeIsAdded(t *testing.T) {
	t.Setenv(cache.Env, "off")
	const own = "prefix: t\nmodule: example.com/new\nrootGroup: t.example.com\nresources: {t_server: {shortGroup: ''}}\n"
	for flags, groups := range map[string]struct{ namespaced, cluster string }{
		"":                         {"t.m.crossplane.io", "t.crossplane.io"},
		"--config @/typedref.yaml": {"t.m.example.com", "t.example.com"},
	} {
		w := newWorkspace(t, own)
		testmod.Write(t, w.dir, "schema.json", newSchema)
		out := filepath.Join(w.dir, "out")

		w.run(newLine("--out @/out "+flags), 0)

		alone := crdNames(t, out)
		isOther := func(crd string) bool { return !strings.HasPrefix(crd, groups.namespaced+"_") }
		if !slices.Contains(alone, groups.namespaced+"_servers.yaml") || slices.ContainsFunc(alone, isOther) {
			t.Errorf("%q: the CRDs are %v", flags, alone)
		}

		config := testmod.Read(t, out, "typedref.yaml")
		testmod.Write(t, out, "typedref.yaml", strings.Replace(config, "scopes: [namespaced]", "scopes: [cluster, namespaced]", 1))
		w.run("generate --schema @/out/config/schema.json --config @/out/typedref.yaml --out @/out", 0)

		both := crdNames(t, out)
		if !slices.Contains(both, groups.cluster+"_servers.yaml") {
			t.Errorf("%q: with both scopes, the CRDs are %v", flags, both)
		}
		if diff := cmp.Diff(alone, slices.DeleteFunc(both, isOther)); diff != "" {
			t.Errorf("%q: the namespaced CRDs changed:\n%s", flags, diff)
		}
	}
}

func TestNewTakesScopesFromTheFlagAndThenTheConfig(t *testing.T) {
	t.Setenv(cache.Env, "off")
	for flags, want := range map[string]string{"": "scopes: [cluster] # Ours.", "--scopes namespaced": "scopes: [namespaced] # Ours."} {
		w := newWorkspace(t, "prefix: t\nmodule: example.com/new\nscopes: [cluster] # Ours.\nresources: {t_server: {}}\n")
		testmod.Write(t, w.dir, "schema.json", newSchema)

		w.run(newLine("--out @/out --config @/typedref.yaml "+flags), 0)

		if got := testmod.Read(t, w.dir, "out/typedref.yaml"); !strings.Contains(got, want) {
			t.Errorf("%q: want %q in:\n%s", flags, want, got)
		}
	}
}

func TestNewTakesAConfigWithKeysThatNeedThePluginItAdds(t *testing.T) {
	t.Setenv(cache.Env, "off")
	w := newWorkspace(t, "prefix: t\nmodule: example.com/new\nresources: {t_server: {replace: true}}\n")
	testmod.Write(t, w.dir, "schema.json", newSchema)

	w.run("plan FILES", 1, "replace needs a provider that runs from this file")
	w.run(newLine("--out @/out --config @/typedref.yaml"), 0)

	if got := testmod.Read(t, w.dir, "out/typedref.yaml"); !strings.Contains(got, "t_server: {replace: true}") {
		t.Errorf("the key is gone:\n%s", got)
	}
}

func TestAFailedNewLeavesNothing(t *testing.T) {
	t.Setenv(cache.Env, "off")
	w := newWorkspace(t, "prefix: t\nmodule: example.com/new\nresources: {t_server: {references: {network: {terraformName: t_server}}}}\n")
	testmod.Write(t, w.dir, "schema.json", newSchema)
	testmod.Write(t, w.dir, "broken.hcl", "provider {")
	testmod.Write(t, w.dir, "other.hcl", strings.ReplaceAll(lockFile, "acme/t", "acme/u"))
	if err := os.Mkdir(filepath.Join(w.dir, "empty"), 0o700); err != nil {
		t.Fatal(err)
	}
	before := testmod.Files(t, w.dir)
	for flags, says := range map[string]string{
		"--config @/typedref.yaml": `has no field "network"`,
		"--config @/none.yaml":     "cannot read the config",
		"--lock @/broken.hcl":      "or use --plugin-version",
		"--lock @/other.hcl":       "has no provider example.com/acme/t",
		"--plugin-version=latest":  `the plugin's version is "latest"`,
		"--replace @":              "is not a checkout of typedref",
		"--replace=":               "pass --replace",
		"--module=a\"b":            "module is",
		"--schema @/typedref.yaml": "terraform providers schema -json",
		"--provider other":         "set --provider to one of",
	} {
		for _, out := range []string{"@/a/b/c", "@/empty"} {
			w.run(newLine("--out "+out+" "+flags), 1, says)
		}
	}
	w.run(newLine("--out @/empty --scopes cluster,namespace"), 2, `unknown scope "namespace"`)
	w.run(newLine("--out @/empty --scopes="), 2, `unknown scope ""`)
	w.run(newLine("--out @/schema.json"), 1, "--out must be a folder")
	if diff := cmp.Diff(before, testmod.Files(t, w.dir)); diff != "" {
		t.Errorf("something is left:\n%s", diff)
	}
}
