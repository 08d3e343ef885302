package project

import (
	"bytes"
	"io"
	"iter"
	"reflect"
	"strings"

	"github.com/pkg/errors"
	"go.yaml.in/yaml/v3"
)

// Documents returns those of a YAML file that are not empty. A mistake is
// explained as in the config.
func Documents(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for doc, err := range documents(text) {
		if err != nil {
			return nil, errors.New(explainSyntax(err, text))
		}
		roots = append(roots, doc.Content[0])
	}
	return roots, nil
}

// documents passes over the empty ones, and ends at a mistake.
func documents(text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		dec := yaml.NewDecoder(bytes.NewReader(text))
		for {
			var doc yaml.Node
			switch err := dec.Decode(&doc); {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(nil, err)
				return
			case !isNull(doc.Content[0]) && !yield(&doc, nil):
				return
			}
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
