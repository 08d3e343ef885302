package discover

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/tfschema"
)

// minSecret is the length from which a secret inside other text is no chance.
const minSecret = 6

func (k *Kind) isSensitive(attribute string) bool {
	return k.sensitiveAt(attribute, k.resource.TerraformResource.Schema[attribute])
}

// sensitiveAt goes by the author's setting, if there is one.
func (k *Kind) sensitiveAt(path string, s *schema.Schema) bool {
	return k.changes.IsSensitive(path, s != nil && s.Sensitive)
}

// A leak reports whether text shows a sensitive part of a value. It is nil for
// a part of the schema in which nothing is sensitive.
type leak func(text string, value any) bool

func (k *Kind) leakOf(n tfschema.Node, children []tfschema.Child[leak]) leak {
	if k.sensitiveAt(n.Path, n.Schema) || (n.Schema != nil && n.Schema.Sensitive) {
		return shows
	}
	children = slices.DeleteFunc(children, func(c tfschema.Child[leak]) bool { return c.Value == nil })
	if len(children) == 0 {
		return nil
	}
	return func(text string, value any) bool {
		for _, element := range elementsOf(n.Schema, value) {
			object, _ := element.(map[string]any)
			for _, c := range children {
				if c.IsElement && c.Value(text, element) || c.Value(text, object[c.Name]) {
					return true
				}
			}
		}
		return false
	}
}

func elementsOf(s *schema.Schema, value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	if object, ok := value.(map[string]any); ok && s.Type == schema.TypeMap {
		return slices.Collect(maps.Values(object))
	}
	return []any{value}
}

// reveals reports whether text shows a sensitive value of an object. No schema
// covers a display name, which a provider can make of any attribute.
func (k *Kind) reveals(text string, o Object) bool {
	return k.leak != nil && (k.leak(text, o.Identity) || k.leak(text, o.State))
}

func shows(text string, secret any) bool {
	switch secret := secret.(type) {
	case string:
		return text == secret || len(secret) >= minSecret && strings.Contains(text, secret)
	case json.Number:
		return shows(text, string(secret))
	case []any:
		return slices.ContainsFunc(secret, func(e any) bool { return shows(text, e) })
	case map[string]any:
		return shows(text, slices.Collect(maps.Values(secret)))
	}
	return false
}
