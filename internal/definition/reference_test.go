package definition_test

import (
	"encoding/json"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/schema/refspec"
)

func TestReferencesOfANewProviderWaitUnlessTheyDecline(t *testing.T) {
	const resources = `
resources:
  t_r:
    references:
      name: {terraformName: t_r, attribute: name}
      zone: {terraformName: t_r, waitReady: false}
`
	inGo := func(p *config.Provider) {
		p.Resources["t_r"].References["tags"] = config.Reference{TerraformName: "t_r"}
	}
	for plugin, fromNew := range map[string]bool{"": false, "plugin: {source: a/t}": true} {
		c, err := project.ParseConfig([]byte("prefix: t\nmodule: example.com/t\n" + plugin + resources))
		if err != nil {
			t.Fatal(err)
		}
		schemas := map[string]json.RawMessage{"t_r": json.RawMessage(`{"block":{"attributes":{` + attributes + `}}}`)}
		waits := map[string]bool{}
		for path, ref := range definition.Build(definition.Input{Config: c,
			Schemas: schemas, Configure: inGo}).Cluster.Resources["t_r"].References {
			spec, err := refspec.Decode(ref.Extractor)
			if err != nil {
				t.Fatal(err)
			}
			waits[path] = spec.WaitReady
		}
		if diff := cmp.Diff(map[string]bool{"name": fromNew, "tags": fromNew, "zone": false}, waits); diff != "" {
			t.Errorf("with %q:\n%s", plugin, diff)
		}
	}
}
