// Package definition makes upjet's providers of typedref.yaml and a Terraform
// schema. The generator and the running provider both call it, so they cannot
// drift. It checks little and reads no file: package project does that.
package definition

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// The values of Config.Scopes.
const (
	ScopeCluster    = "cluster"
	ScopeNamespaced = "namespaced"
)

// IntegerIDs is the one value of Config.Integers.
const IntegerIDs = "ids"

// Config is typedref.yaml.
type Config struct {
	Prefix      string              `yaml:"prefix"`
	Module      string              `yaml:"module"`
	RootGroup   string              `yaml:"rootGroup"`
	Scopes      []string            `yaml:"scopes"`
	KeepFloat64 bool                `yaml:"keepFloat64"`
	Provider    string              `yaml:"provider"`
	Resources   map[string]Resource `yaml:"resources"`
	// DataSources lack the prefix that references name them with. They need Plugin, or a provider that is direct.
	DataSources map[string]Resource `yaml:"dataSources"`

	// NamespacedGroup keeps that scope's root group as it is, whichever scopes there are.
	NamespacedGroup string `yaml:"namespacedGroup"`

	Follow        bool     `yaml:"follow"`
	OrderDeletion bool     `yaml:"orderDeletion"`
	WithoutHooks  []string `yaml:"withoutHooks"`

	Integers           string `yaml:"integers"`
	RequireReferences  bool   `yaml:"requireReferences"`
	ManifestReferences bool   `yaml:"manifestReferences"`

	// These need Plugin.
	ObjectBlocks      bool  `yaml:"objectBlocks"`
	BlockLimits       bool  `yaml:"blockLimits"`
	Timeouts          bool  `yaml:"timeouts"`
	IDArguments       bool  `yaml:"idArguments"`
	WriteOnlySecrets  bool  `yaml:"writeOnlySecrets"`
	NamespaceSelector bool  `yaml:"namespaceSelector"`
	LateInit          *bool `yaml:"lateInit"`

	Version  string `yaml:"version"`
	Metadata string `yaml:"metadata"`
	// Plugin is set for a whole provider, with a ProviderConfig and a main.
	Plugin *Plugin `yaml:"plugin"`
}

// LocalOwner stands in the source of a plugin that no registry is known to have.
const LocalOwner = "local"

// Plugin is the Terraform provider that a whole provider runs.
type Plugin struct {
	Source  string `yaml:"source"`
	Version string `yaml:"version"`
	// Fields settles those of the schema's provider block.
	Fields map[string]PluginField `yaml:"fields"`
}

// A PluginField settles one setting of the provider block.
type PluginField struct {
	fieldspec.Setting `yaml:",inline"`
	// ClusterOnly has a namespace's ProviderConfig refuse the setting. It is nil
	// until the author has chosen.
	ClusterOnly *bool `yaml:"clusterOnly"`
	// KeepPlain keeps a sensitive setting's plain field beside its SecretRef, for
	// the values that are stored in it. It takes no new ones.
	KeepPlain bool `yaml:"keepPlain"`
	// ConnectionKey puts the setting into the connection Secret of every kind.
	ConnectionKey string `yaml:"connectionKey"`
}

// IsClusterOnly reports whether a namespace's ProviderConfig refuses the setting.
func (f PluginField) IsClusterOnly() bool {
	return f.ClusterOnly != nil && *f.ClusterOnly
}

// FieldsByPath returns Fields by paths that have no wildcards.
func (p Plugin) FieldsByPath() map[string]PluginField {
	return byPath(p.Fields)
}

func byPath[F Field | PluginField](bySpelling map[string]F) map[string]F {
	fields := make(map[string]F, len(bySpelling))
	for spelt, f := range bySpelling {
		fields[tfschema.Normalize(spelt)] = f
	}
	return fields
}

// Resource configures one Terraform resource or data source. Upjet derives what is left out.
type Resource struct {
	Kind       string               `yaml:"kind"`
	ShortGroup *string              `yaml:"shortGroup"`
	References map[string]Reference `yaml:"references"`
	Fields     map[string]Field     `yaml:"fields"`

	Version      string            `yaml:"version"`
	Renamed      map[string]string `yaml:"renamed"`
	Plural       string            `yaml:"plural"`
	ExternalName ExternalName      `yaml:"externalName"`

	// These need Config.Plugin.
	LateInit *bool `yaml:"lateInit"`
	Replace  bool  `yaml:"replace"`
}

// A Field settles one of a resource's.
type Field struct {
	fieldspec.Setting `yaml:",inline"`

	// These need Config.Plugin.
	ConnectionKey string `yaml:"connectionKey"`
	LateInit      *bool  `yaml:"lateInit"`
}

// Choice is a target and how its value is read.
type Choice struct {
	TerraformName string   `yaml:"terraformName"`
	ConfigMap     bool     `yaml:"configMap"`
	Attribute     *string  `yaml:"attribute"`
	Attributes    []string `yaml:"attributes"`
	Format        *string  `yaml:"format"`
}

// Reference configures one field.
type Reference struct {
	Choice            `yaml:",inline"`
	AnyOf             []Choice `yaml:"anyOf"`
	Append            bool     `yaml:"append"`
	Join              *string  `yaml:"join"`
	KeepFloat64       bool     `yaml:"keepFloat64"`
	Int64             bool     `yaml:"int64"`
	WaitReady         *bool    `yaml:"waitReady"`
	RefFieldName      string   `yaml:"refFieldName"`
	SelectorFieldName string   `yaml:"selectorFieldName"`
}

// Document finds a checked config in its file, where empty documents may come first.
func Document(text []byte) (*yaml.Node, error) {
	for dec := yaml.NewDecoder(bytes.NewReader(text)); ; {
		doc := &yaml.Node{}
		if err := dec.Decode(doc); err != nil {
			return nil, err
		}
		if doc.Content[0].Kind == yaml.MappingNode {
			return doc, nil
		}
	}
}

// Decode reads a config that has been checked, and fills in its defaults.
func Decode(root *yaml.Node) (Config, error) {
	var c Config
	if err := root.Decode(&c); err != nil {
		return Config{}, err
	}
	if c.Scopes == nil {
		c.Scopes = []string{ScopeCluster, ScopeNamespaced}
	}
	return c, nil
}

// GroupOf returns a scope's API group. Two scopes cannot share one, so the
// namespaced scope adds the label m, as upjet's providers do.
func (c Config) GroupOf(scope string) string {
	if scope == ScopeNamespaced && c.NamespacedGroup != "" {
		return c.NamespacedGroup
	}

	group := c.RootGroup
	if group == "" {
		group = c.Prefix + ".crossplane.io"
	} else if !slices.Contains(c.Scopes, ScopeCluster) {
		return group
	}
	if scope == ScopeNamespaced {
		return strings.Replace(group, ".", ".m.", 1)
	}
	return group
}
