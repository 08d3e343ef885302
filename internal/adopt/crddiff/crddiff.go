// Package crddiff says how two sets of CRDs differ, to those who use them.
package crddiff

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pkg/errors"
	apix "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// A Change is one difference, which several CRDs may share.
type Change struct {
	// Breaking is set when a manifest or a client that worked may no longer.
	Breaking bool `json:"breaking"`
	// Path is empty for a change to a whole CRD.
	Path   string   `json:"path"`
	Change string   `json:"change"`
	CRDs   []string `json:"crds"`
}

type key struct {
	breaking     bool
	path, change string
}

// A differ collects the changes of one CRD after another.
type differ struct {
	crd   string
	found map[key][]string
}

func (d *differ) add(breaking bool, path, format string, args ...any) {
	k := key{breaking, path, fmt.Sprintf(format, args...)}
	if !slices.Contains(d.found[k], d.crd) {
		d.found[k] = append(d.found[k], d.crd)
	}
}

// Compare takes files by name, and returns the breaking changes first.
func Compare(before, after map[string][]byte) ([]Change, error) {
	old, err := read(before)
	if err != nil {
		return nil, err
	}
	now, err := read(after)
	if err != nil {
		return nil, err
	}
	d := &differ{found: map[key][]string{}}
	for _, d.crd = range union(old, now) {
		switch was, is := old[d.crd], now[d.crd]; {
		case is == nil:
			d.add(true, "", "the CRD is removed")
		case was == nil:
			d.add(false, "", "the CRD is new")
		default:
			d.compareSpecs(was, is)
		}
	}
	changes := []Change{}
	for k, crds := range d.found {
		changes = append(changes, Change{k.breaking, k.path, k.change, crds})
	}
	slices.SortFunc(changes, func(a, b Change) int {
		rank := map[bool]int{true: 0, false: 1}
		return cmp.Or(rank[a.Breaking]-rank[b.Breaking], len(b.CRDs)-len(a.CRDs),
			cmp.Compare(a.CRDs[0], b.CRDs[0]), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Change, b.Change))
	})
	return changes, nil
}

func read(files map[string][]byte) (map[string]*apix.CustomResourceDefinitionSpec, error) {
	specs := map[string]*apix.CustomResourceDefinitionSpec{}
	for name, content := range files {
		var crd apix.CustomResourceDefinition
		if err := yaml.Unmarshal(content, &crd); err != nil {
			return nil, errors.Wrapf(err, "cannot read %s", name)
		}
		if crd.Kind == "CustomResourceDefinition" {
			specs[crd.Name] = &crd.Spec
		}
	}
	return specs, nil
}

func union[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (d *differ) compareSpecs(was, is *apix.CustomResourceDefinitionSpec) {
	if was.Scope != is.Scope || !reflect.DeepEqual(was.Names, is.Names) {
		d.add(true, "", "its scope or its names changed")
	}
	if !reflect.DeepEqual(was.Conversion, is.Conversion) {
		d.add(was.Conversion != nil, "", "its spec.conversion changed")
	}
	old, now := versions(was), versions(is)
	for _, name := range union(old, now) {
		a, b := old[name], now[name]
		switch {
		case a == nil:
			d.add(false, "", "version %s is new", name)
			continue
		case b == nil:
			d.add(true, "", "version %s is removed", name)
			continue
		case a.Served != b.Served || a.Storage != b.Storage:
			d.add(a.Served, "", "version %s now has served: %t, storage: %t", name, b.Served, b.Storage)
		}
		if !reflect.DeepEqual(a.Subresources, b.Subresources) {
			d.add(true, "", "its subresources changed")
		}
		if !reflect.DeepEqual(a.AdditionalPrinterColumns, b.AdditionalPrinterColumns) || a.Deprecated != b.Deprecated {
			d.add(false, "", "printer columns or a deprecation changed")
		}
		d.compareSchemas("", schemaOf(a), schemaOf(b))
	}
}

func versions(spec *apix.CustomResourceDefinitionSpec) map[string]*apix.CustomResourceDefinitionVersion {
	byName := map[string]*apix.CustomResourceDefinitionVersion{}
	for i, v := range spec.Versions {
		byName[v.Name] = &spec.Versions[i]
	}
	return byName
}

func schemaOf(v *apix.CustomResourceDefinitionVersion) apix.JSONSchemaProps {
	if v.Schema == nil || v.Schema.OpenAPIV3Schema == nil {
		return apix.JSONSchemaProps{}
	}
	return *v.Schema.OpenAPIV3Schema
}

func below(path, name string) string {
	return strings.TrimPrefix(path+"."+name, ".")
}
