package vendors

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	terraform "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/plugin"
)

// A provider that is generated from the CLI's schema must accept the plugin, and be the same as from --plugin.
func TestASchemaIsAsTheCLIPrintsIt(t *testing.T) {
	env := rig.Terraform(t)
	for _, name := range []string{"datadog", "github", "postgresql", "random", "tls"} {
		printed, _ := rig.Schema(t, env, "hashicorp/"+name)
		var file terraform.ProviderSchemas
		rig.Must(t, json.Unmarshal(printed, &file))
		binary, err := plugin.Find(rig.Plugin(t, name))
		rig.Must(t, err)
		read, err := binary.ReadSchemas(t.Context())
		rig.Must(t, err)

		for _, want := range file.Schemas {
			for part, pair := range map[string][2]any{
				"settings": {want.ConfigSchema, read.ConfigSchema}, "resources": {want.ResourceSchemas, read.ResourceSchemas},
			} {
				if diff := cmp.Diff(pair[0], pair[1], cmp.Comparer(cty.Type.Equals), cmpopts.EquateEmpty()); diff != "" {
					t.Errorf("%s: the %s differ:\n%.3000s", name, part, diff)
				}
			}
		}
	}
}
