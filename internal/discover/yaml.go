package discover

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pkg/errors"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func encode(buf *bytes.Buffer, manifest *unstructured.Unstructured) error {
	node, err := toNode(manifest.Object)
	if err != nil {
		return errors.Wrapf(err, "cannot write %q", manifest.GetName())
	}
	buf.WriteString("---\n")
	enc := yaml.NewEncoder(buf)
	enc.SetIndent(2)
	if err := enc.Encode(node); err != nil {
		return errors.Wrapf(err, "cannot write %q", manifest.GetName())
	}
	return enc.Close()
}

func toNode(v any) (*yaml.Node, error) {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch v := v.(type) {
	case nil:
		n.Value = "null"
	case string:
		return stringNode(v), nil
	case bool:
		n.Value = strconv.FormatBool(v)
	case int64:
		n.Value = strconv.FormatInt(v, 10)
	case float64:
		n.Value = strconv.FormatFloat(v, 'f', -1, 64)
	case []any:
		n.Kind, n.Style = yaml.SequenceNode, yaml.FlowStyle
		for _, e := range v {
			child, err := toNode(e)
			if err != nil {
				return nil, err
			}
			if child.Kind != yaml.ScalarNode {
				n.Style = 0
			}
			n.Content = append(n.Content, child)
		}
	case map[string]any:
		n.Kind = yaml.MappingNode
		for _, key := range slices.SortedFunc(maps.Keys(v), compareKeys) {
			child, err := toNode(v[key])
			if err != nil {
				return nil, err
			}
			n.Content = append(n.Content, stringNode(key), child)
		}
	default:
		return nil, errors.Errorf("it holds a %T, which is not a JSON value", v)
	}
	return n, nil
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

// stringNode quotes all but plain words. The library would go by YAML 1.2, and
// kubectl reads 1.1, where no, 1:30 and 1_0 are not strings.
func stringNode(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToValidUTF8(s, "\uFFFD")}
	if !isPlain(s) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func isPlain(s string) bool {
	for i, r := range s {
		letter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
		if !letter && (i == 0 || !strings.ContainsRune("0123456789./_-", r)) {
			return false
		}
	}
	return !slices.ContainsFunc([]string{"", "y", "n", "yes", "no", "on", "off", "true", "false", "null"},
		func(word string) bool { return strings.EqualFold(s, word) })
}
