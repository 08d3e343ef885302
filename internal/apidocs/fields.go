package apidocs

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const allLevels = math.MaxInt

// A field is a row of a table. Its typ and description are Markdown.
type field struct {
	path, typ, description string
	required               bool
}

// fieldsOf returns those of an object, each followed by its own.
func fieldsOf(object schema, prefix string, levels int) (fields []field) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		s := object.Properties[name]
		f := field{path: prefix + name, description: describe(s), required: slices.Contains(object.Required, name)}

		below := f.path
		for s.element() != nil {
			if s.Items != nil {
				f.typ, below = f.typ+"list of ", below+"[]"
			} else {
				f.typ, below = f.typ+"map of ", below+"{}"
			}
			s = *s.element()
		}
		typ, recurs := typeName(name, s)
		f.typ += typ

		fields = append(fields, f)
		if !recurs && levels > 1 {
			fields = append(fields, fieldsOf(s, below+".", levels-1)...)
		}
	}
	return fields
}

// typeName knows Crossplane's own types by name and shape, since a vendor's block may have either.
func typeName(name string, s schema) (_ string, recurs bool) {
	has := func(keys ...string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return s.Properties[key].Type == "" })
	}
	switch {
	case strings.HasSuffix(name, "SecretRef") && has("name", "key"):
		return "Secret key", true
	case (strings.HasSuffix(name, "Ref") || strings.HasSuffix(name, "Refs")) && has("name", "policy"):
		return "reference", true
	case strings.HasSuffix(name, "Selector") && has("matchLabels", "matchControllerRef"):
		return "selector", true
	case s.Type == "":
		return "any", false
	}
	return asText(s.Type), false
}

func describe(s schema) string {
	parts := []string{asText(s.Description)}
	if len(s.Enum) > 0 {
		var values []string
		for _, v := range s.Enum {
			values = append(values, asValue(v))
		}
		parts = append(parts, "One of "+strings.Join(values, ", ")+".")
	}
	if !s.Default.IsZero() {
		parts = append(parts, "The default is "+asValue(s.Default)+".")
	}
	for _, r := range s.Rules {
		if r.Message != "" {
			parts = append(parts, "Refused with: "+asText(r.Message))
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "<br>")
}

func asValue(n yaml.Node) string {
	var value any
	_ = n.Decode(&value)           // Any node is some value,
	text, _ := json.Marshal(value) // and one of a CRD is JSON.
	return asCode(string(text))
}
