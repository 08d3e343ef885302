package apidocs

import (
	"path/filepath"
	"regexp"

	"github.com/pkg/errors"
	"go.yaml.in/yaml/v3"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
)

// A crd has what a page shows. Kubernetes' own type would go through JSON, which takes twice as long.
type crd struct {
	Group, Scope string
	Names        struct{ Kind, Plural string }
	Versions     []version
}

type version struct {
	Name               string
	Served, Deprecated bool
	Schema             struct {
		Root schema `yaml:"openAPIV3Schema"`
	}
}

type schema struct {
	Type, Description string
	Required          []string
	Properties        map[string]schema
	Items             *schema
	// These may be of any type.
	Values  yaml.Node `yaml:"additionalProperties"`
	Default yaml.Node
	Enum    []yaml.Node

	Rules []struct{ Message string } `yaml:"x-kubernetes-validations"`
}

// element returns what a list or a map holds, or nil.
func (s schema) element() *schema {
	values := &schema{}
	if s.Values.Kind != yaml.MappingNode || s.Values.Decode(values) != nil {
		return s.Items
	}
	return values
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.-]*$`)

func readCRD(file string) (crd, error) {
	text, err := readText(file)
	if err != nil {
		return crd{}, err
	}
	var whole struct{ Spec crd }
	if err := yaml.Unmarshal(text, &whole); err != nil {
		return crd{}, err
	}

	// They become paths and links.
	for _, name := range []string{whole.Spec.Group, whole.Spec.Names.Kind, whole.Spec.Names.Plural} {
		if !plainName.MatchString(name) {
			return crd{}, errors.New("it is not a CRD: move it out of that folder")
		}
	}
	return whole.Spec, nil
}

// A typeOf is what starts a manifest.
type typeOf struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
}

// findExamples returns the file whose first manifest is of each type.
func findExamples(root string) (map[typeOf]string, error) {
	names, _, err := tree.List(root, []string{layout.Examples}, unlessEnding(".yaml"))
	if err != nil {
		return nil, err
	}
	found := map[typeOf]string{}
	for _, name := range names {
		text, err := readText(filepath.Join(root, name))
		if err != nil {
			return nil, err
		}
		var first typeOf
		if yaml.Unmarshal(text, &first) == nil && found[first] == "" { // One that cannot be read is no example.
			found[first] = name
		}
	}
	return found, nil
}
