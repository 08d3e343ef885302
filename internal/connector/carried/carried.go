// Package carried takes the fields that have no Go type of their own to Terraform and back:
// JSON, and the sensitive values that upjet cannot carry.
package carried

import (
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// A carrier is a kind that has such fields. The method is generated, so the connector
// and the Go types cannot disagree.
type carrier interface {
	TypedrefFields() map[string]string
}

// A Form says where a dynamic value stands beside its type.
type Form struct {
	TypedConfiguration, TypedState bool
}

// Fields are those of one kind. Each is a Terraform path without indices.
type Fields struct {
	Form

	block        *schema.Resource
	floats, json []string
	secrets      []Secret
	// sensitive has those of secrets, and then the ones that upjet does carry.
	sensitive []string
	// mapping is upjet's, of the latter.
	mapping map[string]string
}

// A Secret is a sensitive field that upjet does not know of.
type Secret struct {
	Attribute string
	// GoField is the SecretRef. It is empty for a value that only the vendor sets.
	GoField string
	// ByKeys is set when a whole Secret fills a map of strings.
	ByKeys bool
}

// Of returns the fields of a resource's kind.
func Of(tr resource.Terraformed, block *schema.Resource) *Fields {
	f := &Fields{block: block, mapping: tr.GetConnectionDetailsMapping()}
	var carriages map[string]string
	if kind, ok := tr.(carrier); ok {
		carriages = kind.TypedrefFields()
	}

	for _, attribute := range slices.Sorted(maps.Keys(carriages)) {
		switch carriage, goField := fieldspec.Carriage(carriages[attribute]).Split(); carriage {
		case fieldspec.CarryFloat:
			f.floats = append(f.floats, attribute)
		case fieldspec.CarryJSON:
			f.json = append(f.json, attribute)
		case fieldspec.CarrySecret, fieldspec.CarrySecretKeys:
			f.secrets = append(f.secrets, Secret{Attribute: attribute, GoField: goField, ByKeys: carriage == fieldspec.CarrySecretKeys})
			f.sensitive = append(f.sensitive, attribute)
		}
	}
	for attribute := range f.mapping {
		f.sensitive = append(f.sensitive, tfschema.Normalize(attribute))
	}
	return f
}

// IsEmpty reports whether upjet can carry every field alone.
func (f *Fields) IsEmpty() bool {
	return len(f.json)+len(f.secrets) == 0
}

// Schema returns that of any attribute, or nil.
func (f *Fields) Schema(attribute string) *schema.Schema {
	return tfschema.Find(f.block, tfschema.Referable, attribute)
}

// IsFloat reports whether the author says that an attribute is a float.
func (f *Fields) IsFloat(attribute string) bool {
	return slices.Contains(f.floats, attribute)
}

// Sendable returns a value as the configuration must have it.
func (f *Fields) Sendable(v any, s *schema.Schema) any {
	v = tfvalue.Complete(v, s)
	if f.TypedConfiguration {
		return tfvalue.Typed(v, s)
	}
	return v
}

// FromConfiguration returns a value of the configuration as a user would write it.
func (f *Fields) FromConfiguration(v any, s *schema.Schema) any {
	if f.TypedConfiguration {
		return tfvalue.Untyped(v, s)
	}
	return v
}

// FromState returns a value of the state as a user would write it.
func (f *Fields) FromState(v any, s *schema.Schema) any {
	if f.TypedState {
		return tfvalue.Untyped(v, s)
	}
	return v
}

// TypeState mends a state file that upjet has rebuilt. That has the secrets as the connection
// Secret's text or as they were sent, and no dynamic value has its type.
func (f *Fields) TypeState(state map[string]any, wasSent func(v any) bool) {
	for _, s := range f.secrets {
		for p := range tfvalue.Places(state, f.block, s.Attribute) {
			v := p.Value()
			if text, isText := v.(string); isText && !wasSent(v) {
				v, _ = number.Decode[any]([]byte(text)) // The next refresh reads what is lost.
			}
			p.Object[p.Name] = tfvalue.Typed(v, p.Schema)
		}
	}
	for p := range f.jsonPlaces(state) {
		p.Object[p.Name] = tfvalue.Typed(p.Value(), p.Schema)
	}
}
