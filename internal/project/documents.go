package project

import (
	"bytes"
	"io"
	"reflect"
	"strings"

	"github.com/pkg/errors"
	"go.yaml.in/yaml/v3"
)

// Documents returns those of a YAML file that are not empty. A mistake is
// explained as in the config.
func Documents(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	dec := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var doc yaml.Node
		err := dec.Decode(&doc)
		switch {
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil:
			return nil, errors.New(explainSyntax(err, text))
		case !isNull(doc.Content[0]):
			roots = append(roots, doc.Content[0])
		}
	}
}

// Decode reads a node as strictly as the config, and returns its first mistake.
func Decode[T any](n *yaml.Node) (T, error) {
	var value T
	problems := checkNode(n, reflect.TypeFor[T]())
	if len(problems) > 0 {
		return value, errors.New(problems[0])
	}

	err := n.Decode(&value)
	if err != nil {
		return value, errors.Errorf("line %d: %s", n.Line, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return value, nil
}
