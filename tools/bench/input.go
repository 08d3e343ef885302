package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pkg/errors"
	"go.yaml.in/yaml/v3"

	"github.com/typedref/typedref/internal/testkit/corpus"
)

// input is a schema file and a config.
type input struct {
	schema string
	config config
}

// config is the part of typedref.yaml that the corpus and init use. The project package
// would link upjet, and a child's peak memory starts at its parent's.
type config struct {
	Prefix    string              `yaml:"prefix"`
	Module    string              `yaml:"module"`
	Scopes    []string            `yaml:"scopes,omitempty"`
	Resources map[string]resource `yaml:"resources"`
}

type resource struct {
	Kind       string                       `yaml:"kind,omitempty"`
	ShortGroup *string                      `yaml:"shortGroup,omitempty"`
	References map[string]map[string]string `yaml:"references,omitempty"`
	Fields     map[string]map[string]string `yaml:"fields,omitempty"`
}

func (c config) marshal() ([]byte, error) {
	return yaml.Marshal(c)
}

func parseConfig(text []byte) (c config, err error) {
	dec := yaml.NewDecoder(bytes.NewReader(text))
	dec.KnownFields(true)
	err = dec.Decode(&c)
	return c, err
}

// initial gives an input the config that init prints for its schema, in the cluster scope.
func (w *workshop) initial(in input) (input, error) {
	if err := w.build(); err != nil {
		return in, err
	}
	text, err := w.command(w.dir, w.tool("typedref"), "init", "--schema", in.schema, "--module", in.config.Module).Output()
	if err == nil {
		in.config, err = parseConfig(text)
	}
	in.config.Scopes = []string{"cluster"}
	return in, errors.Wrap(err, "typedref init")
}

// loadEntry reads a corpus entry: aws in the cluster scope, the rest in both.
func loadEntry(name string) (input, error) {
	dir, err := filepath.Abs(filepath.Join(corpus.Root(), name))
	if err != nil {
		return input{}, err
	}
	text, err := os.ReadFile(filepath.Join(dir, "typedref.yaml"))
	if err != nil {
		return input{}, errors.Wrap(err, "cannot read the corpus (set TYPEDREF_CORPUS)")
	}
	in := input{schema: filepath.Join(dir, "schema.json")}
	in.config, err = parseConfig(text)
	if err != nil {
		return input{}, errors.Wrap(err, name)
	}
	if name == "aws" {
		in.config.Scopes = []string{"cluster"}
	}
	return in, nil
}

// edited renames the Ref field of one reference, which changes the resource's
// types and CRD. It picks the worst case: the group with the most resources.
func (c config) edited() (config, error) {
	group := func(name string) string { return *cmp.Or(c.Resources[name].ShortGroup, new("")) }
	size := map[string]int{}
	names := slices.Sorted(maps.Keys(c.Resources))
	for _, name := range names {
		size[group(name)]++
	}
	slices.SortStableFunc(names, func(a, b string) int { return size[group(b)] - size[group(a)] })
	for _, name := range names {
		r := c.Resources[name]
		for _, path := range slices.Sorted(maps.Keys(r.References)) {
			c.Resources, r.References = maps.Clone(c.Resources), maps.Clone(r.References)
			r.References[path] = maps.Clone(r.References[path])
			r.References[path]["refFieldName"] = "EditedRef"
			c.Resources[name] = r
			return c, nil
		}
	}
	return c, fmt.Errorf("%s has no reference to edit", c.Prefix)
}

// writeSchema returns the path of a schema file that has the resources.
func (w *workshop) writeSchema(resources map[string]json.RawMessage) (string, error) {
	text, err := json.Marshal(resources)
	if err != nil {
		return "", err
	}
	const name = "made-up.json"
	return filepath.Join(w.dir, name), write(w.dir, name,
		fmt.Appendf(nil, `{"format_version":"1.0","provider_schemas":{"demo":{"resource_schemas":%s}}}`, text))
}
