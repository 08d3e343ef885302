// Package object reads and writes generated structs where their tags would lose
// something.
package object

import (
	"reflect"
	"strings"
)

// The struct tags that name a generated field.
const (
	JSONTag      = "json"
	TerraformTag = "tf"
)

// AddEmpties puts back each empty list and map that omitempty has dropped from a
// struct's encoding, and reports whether there was one. A collection that is nil
// was never written, and stays out.
func AddEmpties(encoded map[string]any, from reflect.Value, tag string) (added bool) {
	from = reflect.Indirect(from)
	if from.Kind() != reflect.Struct || encoded == nil {
		return false
	}
	for field, value := range from.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get(tag), ",")
		switch {
		case name == "" || name == "-" || value.IsZero():
		case encoded[name] != nil:
			added = addBelow(encoded[name], value, tag) || added
		case value.Kind() == reflect.Slice && value.Len() == 0:
			encoded[name], added = []any{}, true
		case value.Kind() == reflect.Map && value.Len() == 0:
			encoded[name], added = map[string]any{}, true
		}
	}
	return added
}

func addBelow(encoded any, from reflect.Value, tag string) (added bool) {
	list, _ := encoded.([]any)
	byName, _ := encoded.(map[string]any)
	switch from = reflect.Indirect(from); from.Kind() {
	case reflect.Struct:
		return AddEmpties(byName, from, tag)
	case reflect.Slice:
		for i := range min(len(list), from.Len()) {
			added = addBelow(list[i], from.Index(i), tag) || added
		}
	case reflect.Map:
		for key, element := range from.Seq2() {
			added = addBelow(byName[key.String()], element, tag) || added
		}
	}
	return added
}
