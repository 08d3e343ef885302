package discover

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pkg/errors"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/internal/number"
)

// encode returns one YAML document.
func encode(manifest *unstructured.Unstructured) ([]byte, error) {
	document := bytes.NewBufferString("---\n")
	encoder := yaml.NewEncoder(document)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(node(manifest.Object)), encoder.Close())
	return document.Bytes(), errors.Wrap(err, "cannot write a manifest")
}

// node lays out a JSON value: its keys in order, a list of scalars on one line, and no number with an exponent.
func node(value any) *yaml.Node {
	switch v := value.(type) {
	case map[string]any:
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		for _, key := range slices.SortedFunc(maps.Keys(v), compareKeys) {
			mapping.Content = append(mapping.Content, textNode(key), node(v[key]))
		}
		return mapping
	case []any:
		list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, element := range v {
			child := node(element)
			if child.Kind != yaml.ScalarNode {
				list.Style = 0
			}
			list.Content = append(list.Content, child)
		}
		return list
	case string:
		return textNode(v)
	case float64:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: number.Format(v)}
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
}

// textNode quotes all but plain words. kubectl reads YAML 1.1, where no, 1:30 and << are not strings.
func textNode(text string) *yaml.Node {
	scalar := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToValidUTF8(text, "\uFFFD")}
	if !isPlainWord(text) {
		scalar.Style = yaml.DoubleQuotedStyle
	}
	return scalar
}

func isPlainWord(text string) bool {
	for i, c := range text {
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
		case i > 0 && strings.ContainsRune("0123456789./_-", c):
		default:
			return false
		}
	}
	keywords := []string{"", "y", "n", "yes", "no", "on", "off", "true", "false", "null"}
	return !slices.Contains(keywords, strings.ToLower(text))
}

// compareKeys puts forProvider, which every CRD requires, last. A manifest that
// is cut off is then refused, and never applied without managementPolicies.
func compareKeys(a, b string) int {
	rank := func(key string) int {
		switch key {
		case "name":
			return -2
		case "namespace":
			return -1
		case "forProvider":
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a, b))
}
