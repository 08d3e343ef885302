package definition

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/registry"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/schemafile"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/spell"
	trconfig "github.com/typedref/typedref/pkg/config"
)

// emptySchema lets upjet make a provider with its defaults and no resources.
// Given the real one, it would convert every resource and panic on some.
const emptySchema = `{"format_version":"1.0","provider_schemas":{"none":{}}}`

// Input is all that the providers are made of.
type Input struct {
	Config Config
	// Schemas has each resource's and data source's, as JSON.
	Schemas map[string]json.RawMessage
	// Docs, which may be nil, is upjet's provider-metadata.yaml.
	Docs map[string]*registry.Resource
	// Configure, if set, gets each scope before its configurators run.
	Configure func(*config.Provider)
}

// A Mistake is about a resource, and perhaps a field, that had to be left out.
type Mistake struct {
	Resource, Path, Message string
}

// Providers are nil for a scope that is off.
type Providers struct {
	Cluster, Namespaced *config.Provider
	Mistakes            []Mistake
}

// Build makes the providers. Without Configure, which may edit them, they share
// their Terraform schemas.
func Build(in Input) (out Providers) {
	// From here on, a data source is a resource with a prefix.
	in.Config.Resources, in.Config.DataSources = in.Config.All(), nil

	var shared converted
	for scope, into := range map[string]**config.Provider{ScopeCluster: &out.Cluster, ScopeNamespaced: &out.Namespaced} {
		if !slices.Contains(in.Config.Scopes, scope) {
			continue
		}
		b := builder{Input: in, converted: shared}
		if shared.schemas == nil || in.Configure != nil {
			b.convertAll()
		}
		*into, shared = b.provider(scope), b.converted
		out.Mistakes = append(out.Mistakes, b.mistakes...)
	}
	return out
}

type builder struct {
	Input
	converted
	mistakes []Mistake
}

// converted has, by resource, its schema and the versions of write-only arguments that were taken out of that.
type converted struct {
	schemas  map[string]*schema.Resource
	versions map[string]map[string]string
}

func (b *builder) report(resource, path, format string, args ...any) {
	b.mistakes = append(b.mistakes, Mistake{resource, path, fmt.Sprintf(format, args...)})
}

func (b *builder) convertAll() {
	b.converted = converted{schemas: map[string]*schema.Resource{}, versions: map[string]map[string]string{}}
	converter := NewConverter(b.Config)
	for name := range b.Config.Resources {
		raw, ok := b.Schemas[name]
		if !ok {
			b.reportUnknown(name)
			continue
		}
		tf, versions, err := converter.Convert(name, raw)
		if err != nil {
			b.report(name, "", "%v", err)
			continue
		}
		b.schemas[name], b.versions[name] = tf, versions
	}
}

// reportUnknown names the others as their section of the config would.
func (b *builder) reportUnknown(name string) {
	noun := "resource"
	if fieldspec.IsDataSource(name) {
		noun = "data source"
	}
	var others []string
	for other := range b.Schemas {
		if fieldspec.IsDataSource(other) == fieldspec.IsDataSource(name) {
			others = append(others, fieldspec.TypeName(other))
		}
	}
	b.report(name, "", "the schema has no such %s: %s",
		noun, spell.Hint(fieldspec.TypeName(name), others, "remove it from the config, or use a schema that has it"))
}

func (b *builder) provider(scope string) *config.Provider {
	c := b.Config
	p := config.NewProvider([]byte(emptySchema), c.Prefix, c.Module, nil, config.WithRootGroup(c.GroupOf(scope)))
	for name, tf := range b.schemas {
		p.Resources[name] = b.resource(name, tf)
	}
	if b.Configure != nil {
		b.Configure(p)
		p.ConfigureResources()
	}
	if c.Plugin != nil {
		for name, r := range p.Resources {
			waitForTargets(r.References, c.Resources[name].References)
			b.addTraits(r)
			if c.ObjectBlocks {
				convertSingleBlocks(r)
			}
		}
	}
	return p
}

func (b *builder) resource(name string, tf *schema.Resource) *config.Resource {
	r := b.Config.Resources[name]
	out := schemafile.Resource(name, tf, b.Docs[name])
	out.Path, out.References = r.Plural, b.references(name)
	out.Kind, out.Version = cmp.Or(r.Kind, out.Kind), cmp.Or(r.Version, b.Config.Version, out.Version)
	if r.ShortGroup != nil {
		out.ShortGroup = *r.ShortGroup
	}
	var err error
	out.ExternalName, err = r.ExternalName.build(tf)
	if err != nil {
		b.report(name, "", "%v", err)
		out.ExternalName = config.IdentifierFromProvider
	}
	if b.Config.Plugin != nil {
		fieldspec.SetUnnamedIsAbsent(out)
		fieldspec.SetFromNew(out)
	}
	if b.Config.ObjectBlocks {
		embedSingleBlocks(out)
	}
	if r.Replace {
		fieldspec.SetReplaces(out)
	}
	for from, to := range r.Renamed {
		trconfig.Renamed(out, from, to)
	}
	b.settle(out, r.Fields)
	return out
}

func (b *builder) settle(r *config.Resource, fields map[string]Field) {
	seen := map[string]bool{}
	for _, spelt := range slices.Sorted(maps.Keys(fields)) {
		path := tfschema.Normalize(spelt)
		if seen[path] {
			b.report(r.Name, path, "the field is in fields twice, once with wildcards: keep one")
		}
		seen[path] = true

		// The other keys also suit a field that the CRD lacks. An entry with no key is checked as a setting.
		if f := fields[spelt]; f.Setting != (fieldspec.Setting{}) || f == (Field{}) {
			fieldspec.Edit(r, path, func(s *fieldspec.Setting) { *s = f.Setting })
		}
	}
}

func (b *builder) references(resource string) config.References {
	both := func(c Choice) bool { return c.Attribute != nil && c.Attributes != nil }
	// The Plan would call such a target unknown, but it is reported already.
	leftOut := func(c Choice) bool {
		_, listed := b.Config.Resources[c.TerraformName]
		return listed && b.schemas[c.TerraformName] == nil
	}
	refs := config.References{}
	for path, r := range b.Config.Resources[resource].References {
		switch choices := append([]Choice{r.Choice}, r.AnyOf...); {
		case slices.ContainsFunc(choices, both):
			b.report(resource, path, "attribute and attributes are both set: keep one")
		case !slices.ContainsFunc(choices, leftOut):
			refs[path] = r.readingNames(b.Config.Resources).build()
		}
	}
	return refs
}

// SettingsName is what messages call the schema's provider block.
const SettingsName = "plugin"

// Settings returns a provider whose one resource is the schema's provider block,
// so that its fields are planned and generated as any others. raw may be empty.
func Settings(c Config, raw json.RawMessage) Providers {
	fields := map[string]Field{}
	for path, f := range c.Plugin.Fields {
		fields[path] = Field{Setting: f.Setting, ConnectionKey: f.ConnectionKey}
	}
	c.IDArguments, c.WriteOnlySecrets = false, false // They are about resources.
	b := builder{Input: Input{Config: c}}
	b.Config.Resources = map[string]Resource{SettingsName: {Kind: "ProviderConfig", ShortGroup: new(""), Fields: fields}}
	var has struct{ Block json.RawMessage }
	if json.Unmarshal(raw, &has) != nil || has.Block == nil {
		raw = json.RawMessage(`{"block":{}}`)
	}
	b.Schemas = map[string]json.RawMessage{SettingsName: raw}
	b.convertAll()
	return Providers{Cluster: b.provider(ScopeCluster), Mistakes: b.mistakes}
}
