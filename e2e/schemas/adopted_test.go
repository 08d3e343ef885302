package schemas

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"
	terraform "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/pkg/pipeline"
)

// olderCRD has the policy of crossplane-runtime v1.12, and no other.
const olderCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: hosts.t.example.com}
spec:
  group: t.example.com
  names: {kind: Host, plural: hosts}
  scope: Cluster
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {forProvider: {type: object}, managementPolicy: {type: string}}}
`

func TestAnAdoptedCRDTakesWhatTheOlderOneDid(t *testing.T) {
	host := func(name, spec string) string {
		return fmt.Sprintf("# YAML\n{apiVersion: t.example.com/v1alpha1, kind: Host, metadata: {name: %s}, spec: {%s}}", name, spec)
	}
	c, dir := rig.Start(t), testmod.New(t, module)
	testmod.Write(t, dir, "older.yaml", olderCRD)
	c.InstallCRDs(t, filepath.Join(dir, "older.yaml"))
	observed := c.Apply(t, host("observed", "managementPolicy: ObserveOnly, forProvider: {}"))[0]

	// The wide one has as many rules as a CRD can afford.
	schema := writeSchema(t, nil, map[string]*terraform.Schema{
		"t_wide": {Block: wide()},
		"t_host": {Block: &terraform.SchemaBlock{Attributes: map[string]*terraform.SchemaAttribute{
			"token": {AttributeType: cty.String, Required: true, Sensitive: true},
			"note":  {AttributeType: cty.String, Optional: true},
		}}},
	})
	p := ujconfig.NewProvider([]byte(testmod.Read(t, "", schema)), "t", module, nil, ujconfig.WithRootGroup("example.com"))
	rig.Must(t, pipeline.Generate(p, nil, dir, pipeline.WithCRDs(), pipeline.KeepManagementPolicy(), pipeline.WithOutput(io.Discard)))
	c.InstallCRDs(t, filepath.Join(dir, "package", "crds"))

	observed.WaitField(t, "spec.managementPolicies", `["*"]`)
	observed.Patch(t, `{"spec": {"forProvider": {"note": "edited"}}}`)
	if got := observed.Field(t, "spec.managementPolicy"); !strings.Contains(got, "ObserveOnly") {
		t.Errorf("the stored policy is now %s", got)
	}
	const token, missing = "tokenSecretRef: {namespace: a, name: b, key: c}", "tokenSecretRef is a required parameter"
	for spec, want := range map[string]string{
		"forProvider: {}": missing,
		"forProvider: {}, managementPolicy: OrphanOnDelete":     missing,
		"forProvider: {}, managementPolicy: ObserveOnly":        "",
		"forProvider: {}, managementPolicies: [Observe]":        "",
		"forProvider: {" + token + "}, initProvider: {note: a}": "",
	} {
		_, err := c.Kubectl(host("new", spec), "create", "--dry-run=server", "-f", "-")
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}
