package schemas

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	terraform "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// settingsSchema has a provider block that marks nothing as sensitive.
func settingsSchema(t *testing.T) string {
	type attributes = map[string]*terraform.SchemaAttribute
	text := &terraform.SchemaAttribute{AttributeType: cty.String, Optional: true}
	required := &terraform.SchemaAttribute{AttributeType: cty.String, Required: true}
	list := func(a attributes) *terraform.SchemaBlockType {
		return &terraform.SchemaBlockType{NestingMode: terraform.SchemaNestingModeList, Block: &terraform.SchemaBlock{Attributes: a}}
	}
	settings := &terraform.SchemaBlock{
		Attributes: attributes{
			"host":         text,
			"signing_key":  text,
			"ca_file":      text,
			"roots":        {AttributeType: cty.String, Optional: true, Description: "Path to the roots."},
			"credentials":  {AttributeType: cty.String, Optional: true, Description: "A path or the contents."},
			"search_paths": {AttributeType: cty.List(cty.String), Optional: true},
			"extra_files":  {AttributeType: cty.DynamicPseudoType, Optional: true},
			"http_headers": {AttributeType: cty.Map(cty.String), Optional: true},
			"helper": {Optional: true, AttributeNestedType: &terraform.SchemaNestedAttributeType{
				NestingMode: terraform.SchemaNestingModeSingle, Attributes: attributes{"command": required},
			}},
		},
		NestedBlocks: map[string]*terraform.SchemaBlockType{
			"exec":  list(attributes{"command": required}),
			"login": list(attributes{"role": text, "jwt": required, "cache_dir": text}),
		},
	}
	id := attributes{"id": {AttributeType: cty.String, Computed: true}}
	return writeSchema(t, settings, map[string]*terraform.Schema{"t_net": {Block: &terraform.SchemaBlock{Attributes: id}}})
}

// A configKind is one of the three kinds that hold settings.
type configKind struct{ group, kind, namespace string }

func configKinds() (tenant, shared, cluster configKind) {
	return configKind{"t.m.crossplane.io", "ProviderConfig", "default"},
		configKind{"t.m.crossplane.io", "ClusterProviderConfig", ""},
		configKind{"t.crossplane.io", "ProviderConfig", ""}
}

// manifest takes a spec in which SECRET stands for a key of a Secret.
func (k configKind) manifest(name, spec string) string {
	secret := "{name: a, key: b, namespace: default}"
	if k.namespace != "" {
		secret = "{name: a, key: b}"
	}
	return fmt.Sprintf("apiVersion: %s/v1beta1\nkind: %s\nmetadata: {name: %s, namespace: %q}\nspec: {%s}\n",
		k.group, k.kind, name, k.namespace, strings.ReplaceAll(spec, "SECRET", secret))
}

// try wants an error that has refusal, or none if that is empty.
func (k configKind) try(t *testing.T, c *rig.Cluster, validate, spec, refusal string) {
	t.Helper()
	_, err := c.Kubectl(k.manifest("tried", spec), "create", "--dry-run=server", "--validate="+validate, "-f", "-")
	if (err == nil) != (refusal == "") || !strings.Contains(fmt.Sprint(err), refusal) {
		t.Errorf("%v, %s: got %v, want %q", k, spec, err, refusal)
	}
}

const notInANamespace = " can reach files or commands in the provider's pod, so a namespace's ProviderConfig cannot set it"

func TestOnlyClusterWideConfigsNameFilesAndCommands(t *testing.T) {
	p := newProject(t, settingsSchema(t)).scaffold("--scopes", "cluster,namespaced")
	c := rig.Start(t)
	install(t, c, p.crdFiles())
	p.admitExamples(t, c, p.crdFiles())
	tenant, shared, cluster := configKinds()

	for field, spec := range map[string]string{
		"caFile":               "caFile: ca.pem",
		"roots":                "roots: ca.pem",
		"credentialsSecretRef": "credentialsSecretRef: SECRET",
		"searchPaths":          "searchPaths: [a]",
		"extraFiles":           "extraFiles: {a: b}",
		"exec":                 "exec: [{command: login}]",
		"helper":               "helper: {command: login}",
		"cacheDir":             "login: [{jwtSecretRef: SECRET}, {jwtSecretRef: SECRET, cacheDir: a}]",
	} {
		// A client that does not validate is told too.
		tenant.try(t, c, "ignore", spec, field+notInANamespace)
		shared.try(t, c, "strict", spec, "")
		cluster.try(t, c, "strict", spec, "")
	}
	for _, kind := range []configKind{tenant, shared, cluster} {
		kind.try(t, c, "strict", "host: a, signingKeySecretRef: SECRET, login: [{role: a, jwtSecretRef: SECRET}]", "")
		kind.try(t, c, "strict", "signingKey: a", `unknown field "spec.signingKey"`)
	}
}

func TestStoredConfigsKeepTheirSettings(t *testing.T) {
	const (
		config = "prefix: t\nmodule: " + module + "\nresources:\n  t_net:\nplugin:\n  source: acme/t\n  fields:\n"
		spec   = "signingKey: a, caFile: b, credentials: c, httpHeaders: {d: e}, exec: [{command: f}], login: [{jwt: g, cacheDir: h}]"
	)
	p, c := newProject(t, settingsSchema(t)), rig.Start(t)
	tenant, shared, cluster := configKinds()
	kinds := []configKind{tenant, shared, cluster}

	// A config that settles nothing gets warnings, and CRDs that take everything.
	testmod.Write(t, p.dir, "typedref.yaml", config)
	_, warnings := p.run("generate", "--config", "typedref.yaml", "--out", ".")
	install(t, c, p.crdFiles())
	stored := map[rig.Object]string{}
	for _, kind := range kinds {
		o := c.Apply(t, kind.manifest("stored", spec))[0]
		o.Patch(t, `{"metadata": {"finalizers": ["example.com/in-use"]}}`)
		stored[o] = o.Field(t, "spec")
	}

	// Their advice ends them.
	advised := config
	for _, m := range regexp.MustCompile("add `(.*?)` under plugin.fields").FindAllStringSubmatch(warnings, -1) {
		advised += "    " + m[1] + "\n"
	}
	p.generate(advised)
	typeCheck(t, p.dir)
	install(t, c, p.crdFiles())
	if t.Failed() {
		t.FailNow()
	}
	for _, kind := range kinds {
		rig.Eventually(t, func() error {
			_, err := c.Kubectl(kind.manifest("tried", "signingKeySecretRef: SECRET"), "create", "--dry-run=server", "-f", "-")
			return err
		})
		kind.try(t, c, "ignore", "signingKey: a", "signingKey is a credential: put it in a Secret, and name that in signingKeySecretRef")
	}
	tenant.try(t, c, "ignore", "caFile: b", "caFile"+notInANamespace)

	for o, want := range stored {
		if got := o.Field(t, "spec"); got != want {
			t.Errorf("%s has %s, and had %s", o, got, want)
		}
		o.Patch(t, `{"spec": {"host": "another"}}`)
		o.StartDeleting(t)
		o.Patch(t, `{"metadata": {"finalizers": null}}`)
		o.WaitGone(t)
	}
}
