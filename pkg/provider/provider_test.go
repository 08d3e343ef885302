package provider

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
)

func TestTheDefinitionAndTheConfiguratorsBothCount(t *testing.T) {
	d := Definition{
		Config: []string{
			"---\n---\nprefix: t\n", "scopes: [namespaced]\nplugin: {source: acme/t}\n", "resources: {t_r: {externalName: name}}\n",
		},
		Schemas: [][2]string{{"t_r", `{"block":{"attributes":{"name":{"type":"string","required":true}}}}`}},
	}
	p, err := d.Load(func(p *config.Provider) {
		p.AddResourceConfigurator("t_r", func(r *config.Resource) { r.UseAsync = false })
	})
	if err != nil {
		t.Fatal(err)
	}
	if r := p.Namespaced.Config.Resources["t_r"]; r.UseAsync || r.ExternalName.DisableNameInitializer || p.Cluster.Config != nil {
		t.Errorf("got %+v", r)
	}
	for args, want := range map[string]string{
		"--print-plugin":         `0 {"terraform":{"required_providers":{"plugin":{"source":"acme/t","version":"\u003e= 0.0.0"}}}}`,
		"--help":                 "0 Usage of provider-t",
		"--debug true":           `2 unexpected argument "true"`,
		"--max-reconcile-rate=0": "2 --max-reconcile-rate",
		"--plugin-processes=0":   "2 --plugin-processes",
		"--pol=1s":               "2 flag provided but not defined",
	} {
		var out strings.Builder
		if status := p.main(t.Context(), strings.Fields(args), &out, &out); !strings.HasPrefix(fmt.Sprint(status, " ", &out), want) {
			t.Errorf("%s: got %d %s", args, status, &out)
		}
	}
}
