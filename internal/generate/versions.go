package generate

import (
	"maps"
	"reflect"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/config/conversion"

	"github.com/typedref/typedref/internal/generate/apisrc"
	"github.com/typedref/typedref/internal/generate/emit"
	"github.com/typedref/typedref/internal/generate/wire"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types/reference"
)

// generatesConversion is false for a resource whose author has written one.
func (in input) generatesConversion(r *config.Resource) bool {
	stock := []conversion.Conversion{conversion.NewIdentityConversionExpandPaths(conversion.AllVersions, conversion.AllVersions, nil)}
	return in.hooks.Has(wire.ConvertVersions) && (len(r.Conversions) == 0 || reflect.DeepEqual(r.Conversions, stock))
}

// olderPackages returns those that have a frozen version of a resource's kind.
func (in input) olderPackages(s layout.Scope, r *config.Resource) (older []*apisrc.Package) {
	for _, version := range in.inv.frozenVersions(s, r) {
		older = append(older, in.inv.parsed[s.APIDir(r, version)])
	}
	return older
}

// conversions returns the ones to generate, by the folder of their current version.
func (in input) conversions(plans []*reference.Plan) (byDir map[string][]emit.Conversion, wrong reference.Diagnostics) {
	byDir = map[string][]emit.Conversion{}
	for i, s := range in.scopes {
		for _, name := range slices.Sorted(maps.Keys(s.Provider.Resources)) {
			r := s.Provider.Resources[name]
			c := emit.Conversion{Resource: name, Kind: r.Kind, Older: in.olderPackages(s, r), Renamed: fieldspec.Renames(r)}
			c.IsSensitive = func(path string) bool {
				field := tfschema.Find(r.TerraformResource, tfschema.Generated, path)
				return field != nil && plans[i].Changes(name).IsSensitive(path, field.Sensitive)
			}

			problem := ""
			switch dir := s.APIDir(r, r.Version); {
			case len(c.Older) > 0 && in.generatesConversion(r):
				byDir[dir] = append(byDir[dir], c)
			case len(c.Renamed) == 0:
			case !in.generatesConversion(r):
				problem = "a rename needs the generated conversion: remove the rename, or set the resource's Conversions to nil " +
					"and leave the hook " + string(wire.ConvertVersions) + " on"
			case !in.hasOlderElsewhere(name):
				problem = "a rename is from an older API version, and the kind has none: raise the resource's version, or remove the rename"
			}
			if problem != "" {
				wrong = append(wrong, reference.Diagnostic{Severity: reference.Error, Resource: name, Message: problem})
			}
		}
	}
	return byDir, wrong
}

// hasOlderElsewhere allows for a scope that was added after the version was raised.
func (in input) hasOlderElsewhere(name string) bool {
	return slices.ContainsFunc(in.scopes, func(s layout.Scope) bool {
		r := s.Provider.Resources[name]
		return r != nil && len(in.inv.frozenVersions(s, r)) > 0
	})
}
