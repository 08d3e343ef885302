package discover

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

const (
	// maxDepth stops at a schema that holds itself.
	maxDepth = 100
	// minSecret is the length from which a secret inside other text is no chance.
	minSecret = 6
)

func (k *Kind) isSensitive(attribute string) bool {
	s := k.resource.TerraformResource.Schema[attribute]
	return s != nil && s.Sensitive
}

func hasSensitive(block *schema.Resource, depth int) bool {
	for _, s := range block.Schema {
		if inner, ok := s.Elem.(*schema.Resource); s.Sensitive || ok && depth < maxDepth && hasSensitive(inner, depth+1) {
			return true
		}
	}
	return false
}

// reveals reports whether text shows a sensitive value of one of the objects.
// No schema covers a display name, which a provider can make of any attribute.
func reveals(text string, block *schema.Resource, objects ...map[string]any) bool {
	for _, object := range objects {
		for name, s := range block.Schema {
			inner, nested := s.Elem.(*schema.Resource)
			if s.Sensitive && shows(text, object[name]) || nested && reveals(text, inner, blocksOf(s, object[name])...) {
				return true
			}
		}
	}
	return false
}

func blocksOf(s *schema.Schema, v any) []map[string]any {
	elements, _ := v.([]any)
	if object, ok := v.(map[string]any); ok && s.Type == schema.TypeMap {
		elements = slices.Collect(maps.Values(object))
	} else if ok {
		elements = []any{object}
	}
	var blocks []map[string]any
	for _, e := range elements {
		if block, ok := e.(map[string]any); ok {
			blocks = append(blocks, block)
		}
	}
	return blocks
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
