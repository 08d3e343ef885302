package schemas

import (
	"path/filepath"
	"testing"

	terraform "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/e2e/rig"
)

func TestKubectlFindsEachKindByItsName(t *testing.T) {
	id := map[string]*terraform.SchemaAttribute{"id": {AttributeType: cty.String, Computed: true}}
	resources := map[string]*terraform.Schema{}
	for _, name := range []string{"t_database", "t_role", "t_grant", "t_grant_role", "t_build_secret", "t_build_agent", "t_provider_config"} {
		resources[name] = &terraform.Schema{Block: &terraform.SchemaBlock{Attributes: id}}
	}
	p := newProject(t, writeSchema(t, &terraform.SchemaBlock{}, resources)).scaffold()
	typeCheck(t, p.dir)

	c := rig.Start(t)
	install(t, c, p.crdFiles())
	_, err := c.Kubectl("", "create", "--recursive", "-f", filepath.Join(p.dir, "examples-generated"))
	rig.Must(t, err)

	for typed, want := range map[string]string{
		"database": "Database", "grantroles": "GrantRole", "buildsecret": "BuildSecret", "agent": "Agent",
		"providerconfig": "ProviderConfig", "tproviderconfig": "TProviderConfig",
		// Kubernetes' own Role wins, until the start of the group is added.
		"role": "", "role.t": "Role",
	} {
		got, err := c.Kubectl("", "get", typed, "-n", "default", "-o", "jsonpath={.items[*].kind}")
		if err != nil || got != want {
			t.Errorf("kubectl get %s finds %q, want %q (%v)", typed, got, want, err)
		}
	}
}
