package provider

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/definition"
)

// A Definition is what the generator makes of typedref.yaml, for a provider's main.
type Definition struct {
	// The scopes have no Config yet.
	Cluster, Namespaced Scope
	// Config has the lines of typedref.yaml.
	Config []string
	// Schemas has each resource's name, and its schema as JSON.
	Schemas [][2]string
}

// Load configures the provider just as the generator did. configure may be nil.
func (d Definition) Load(configure func(*config.Provider)) (Provider, error) {
	const fix = "run `make generate`"
	c, err := decode(strings.Join(d.Config, ""))
	if err != nil || c.Plugin == nil {
		return Provider{}, errors.Errorf("the generated definition has no plugin, or cannot be read (%v): %s", err, fix)
	}
	if configure == nil {
		configure = func(*config.Provider) {} // With none, the scopes would share their schemas, which each empties by itself.
	}
	in := definition.Input{Config: c, Schemas: map[string]json.RawMessage{}, Configure: configure}
	for _, s := range d.Schemas {
		in.Schemas[s[0]] = json.RawMessage(s[1])
	}
	built := definition.Build(in)
	if len(built.Mistakes) > 0 {
		return Provider{}, errors.Errorf("%s: %s; then %s", built.Mistakes[0].Resource, built.Mistakes[0].Message, fix)
	}
	d.Cluster.Config, d.Namespaced.Config = built.Cluster, built.Namespaced
	return Provider{
		Name: "provider-" + c.Prefix, Cluster: d.Cluster, Namespaced: d.Namespaced,
		Plugin:  terraform.ProviderRequirement{Source: c.Plugin.Source, Version: c.Plugin.Version},
		schemas: sourceOf(d.Schemas, definition.NewConverter(c)),
	}, nil
}

// sourceOf holds no copy of the texts, which are part of the binary.
func sourceOf(schemas [][2]string, converter definition.Converter) schemaSource {
	return func(resource string) *schema.Resource {
		i := slices.IndexFunc(schemas, func(s [2]string) bool { return s[0] == resource })
		if i < 0 {
			return nil
		}
		tf, _, _ := converter.Convert(resource, json.RawMessage(schemas[i][1])) // Load has reported an error.
		return tf
	}
}

func decode(text string) (definition.Config, error) {
	doc, err := definition.Document([]byte(text))
	if err != nil {
		return definition.Config{}, err
	}
	return definition.Decode(doc.Content[0])
}
