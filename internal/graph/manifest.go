package graph

import (
	"cmp"
	"strings"

	"github.com/pkg/errors"
	"go.yaml.in/yaml/v3"

	"github.com/typedref/typedref/internal/project"
)

const (
	// MaxManifestBytes is the most that one file of manifests may hold.
	MaxManifestBytes = 16 << 20
	// maxKeys bounds an object, its metadata and its spec: the check for duplicates is quadratic.
	maxKeys = 100
)

// A manifest is the part of an object that the graph needs.
type manifest struct {
	group, kind, namespace, name string
	line                         int
	// references is nil if there are none. Other groups have a spec.references
	// of their own, so it is decoded only once the kind is known.
	references *yaml.Node
}

// A writtenReference is an item of spec.references.
type writtenReference struct {
	Field  string          `yaml:"field"`
	Format string          `yaml:"format"`
	From   []writtenTarget `yaml:"from"`
}

type writtenTarget struct {
	Kind      string          `yaml:"kind"`
	Name      string          `yaml:"name"`
	Attribute string          `yaml:"attribute"`
	Key       string          `yaml:"key"`
	Namespace string          `yaml:"namespace"`
	Selector  writtenSelector `yaml:"selector"`
	Policy    writtenPolicy   `yaml:"policy"`
}

type writtenSelector struct {
	MatchLabels        map[string]string `yaml:"matchLabels"`
	MatchControllerRef bool              `yaml:"matchControllerRef"`
	Policy             writtenPolicy     `yaml:"policy"`
}

type writtenPolicy struct {
	Resolve    string `yaml:"resolve"`
	Resolution string `yaml:"resolution"`
}

// parseManifests returns the objects of a file, with a List's items in its place.
func parseManifests(text []byte) ([]manifest, error) {
	documents, err := project.Documents(text)
	if err != nil {
		return nil, err
	}

	var manifests []manifest
	for _, document := range documents {
		objects, err := itemsOf(document)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			m, err := manifestOf(object)
			if err != nil {
				return nil, err
			}
			manifests = append(manifests, m)
		}
	}
	return manifests, nil
}

// itemsOf returns the items of a List, and any other document as it is.
func itemsOf(document *yaml.Node) ([]*yaml.Node, error) {
	keys, err := keysOf(document)
	if err != nil {
		return nil, err
	}

	items := keys.get("items")
	switch {
	case !strings.HasSuffix(keys.text("kind"), "List") || items == nil:
		return []*yaml.Node{document}, nil
	case items.Kind != yaml.SequenceNode:
		return nil, errors.Errorf("line %d: expected a list of objects as the items", items.Line)
	}
	return items.Content, nil
}

func manifestOf(object *yaml.Node) (manifest, error) {
	keys, err := keysOf(object)
	if err != nil {
		return manifest{}, err
	}
	apiVersion, kind := keys.text("apiVersion"), keys.text("kind")
	if apiVersion == "" || kind == "" {
		return manifest{}, errors.Errorf("line %d: not a Kubernetes object: it needs apiVersion and kind", object.Line)
	}

	metadata, metadataErr := keysOf(keys.get("metadata"))
	spec, specErr := keysOf(keys.get("spec"))
	group, _, _ := strings.Cut(apiVersion, "/")
	m := manifest{
		group: group, kind: kind, namespace: metadata.text("namespace"), name: metadata.text("name"),
		line: object.Line, references: spec.get("references"),
	}
	return m, cmp.Or(metadataErr, specErr)
}

// A mapping has its values still undecoded.
type mapping map[string]yaml.Node

// keysOf takes nil for an empty mapping.
func keysOf(n *yaml.Node) (mapping, error) {
	if n == nil {
		return mapping{}, nil
	}
	n = cmp.Or(n.Alias, n)
	if n.Kind != yaml.MappingNode {
		return nil, errors.Errorf("line %d: expected a mapping, as in a Kubernetes object", n.Line)
	}
	if len(n.Content) > 2*maxKeys {
		return nil, errors.Errorf("line %d: more than the limit of %d keys", n.Line, maxKeys)
	}

	var keys mapping
	err := n.Decode(&keys)
	var mistakes *yaml.TypeError
	if errors.As(err, &mistakes) {
		return nil, errors.New(mistakes.Errors[0])
	}
	return keys, errors.Wrapf(err, "line %d", n.Line)
}

// get returns nil for a key that is missing or null.
func (m mapping) get(key string) *yaml.Node {
	value, ok := m[key]
	if !ok || value.ShortTag() == "!!null" {
		return nil
	}
	return cmp.Or(value.Alias, &value)
}

func (m mapping) text(key string) string {
	value := m.get(key)
	if value == nil {
		return ""
	}
	return value.Value
}
