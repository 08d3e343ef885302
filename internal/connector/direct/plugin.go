// Package direct is the route that talks to the plugin's binary itself. It gives a resource's config
// what upjet's CLI client would, so a provider can move from that to this.
//
//	caller.go      the way to a process, for a resource and for a data source
//	lookup.go      all else of a data source
//	request.go     the configuration and the IDs, from the spec
//	find.go        the object at the vendor, from a stored state or a rebuilt one
//	import.go      an import, and objects that have no id
//	observe.go     status and late initialization
//	plan.go        validation and plans
//	write.go       create and update; then delete.go and replace.go
//	writeonly.go   arguments that no state has
//	state.go       what is kept of each answer
//	errors.go      the plugin's errors, in the manifest's words
//	health.go      the ProviderConfig's condition
package direct

import (
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/plugin"
)

// A Plugin is what the controllers of a provider share.
type Plugin struct {
	*plugin.Plugin

	Pool  *plugin.Pool
	Store stored.Store
	// InitProvider is set when the provider honours that part of a spec.
	InitProvider bool
}

// A carrier takes a Plugin to a controller, whose options have no field for one. It converts nothing.
type carrier struct {
	plugin *Plugin
}

func (carrier) Convert(m map[string]any, _ *config.Resource, _ config.Mode) (map[string]any, error) {
	return m, nil
}

// Serve returns a copy of a provider, in which some resources go to the plugin.
func (p *Plugin) Serve(provider *config.Provider, resources []string) *config.Provider {
	served := *provider
	served.Resources = maps.Clone(provider.Resources)
	for _, name := range resources {
		r := *provider.Resources[name]
		r.TerraformConversions = slices.Concat(r.TerraformConversions, []config.TerraformConversion{carrier{p}})
		served.Resources[name] = &r
	}
	return &served
}

// Serving returns the plugin that a resource goes to, or nil.
func Serving(r *config.Resource) *Plugin {
	if r == nil {
		return nil
	}
	for _, conversion := range r.TerraformConversions {
		if c, ok := conversion.(carrier); ok {
			return c.plugin
		}
	}
	return nil
}
