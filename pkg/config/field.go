package config

import (
	"encoding/json"

	"github.com/crossplane/upjet/v2/pkg/config"
	terraform "github.com/hashicorp/terraform-json"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/schemafile"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// A FieldOption changes how one field is generated.
type FieldOption struct {
	apply func(*fieldspec.Setting)
}

// Field settles the field at a Terraform path such as "rule.quota". It edits no
// schema, so what Terraform sees stays the same.
//
//	trconfig.Field(r, "widget", trconfig.AsJSON())
func Field(r *config.Resource, path string, opts ...FieldOption) {
	fieldspec.Edit(r, tfschema.Normalize(path), func(s *fieldspec.Setting) {
		for _, o := range opts {
			if o.apply != nil {
				o.apply(s)
			}
		}
	})
}

// AsInt64 makes a number, or the numbers of a collection, an int64.
func AsInt64() FieldOption {
	return FieldOption{func(s *fieldspec.Setting) { s.Type = fieldspec.TypeInt64 }}
}

// AsFloat64 makes a number a float64, and says that it is no ID. It then takes
// any number that a float64 holds, such as 1e16.
func AsFloat64() FieldOption {
	return FieldOption{func(s *fieldspec.Setting) { s.Type = fieldspec.TypeFloat64 }}
}

// AsJSON folds a field, with all that is below it, into one field of the CRD.
// That holds the value as Terraform's JSON has it.
func AsJSON() FieldOption {
	return FieldOption{func(s *fieldspec.Setting) { s.Type = fieldspec.TypeJSON }}
}

// Sensitive says whether the value comes from a Secret, whatever the schema says.
func Sensitive(is bool) FieldOption {
	return FieldOption{func(s *fieldspec.Setting) { s.Sensitive = &is }}
}

// Omit leaves the field out of the spec and the status.
func Omit() FieldOption {
	return FieldOption{func(s *fieldspec.Setting) { s.Omit = true }}
}

// Named gives the field another name in Go and in the CRD. The name is in snake
// case, as Terraform's are.
func Named(name string) FieldOption {
	return FieldOption{func(s *fieldspec.Setting) { s.Name = name }}
}

// Renamed says that the field at a Terraform path of an older API version is now at another, in the same block.
//
//	r.Version = "v1alpha2"
//	trconfig.Renamed(r, "gate.width", "gate.span")
func Renamed(r *config.Resource, from, to string) {
	fieldspec.SetRenamed(r, tfschema.Normalize(from), tfschema.Normalize(to))
}

// Replace has the provider delete an object and create it again when a change needs that, unless
// its annotation says otherwise. It needs pipeline.Direct.
func Replace(r *config.Resource) {
	fieldspec.SetReplaces(r)
}

// Schema prepares the output of `terraform providers schema -json` for upjet's
// config.NewProvider. That panics on a tuple and on a collection of dynamic
// values, and takes a description's line that starts with + for a marker.
func Schema(schemaJSON []byte) []byte {
	var file terraform.ProviderSchemas
	if json.Unmarshal(schemaJSON, &file) != nil {
		return schemaJSON // NewProvider reports it.
	}
	for _, provider := range file.Schemas {
		if provider == nil {
			continue
		}
		for _, resource := range provider.ResourceSchemas {
			if resource != nil {
				schemafile.Prepare(resource.Block)
			}
		}
	}
	prepared, err := json.Marshal(&file)
	if err != nil {
		return schemaJSON
	}
	return prepared
}
