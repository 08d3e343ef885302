// Package tfvalue reads and rewrites decoded JSON in the light of its Terraform
// schema. It serves the fields that have no Go type of their own: those that are
// carried as JSON, and those that come from a Secret.
package tfvalue

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// A Place is one occurrence of a field that has a value.
type Place struct {
	Object map[string]any
	Name   string
	// Path has the indexes and keys.
	Path   object.Path
	Schema *schema.Schema
}

// Value is never nil.
func (p Place) Value() any {
	return p.Object[p.Name]
}

// Places finds the field at a path such as rule.port in every element of the
// blocks around it. A list of one may be an embedded object, as in a CRD.
func Places(holder map[string]any, block *schema.Resource, path string) iter.Seq[Place] {
	return func(yield func(Place) bool) {
		places(holder, block, strings.Split(path, "."), nil, yield)
	}
}

func places(v any, block *schema.Resource, names []string, at object.Path, yield func(Place) bool) bool {
	holder, _ := v.(map[string]any)
	if holder[names[0]] == nil || block == nil {
		return true
	}
	field := tfschema.Referable(block)[names[0]]
	if field == nil {
		return true
	}
	at = at.Then(object.Field(names[0]))
	if len(names) == 1 {
		return yield(Place{Object: holder, Name: names[0], Path: at, Schema: field})
	}
	below := func(v any, at object.Path) bool { return places(v, tfschema.Block(field), names[1:], at, yield) }
	list, isList := holder[names[0]].([]any)
	for i, e := range list {
		if !below(e, at.Then(object.Index(i))) {
			return false
		}
	}
	if isList || field.Type != schema.TypeMap {
		return below(holder[names[0]], at)
	}
	byKey, _ := holder[names[0]].(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		if !below(byKey[key], at.Then(object.Field(key))) {
			return false
		}
	}
	return true
}
