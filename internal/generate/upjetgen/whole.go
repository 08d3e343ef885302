package upjetgen

import (
	_ "embed"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/crossplane/upjet/v2/pkg/config"
	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	terraform "github.com/hashicorp/terraform-json"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/schemafile"
	"github.com/typedref/typedref/pkg/types/reference"
)

// Whole is what a provider needs, beyond upjet's files, to run with no hand-written Go.
type Whole struct {
	// Settings has one resource, which is the schema's provider block.
	Settings     *config.Provider
	SettingsPlan *reference.Plan
	// Fields has what the author has settled of that block, by path.
	Fields map[string]definition.PluginField
	// NamespaceSelector adds that field to the ClusterProviderConfig.
	NamespaceSelector bool
	// Config is the text of typedref.yaml, and Schemas has its resources.
	Config  []byte
	Schemas map[string]json.RawMessage
}

var (
	//go:embed provider.go.tmpl
	providerTemplate string
	//go:embed providerconfig.go.tmpl
	providerConfigTemplate string
)

// Main writes what the provider's main starts. It holds the config and the schemas
// as they are now, so that an edit takes effect only together with the types.
func (g *Generator) Main(scopes []layout.Scope) Output {
	out := Output{}
	out.attempt("", func() error {
		imports := gofile.NewImports("", "provider", "definition", "configYAML", "schemas")
		var halves []vars
		for _, s := range scopes {
			halves = append(halves, vars{
				"Field":       map[tjtypes.CRDScope]string{tjtypes.CRDScopeCluster: "Cluster", tjtypes.CRDScopeNamespaced: "Namespaced"}[s.CRDScope],
				"APIs":        imports.Qualifier(s.Import(s.Dir(layout.APIs))),
				"Controllers": imports.Qualifier(s.Import(s.Dir(layout.Controllers))),
			})
		}
		var schemas [][2]string
		for _, name := range slices.Sorted(maps.Keys(g.Whole.Schemas)) {
			var s terraform.Schema
			err := json.Unmarshal(g.Whole.Schemas[name], &s)
			schemafile.StripDescriptions(s.Block)
			text, _ := json.Marshal(s) // It was decoded from JSON.
			if err != nil {
				return errors.Wrap(err, name)
			}
			schemas = append(schemas, [2]string{name, string(text)})
		}
		lines := slices.Collect(strings.Lines(strings.ReplaceAll(string(g.Whole.Config), "\r\n", "\n")))
		return g.emit(&out, path.Join(layout.Mains, "zz_provider.go"),
			template.Must(template.New("provider").Parse(providerTemplate)), "main", imports,
			vars{"Scopes": halves, "Config": lines, "Schemas": schemas})
	})
	return out
}
