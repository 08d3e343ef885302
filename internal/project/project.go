// Package project reads and checks the command line's files, a provider schema
// and typedref.yaml, and turns them into the upjet providers that an author would
// write in Go. From there on the command line and the Go API share all their code.
package project

import (
	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/naming"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/pkg/types/reference"
)

// The files of a whole provider, below its root.
const (
	ConfigFile = "typedref.yaml"
	SchemaFile = "config/schema.json"
)

// Project is a loaded schema and config.
type Project struct {
	Config Config
	Schema Schema
	// Text is the config's, if it was read from a file.
	Text []byte
	// Cluster and Namespaced are nil for a scope that is off.
	Cluster, Namespaced *config.Provider
	// Settings is set for a whole provider. Its one resource is the provider block.
	Settings *config.Provider
	// HasConfigurators is set when Go code may have edited the providers' schemas.
	HasConfigurators bool
	// Diagnostics name what had to be left out of the providers.
	Diagnostics reference.Diagnostics
}

// Load reads a project that must be whole.
func Load(schemaPath, configPath string) (*Project, error) {
	p, err := Open(schemaPath, configPath)
	if err != nil {
		return nil, err
	}
	if err := p.Diagnostics.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// Open reads a project and keeps the mistakes about single resources in
// Diagnostics, so that they can be reported along with the Plan's.
func Open(schemaPath, configPath string) (*Project, error) {
	return OpenWith(schemaPath, configPath, nil)
}

// OpenWith is Open with the author's own configurators.
func OpenWith(schemaPath, configPath string, configure func(*config.Provider)) (*Project, error) {
	c, text, err := ReadConfigText(configPath)
	if err != nil {
		return nil, err
	}
	s, err := ReadSchema(schemaPath, Pick{Provider: c.Provider, Where: "provider in the config"})
	if err != nil {
		return nil, err
	}
	in := definition.Input{Config: c, Configure: configure}
	if c.Metadata != "" {
		in.Docs, err = readDocs(MetadataPath(configPath, c))
		if err != nil {
			return nil, err
		}
	}
	p := build(in, s)
	p.Text = text
	return p, nil
}

// New builds the providers of a config and a schema that are already read.
func New(c Config, s Schema) *Project {
	return build(definition.Input{Config: c}, s)
}

func build(in definition.Input, s Schema) *Project {
	in.Schemas = s.All()
	built := definition.Build(in)
	p := &Project{Config: in.Config, Schema: s, Cluster: built.Cluster, Namespaced: built.Namespaced, HasConfigurators: in.Configure != nil}
	if in.Config.Plugin != nil {
		settings := definition.Settings(in.Config, s.Settings)
		p.Settings, built.Mistakes = settings.Cluster, append(built.Mistakes, settings.Mistakes...)
		built.Mistakes = append(built.Mistakes, p.takenKinds()...)
		p.checkLosses()
	}
	for _, m := range built.Mistakes {
		p.Diagnostics = append(p.Diagnostics,
			reference.Diagnostic{Severity: reference.Error, Resource: m.Resource, Path: m.Path, Message: m.Message})
	}
	p.Diagnostics = p.Diagnostics.Sorted()
	return p
}

// takenKinds finds the resources whose CRD would clash with one of the provider's own.
func (p *Project) takenKinds() (mistakes []definition.Mistake) {
	for name, r := range p.Provider().Resources {
		if r.ShortGroup == "" && naming.IsProviderConfig(r.Kind) {
			mistakes = append(mistakes, definition.Mistake{Resource: name,
				Message: "its kind " + r.Kind + " is also the kind of a ProviderConfig in the root group: change its kind or its shortGroup"})
		}
	}
	return mistakes
}

// checkLosses warns of what goes wrong without an option that changes CRDs.
func (p *Project) checkLosses() {
	for name, r := range p.Provider().Resources {
		warn := func(path, message string) {
			p.Diagnostics = append(p.Diagnostics, reference.Diagnostic{Severity: reference.Warning, Resource: name, Path: path, Message: message})
		}
		tf, settings := r.TerraformResource, fieldspec.Settings(r)
		if !fieldspec.TraitsOf(r).IDIsArgument && definition.HasSettableID(r) {
			warn("id", "it is an argument, and the spec lacks it: add `idArguments: true` to "+ConfigFile)
		}
		for _, n := range definition.WriteOnly(tf) {
			if s := settings[n.Path]; !n.Schema.Sensitive && s.Sensitive == nil && !s.Omit {
				warn(n.Path, "it is write-only, and the spec holds it as plain text: add `writeOnlySecrets: true` to "+ConfigFile+
					", or set sensitive to false on the field to leave it so")
			}
		}
	}
}

// PlanOptions returns a config's options of the Plan.
func PlanOptions(c Config) (opts []reference.Option) {
	if c.KeepFloat64 {
		opts = append(opts, reference.KeepFloat64())
	}
	if c.Integers == definition.IntegerIDs {
		opts = append(opts, reference.Integers(reference.IntegerSource{IDNames: true}))
	}
	return opts
}

// Provider returns the cluster-scoped provider, or else the namespaced one.
func (p *Project) Provider() *config.Provider {
	if p.Cluster != nil {
		return p.Cluster
	}
	return p.Namespaced
}
