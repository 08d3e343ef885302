package plugin

import (
	"context"
	"encoding/json"
	"sync"

	terraform "github.com/hashicorp/terraform-json"
	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/plugin/block"
	"github.com/typedref/typedref/internal/schema/schemafile"
)

// A Plugin is a binary whose schemas are known.
type Plugin struct {
	Binary

	// SettingsDigest, Digests and DataDigests are those of the provider block, of each resource and of each data source.
	SettingsDigest       string
	Digests, DataDigests map[string]string
	// ValidatesOnly leaves its processes unconfigured, so that none reaches a vendor.
	ValidatesOnly bool
	// Called, if set, is told of each call to a process of a Pool.
	Called func(Call)

	settings *block.Block
	// These are kept as JSON until they are used, since most of a large plugin's never are.
	resources, dataSources map[string]func() *Resource
	needsAsking            bool
}

// A Resource is one of a plugin's types of resource, or of data source.
type Resource struct {
	Name  string
	Block *block.Block

	isData       bool
	version      int64
	digest       string
	plansDestroy bool
	// identity is cty.NilType for a resource that has none.
	identity        cty.Type
	identityVersion int64
	// importedBy is the identity as an import takes it.
	importedBy *block.Block
}

// Open takes what Find does.
func Open(ctx context.Context, path string) (*Plugin, error) {
	binary, err := Find(path)
	if err != nil {
		return nil, err
	}
	s, err := binary.ReadSchemas(ctx)
	if err != nil {
		return nil, err
	}

	p := &Plugin{
		Binary: binary, SettingsDigest: block.Digest(s.ConfigSchema), Digests: map[string]string{},
		settings: block.Of(s.ConfigSchema.Block), resources: map[string]func() *Resource{}, needsAsking: !s.optional,
		DataDigests: map[string]string{}, dataSources: map[string]func() *Resource{},
	}
	for name, schema := range s.ResourceSchemas {
		p.Digests[name] = block.Digest(schema)
		r := &Resource{Name: name, version: int64(schema.Version), digest: p.Digests[name], plansDestroy: s.plansDestroy}
		r.setIdentity(s.ResourceIdentitySchemas[name])
		p.resources[name], err = r.withBlock(schema.Block)
		if err != nil {
			return nil, err
		}
	}
	for name, schema := range s.DataSourceSchemas {
		p.DataDigests[name] = block.Digest(schema)
		r := &Resource{Name: name, isData: true}
		p.dataSources[name], err = r.withBlock(schema.Block)
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

// withBlock returns what completes the resource at its first use.
func (r *Resource) withBlock(b *terraform.SchemaBlock) (func() *Resource, error) {
	schemafile.StripDescriptions(b)
	text, err := json.Marshal(b)
	if err != nil {
		return nil, errors.Wrapf(err, "the schema of %s is malformed", r.Name)
	}
	return sync.OnceValue(func() *Resource {
		var decoded terraform.SchemaBlock
		_ = json.Unmarshal(text, &decoded) // It has been encoded.
		r.Block = block.Of(&decoded)
		return r
	}), nil
}

// Resource returns nil for a type that the plugin lacks.
func (p *Plugin) Resource(name string) *Resource {
	if get := p.resources[name]; get != nil {
		return get()
	}
	return nil
}

// DataSource does so too.
func (p *Plugin) DataSource(name string) *Resource {
	if get := p.dataSources[name]; get != nil {
		return get()
	}
	return nil
}

// A Configuration is what a process is configured with, once.
type Configuration struct {
	// Owner keeps apart those that have the same settings.
	Owner    string
	Settings map[string]any
	// TerraformVersion is what the plugin is told that it runs under.
	TerraformVersion string
}

// configure returns a Fault when it fails.
func (p *Plugin) configure(ctx context.Context, process *Process, c Configuration) error {
	err := p.send(ctx, process, c)
	if err == nil || errors.As(err, &Fault{}) {
		return err
	}
	return fault(Rejected, "the plugin rejects its configuration, so correct the ProviderConfig or its credentials: %v", err)
}

func (p *Plugin) send(ctx context.Context, process *Process, c Configuration) error {
	if p.needsAsking {
		if _, err := process.askForSchemas(ctx); err != nil {
			return err
		}
	}
	if p.ValidatesOnly {
		return nil
	}
	settings, err := p.settings.Configuration(c.Settings)
	if mistake := (block.Mistake{}); errors.As(err, &mistake) {
		return Diagnostics{{Path: mistake.Path, Summary: mistake.Problem}}
	}

	r := process.request(method{"PrepareProviderConfig", "ValidateProviderConfig"})
	r.encode(r.edit("config"), settings, p.settings.Type)
	if _, err := process.call(ctx, r); err != nil {
		return err
	}

	r = process.request(method{"Configure", "ConfigureProvider"})
	r.setText("terraform_version", c.TerraformVersion)
	r.encode(r.edit("config"), settings, p.settings.Type)
	r.allowWriteOnly()
	_, err = process.call(ctx, r)
	return err
}
