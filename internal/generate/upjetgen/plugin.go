package upjetgen

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"text/template"

	"github.com/crossplane/upjet/v2/pkg/config"
	terraform "github.com/hashicorp/terraform-json"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/plugin/block"
	"github.com/typedref/typedref/internal/repo/layout"
)

// PluginSchema is the call that gives a scope's setup functions its Direct.
const PluginSchema = "pluginSchema()"

// Direct is the schema of a provider that talks to its plugin itself.
type Direct struct {
	// Version may be empty, and so may Settings, which is the provider block if types are made of that.
	Version   string
	Settings  json.RawMessage
	Resources map[string]json.RawMessage
}

//go:embed plugin.go.tmpl
var pluginTemplate string

// pluginSchema writes the checksums by which the provider refuses another plugin.
func (g *Generator) pluginSchema(out *Output) (err error) {
	settings, digests := "", map[string]string{}
	if g.Direct.Settings != nil {
		settings, err = digestOf(g.Direct.Settings)
	}
	if err != nil {
		return errors.Wrap(err, "the schema of the provider block is malformed")
	}

	for _, name := range Unlinked(g.Scope.Provider) {
		digests[name], err = digestOf(g.Direct.Resources[name])
		if err != nil {
			return errors.Errorf("the schema file lacks %s, or has it malformed: make config/schema.json the one that the provider embeds", name)
		}
	}
	return g.emit(out, g.Scope.Dir(layout.Controllers, "zz_plugin.go"), template.Must(template.New("plugin").Parse(pluginTemplate)),
		"controller", nil, vars{"Version": g.Direct.Version, "Settings": settings, "Resources": digests})
}

// Unlinked returns the resources that do not run in process, in order.
func Unlinked(p *config.Provider) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(p.Resources)) {
		if r := p.Resources[name]; !r.ShouldUseTerraformPluginSDKClient() && !r.ShouldUseTerraformPluginFrameworkClient() {
			names = append(names, name)
		}
	}
	return names
}

func digestOf(raw json.RawMessage) (string, error) {
	var s terraform.Schema
	if err := json.Unmarshal(raw, &s); err != nil {
		return "", err
	}
	return block.Digest(&s), nil
}
