package schemas

import (
	"fmt"
	"strings"
	"testing"

	terraform "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

func TestARequiredReferenceIsCheckedAtAdmission(t *testing.T) {
	type attributes = map[string]*terraform.SchemaAttribute
	required := attributes{"net_id": {AttributeType: cty.Number, Required: true}, "note": {AttributeType: cty.String, Optional: true}}
	blocks := map[string]*terraform.SchemaBlockType{
		"link":  {NestingMode: terraform.SchemaNestingModeList, MaxItems: 1, Block: &terraform.SchemaBlock{Attributes: required}},
		"route": {NestingMode: terraform.SchemaNestingModeList, Block: &terraform.SchemaBlock{Attributes: required}},
	}
	schema := writeSchema(t, nil, map[string]*terraform.Schema{
		"t_net":  {Block: &terraform.SchemaBlock{}},
		"t_host": {Block: &terraform.SchemaBlock{Attributes: required, NestedBlocks: blocks}},
	})
	const config = "prefix: t\nmodule: " + module + `
resources:
  t_net:
  t_host:
    references:
      net_id: {terraformName: t_net}
      link.net_id: {terraformName: t_net}
      route.net_id: {terraformName: t_net}
`
	c := rig.Start(t)
	for group, option := range map[string]string{"lax.example.com": "", "strict.example.com": "requireReferences: true\n"} {
		p := newProject(t, schema)
		p.generate(config + option + "scopes: [cluster]\nrootGroup: " + group)
		install(t, c, p.crdFiles())
	}
	for spec, refusal := range map[string]string{
		"forProvider: {}": "spec.forProvider.netId is a required parameter: " +
			"set netId, netIdRef or netIdSelector",
		"forProvider: {netId: 1}":                                                        "",
		"forProvider: {netIdRef: {name: a}}":                                             "",
		"forProvider: {netIdSelector: {matchLabels: {a: b}}}":                            "",
		"forProvider: {}, initProvider: {netIdRef: {name: a}}":                           "",
		"forProvider: {}, managementPolicies: [Observe]":                                 "",
		"forProvider: {netId: 1, link: [{note: a}]}":                                     "spec.forProvider.link.netId is a required parameter",
		"forProvider: {netId: 1, link: [{note: a}]}, initProvider: {link: [{netId: 2}]}": "",
		"forProvider: {netId: 1, link: [{netIdRef: {name: a}}], route: [{netId: 2}]}":    "",
		"forProvider: {netId: 1, route: [{netIdRef: {name: a}}, {note: a}]}":             "route[1]",
	} {
		for group, want := range map[string]string{"lax": "", "strict": refusal} {
			manifest := fmt.Sprintf("{apiVersion: t.%s.example.com/v1alpha1, kind: Host, metadata: {name: a}, spec: {%s}}", group, spec)
			_, err := c.Kubectl("# YAML\n"+manifest, "create", "--dry-run=server", "-f", "-")
			if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s, %s: got %v, want %q", group, spec, err, want)
			}
		}
	}
}

func TestACRDGetsNoMoreRulesThanItCanAfford(t *testing.T) {
	host, config := wide(), "prefix: t\nmodule: "+module+"\nrequireReferences: true\nresources:\n  t_host:\n    references:\n"
	host.NestedBlocks = map[string]*terraform.SchemaBlockType{}
	for i := range 16 {
		host.NestedBlocks[fmt.Sprint("block", i)] = &terraform.SchemaBlockType{NestingMode: terraform.SchemaNestingModeList,
			Block: &terraform.SchemaBlock{
				Attributes: map[string]*terraform.SchemaAttribute{"host_id": {AttributeType: cty.Number, Required: true}},
			}}
		config += fmt.Sprintf("      block%d.host_id: {terraformName: t_host}\n", i)
	}
	p := newProject(t, writeSchema(t, nil, map[string]*terraform.Schema{"t_host": {Block: host}}))
	testmod.Write(t, p.dir, "typedref.yaml", config)
	if _, stderr := p.run("generate", "--config", "typedref.yaml", "--out", "."); strings.Count(stderr, "is not checked at admission") != 1 {
		t.Errorf("want one warning, got:\n%s", stderr)
	}
	install(t, rig.Start(t), p.crdFiles())
}
