// Package edit adds references and keys to the text of a typedref.yaml.
//
// A fragment could not be pasted: YAML allows a key once, and the resource and
// often its references are there already. So the result is the whole file, with
// its order, comments, blank lines and anchors kept.
package edit

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pkg/errors"
	"go.yaml.in/yaml/v3"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/pkg/suggest"
)

// Add returns a config that project.ReadConfig accepts, as UTF-8, with the
// suggestions added. Neighbours for the same input become an anyOf.
func Add(config []byte, suggestions []suggest.Suggestion) ([]byte, error) {
	if len(suggestions) == 0 {
		return config, nil
	}
	return rewrite(config, func(root *yaml.Node) {
		for len(suggestions) > 0 {
			first, n := suggestions[0], 1
			for n < len(suggestions) && suggestions[n].Resource == first.Resource && suggestions[n].Path == first.Path {
				n++
			}
			section, key := definition.SectionOf(first.Resource)
			refs := editable(editable(editable(root, section), key), "references")
			refs.Content = append(refs.Content, text(first.Path), reference(suggestions[:n]))
			suggestions = suggestions[n:]
		}
	})
}

// A Key is a value to give a key, such as plugin.source.
type Key struct {
	Path  []string
	Value string
	// List, if it is set, stands in place of Value.
	List []string
	// Bool is set when Value is true or false, and Force to replace what is there.
	Bool, Force bool
}

func (k Key) node() *yaml.Node {
	if k.List != nil {
		list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range k.List {
			list.Content = append(list.Content, text(item))
		}
		return list
	}

	value := text(k.Value)
	if k.Bool {
		value.Tag = "!!bool"
	}
	return value
}

// Set returns a config with the keys that it lacks. At the top, they go before resources and data sources.
func Set(config []byte, keys ...Key) ([]byte, error) {
	return rewrite(config, func(root *yaml.Node) {
		had := len(root.Content)
		for _, k := range keys {
			m, name, value := root, k.Path[len(k.Path)-1], k.node()
			for _, outer := range k.Path[:len(k.Path)-1] {
				m = editable(m, outer)
			}
			switch i := indexOf(m, name); {
			case lookup(m, name) != nil && !k.Force:
			case i >= 0:
				value.Anchor, value.LineComment = m.Content[i+1].Anchor, m.Content[i+1].LineComment
				*m.Content[i+1] = *value
			default:
				m.Content = append(m.Content, text(name), value)
			}
		}
		sections := slices.DeleteFunc([]int{indexOf(root, "resources"), indexOf(root, "dataSources")}, func(i int) bool { return i < 0 })
		if len(sections) > 0 {
			i := slices.Min(sections)
			root.Content = slices.Concat(root.Content[:i], root.Content[had:], root.Content[i:had])
		}
	})
}

func rewrite(config []byte, change func(root *yaml.Node)) ([]byte, error) {
	crlf := bytes.Contains(config, []byte("\r\n"))
	config = bytes.ReplaceAll(config, []byte("\r\n"), []byte("\n"))
	doc, err := definition.Document(config)
	if err != nil {
		return nil, errors.Wrap(err, "cannot read the config")
	}
	root := doc.Content[0]
	indent := indentOf(root)
	keepLayout(root, strings.Split(string(config), "\n"))

	root.Style = 0
	change(root)

	var out bytes.Buffer
	enc := yaml.NewEncoder(&out)
	enc.SetIndent(indent)
	if err := enc.Encode(doc); err != nil {
		return nil, errors.Wrap(err, "cannot write the config")
	}
	if err := enc.Close(); err != nil {
		return nil, errors.Wrap(err, "cannot write the config")
	}
	result := blankLine.ReplaceAll(out.Bytes(), nil)
	if crlf {
		result = bytes.ReplaceAll(result, []byte("\n"), []byte("\r\n"))
	}
	return result, nil
}

func reference(choices []suggest.Suggestion) *yaml.Node {
	nodes := make([]*yaml.Node, len(choices))
	for i, s := range choices {
		n := mapping(text("terraformName"), text(s.Target))
		if s.Attribute != "" {
			n.Content = append(n.Content, text("attribute"), text(s.Attribute))
		}
		reason := slices.DeleteFunc([]rune(s.Reason), func(r rune) bool { return !strconv.IsPrint(r) })
		n.Style, n.LineComment = yaml.FlowStyle, fmt.Sprintf("# suggested, %.2f: %s", s.Confidence, string(reason))
		nodes[i] = n
	}
	if len(nodes) == 1 {
		return nodes[0]
	}
	return mapping(text("anyOf"), &yaml.Node{Kind: yaml.SequenceNode, Content: nodes})
}

func text(value string) *yaml.Node {
	n := &yaml.Node{}
	n.SetString(value)
	if value == mergeKey {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func mapping(content ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: content}
}
