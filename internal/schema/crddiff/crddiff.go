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

// A Difference is one way in which a CRD differs from what it was.
type Difference struct {
	CRD string
	// Version is empty for what holds for the whole CRD, and Path for what holds for a whole version.
	Version, Path string
	Change        string
	Harm          Harm
}

// These are the values of Difference.Change that a caller may tell apart.
const (
	Added        = "added"
	Removed      = "removed"
	CRDIsNew     = "the CRD is new"
	CRDIsRemoved = "the CRD is removed"
)

// A Change is a difference that several CRDs may share.
type Change struct {
	// Breaking is set when a manifest or a client that worked may no longer.
	Breaking bool `json:"breaking"`
	Harm     Harm `json:"harm"`
	// Path is empty for a change to a whole CRD.
	Path   string   `json:"path"`
	Change string   `json:"change"`
	CRDs   []string `json:"crds"`
}

// A differ collects the differences of one CRD after another.
type differ struct {
	crd, version string
	found        []Difference
}

func (d *differ) add(harm Harm, path, format string, args ...any) {
	d.found = append(d.found, Difference{CRD: d.crd, Version: d.version, Path: path, Change: fmt.Sprintf(format, args...), Harm: harm})
}

// Differences takes files by name, and goes by CRD, version and path.
func Differences(before, after map[string][]byte) ([]Difference, error) {
	old, err := read(before)
	if err != nil {
		return nil, err
	}
	now, err := read(after)
	if err != nil {
		return nil, err
	}
	d := &differ{}
	for _, d.crd = range union(old, now) {
		d.version = ""
		switch was, is := old[d.crd], now[d.crd]; {
		case is == nil:
			d.add(Unreadable, "", CRDIsRemoved)
		case was == nil:
			d.add(Harmless, "", CRDIsNew)
		default:
			d.compareSpecs(was, is)
		}
	}
	return d.found, nil
}

// Compare takes files by name. What several CRDs share stands once, and the worst comes first.
func Compare(before, after map[string][]byte) ([]Change, error) {
	differences, err := Differences(before, after)
	if err != nil {
		return nil, err
	}
	shared := map[Difference][]string{}
	for _, d := range differences {
		key := Difference{Path: d.Path, Change: d.Change, Harm: d.Harm}
		shared[key] = append(shared[key], d.CRD)
	}
	changes := []Change{}
	for d, crds := range shared {
		changes = append(changes, Change{Breaking: d.Harm != Harmless, Harm: d.Harm, Path: d.Path, Change: d.Change, CRDs: slices.Compact(crds)})
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Harm, a.Harm), len(b.CRDs)-len(a.CRDs),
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
	if was.Scope != is.Scope || was.Names.Kind != is.Names.Kind {
		d.add(Unreadable, "", "its scope or its kind changed")
	} else if !reflect.DeepEqual(was.Names, is.Names) {
		d.add(Misleads, "", "its categories or its other names changed")
	}
	if !reflect.DeepEqual(was.Conversion, is.Conversion) {
		d.add(Unreadable.when(was.Conversion != nil && is.Conversion == nil), "", "its spec.conversion changed")
	}
	old, now := versions(was), versions(is)
	for _, name := range union(old, now) {
		d.version = name
		a, b := old[name], now[name]
		switch {
		case a == nil:
			d.add(Harmless, "", "version %s is new", name)
			continue
		case b == nil:
			d.add(Unreadable, "", "version %s is removed", name)
			continue
		case a.Served != b.Served || a.Storage != b.Storage:
			d.add(Refuses.when(a.Served && !b.Served), "", "version %s now has served: %t, storage: %t", name, b.Served, b.Storage)
		}
		if !reflect.DeepEqual(a.Subresources, b.Subresources) {
			d.add(Misleads, "", "its subresources changed")
		}
		if !reflect.DeepEqual(a.AdditionalPrinterColumns, b.AdditionalPrinterColumns) || a.Deprecated != b.Deprecated {
			d.add(Harmless, "", "printer columns or a deprecation changed")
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
