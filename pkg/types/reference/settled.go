package reference

import (
	"cmp"
	"slices"

	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types"
)

// A Field is one that a setting, an option or its own shape or name has settled.
type Field struct {
	Resource string `json:"resource"`
	Path     string `json:"path"`
	CtyType  string `json:"ctyType"`
	// GoType is "-" for a field that the CRD does not have.
	GoType string `json:"goType"`
	// Name is the field's name in the CRD, when that is not made of its own.
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason"`

	change fieldspec.Change
}

// Fields returns the settled fields, ordered by resource and path. They include
// the integer attributes that references read.
func (p *Plan) Fields() []Field {
	return slices.Clone(p.fields)
}

// Changes returns what generation must do about a resource's Fields.
func (p *Plan) Changes(resource string) fieldspec.Changes {
	changes := fieldspec.Changes{}
	first, _ := slices.BinarySearchFunc(p.fields, resource, func(f Field, r string) int { return cmp.Compare(f.Resource, r) })
	for _, f := range p.fields[first:] {
		if f.Resource != resource {
			break
		}
		changes[f.Path] = f.change
	}
	return changes
}

// settled is a Field while the Plan is being made.
type settled struct {
	fieldspec.Change
	field        *schema.Schema
	name, reason string
}

func (r *resource) form(path string) fieldspec.Form {
	if s := r.settled[path]; s != nil {
		return s.Form
	}
	return fieldspec.Stock
}

func (r *resource) changes() fieldspec.Changes {
	changes := fieldspec.Changes{}
	for path, s := range r.settled {
		changes[path] = s.Change
	}
	return changes
}

// describe returns a field's Terraform type, for people.
func (r *resource) describe(path string) string {
	f, err := r.schema.Lookup(path)
	if err != nil {
		return "field of an object" // One whose name no path can spell.
	}
	return describeType(f.Type)
}

// settledFields returns the Fields, and a Retype for each whose number type changes.
func (p *planner) settledFields() (fields []Field, retypes []Retype) {
	for _, r := range p.resources {
		for path, s := range r.settled {
			fields = append(fields,
				Field{Resource: r.name, Path: path, CtyType: r.describe(path), GoType: s.goType(), Name: s.name, Reason: s.reason, change: s.Change})
			elem := map[fieldspec.Form]types.Elem{fieldspec.Int64: types.Int64, fieldspec.Float64: types.Float64}[s.Form]
			if elem == "" {
				continue
			}
			if f, _ := r.schema.Lookup(path); f.Go.Elem != "" && f.Go.Elem != elem {
				to := f.Go
				to.Elem = elem
				retypes = append(retypes, Retype{Resource: r.name, Path: path, From: f.Go, To: to, Reason: s.reason})
			}
		}
	}
	return fields, retypes
}

func (s *settled) goType() string {
	switch {
	case s.Form == fieldspec.Omitted, s.Sensitive && tjtypes.IsObservation(s.field):
		return "-"
	case s.Sensitive:
		return "SecretRef"
	case s.Form == fieldspec.JSON, s.Form == fieldspec.Dynamic:
		return "*JSON"
	}
	containers, field := "", s.field
	for ; tfschema.IsCollection(field.Type) && tfschema.Elem(field) != nil; field = tfschema.Elem(field) {
		containers += map[bool]string{true: "map[string]", false: "[]"}[field.Type == schema.TypeMap]
	}
	elem := cmp.Or(map[fieldspec.Form]string{fieldspec.Int64: "int64", fieldspec.Float64: "float64"}[s.Form], tfschema.GoType(field.Type))
	if elem == "" {
		return "struct"
	}
	return containers + "*" + elem
}
