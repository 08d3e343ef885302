package fieldspec

import (
	"reflect"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
)

// Traits are what typedref.yaml says of a resource, and config.Resource has no field for.
// Paths are Terraform's, without indices. They are only read.
type Traits struct {
	// IDIsArgument puts id into the spec, and BlockLimits the numbers of a block's elements into the CRD.
	IDIsArgument, BlockLimits bool
	// NameAttribute, if set, is the attribute that the external name is read from.
	NameAttribute string
	// Versions has, for a write-only argument, the one that must change to have it sent. The spec lacks that.
	Versions map[string]string

	// LateInit is nil unless the author has chosen. LateInitFields override it for attributes at the top.
	LateInit       *bool
	LateInitFields map[string]bool

	ConnectionKeys []ConnectionKey
}

// A ConnectionKey is one that the author adds to the connection Secret.
type ConnectionKey struct {
	Key, Path string
	// IsSetting is set when the path is in the provider block.
	IsSetting bool
}

// Convert lets traits travel among a resource's conversions. It changes nothing.
func (*Traits) Convert(m map[string]any, _ *config.Resource, _ config.Mode) (map[string]any, error) {
	return m, nil
}

// SetTraits is called once for a resource.
func SetTraits(r *config.Resource, t Traits) {
	r.TerraformConversions = append(slices.Clip(r.TerraformConversions), &t)
}

// TraitsOf returns those that have been set, and what the schema of a data source says by itself.
func TraitsOf(r *config.Resource) (traits Traits) {
	for _, conversion := range r.TerraformConversions {
		if t, ok := conversion.(*Traits); ok {
			traits = *t
			break
		}
	}
	traits.IDIsArgument = traits.IDIsArgument || looksUpByID(r)
	return traits
}

// LateInitOf returns the author's choice for an attribute, or nil.
func (t Traits) LateInitOf(attribute string) *bool {
	if on, chosen := t.LateInitFields[attribute]; chosen {
		return &on
	}
	return t.LateInit
}

// IsUnnamed reports whether a resource is to take its external name from an id that it does not have.
func IsUnnamed(r *config.Resource) bool {
	takesID := reflect.ValueOf(r.ExternalName.GetExternalNameFn).Pointer() == reflect.ValueOf(config.IDAsExternalName).Pointer()
	return takesID && r.TerraformResource != nil && r.TerraformResource.Schema["id"] == nil
}
