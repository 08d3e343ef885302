package exact

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/upjet/v2/pkg/types/name"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/typedref/typedref/internal/schema/tfvalue"
)

const (
	forProvider  = "spec.forProvider"
	initProvider = "spec.initProvider"
)

// A path leads into decoded JSON.
type path = fieldpath.Segments

// attributeOf returns a path's names, without its indexes.
func attributeOf(at path) string {
	var names []string
	for _, step := range at {
		if step.Type == fieldpath.SegmentField {
			names = append(names, step.Field)
		}
	}
	return strings.Join(names, ".")
}

func valueAt(v any, at path) any {
	for _, step := range at {
		list, _ := v.([]any)
		byName, _ := v.(map[string]any)
		v = byName[step.Field]
		if step.Type == fieldpath.SegmentIndex && step.Index < uint(len(list)) {
			v = list[step.Index]
		}
	}
	return v
}

// put sets a value as it is, where fieldpath would make an int64 of an int.
func put(m map[string]any, at path, v any) {
	var set func(in any, rest path) any
	set = func(in any, rest path) any {
		if len(rest) == 0 {
			return v
		}
		if rest[0].Type == fieldpath.SegmentIndex {
			list, _ := in.([]any)
			for uint(len(list)) <= rest[0].Index {
				list = append(list, map[string]any{})
			}
			list[rest[0].Index] = set(list[rest[0].Index], rest[1:])
			return list
		}
		object, _ := in.(map[string]any)
		if object == nil {
			object = map[string]any{}
		}
		object[rest[0].Field] = set(object[rest[0].Field], rest[1:])
		return object
	}
	set(m, at)
}

// eachText calls f for each string, and for each key with the path of its map.
func eachText(v any, at path, f func(at path, text string)) {
	switch v := v.(type) {
	case string:
		f(at, v)
	case []any:
		for i, e := range v {
			eachText(e, tfvalue.Step(at, tfvalue.Index(i)), f)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			f(at, key)
			eachText(v[key], tfvalue.Step(at, fieldpath.Field(key)), f)
		}
	}
}

// specPath spells a path of Terraform's as the manifest does.
func (c *connection) specPath(at path) string {
	return forProvider + c.crdPath(at)
}

func (c *connection) crdPath(at path) string {
	spelt, _ := c.follow(at)
	return spelt
}

// isCollection tells a list or a map from a block that the CRD has as an object.
func (c *connection) isCollection(at path) bool {
	_, t := c.follow(at)
	return t != nil && (t.Kind() == reflect.Slice || t.Kind() == reflect.Map)
}

// follow returns a path's spelling below forProvider, and its Go type. That is nil inside JSON.
func (c *connection) follow(at path) (spelt string, t reflect.Type) {
	t = c.parameters
	for _, step := range at {
		kind := reflect.Invalid
		if t != nil {
			kind = t.Kind()
		}
		switch isIndex := step.Type == fieldpath.SegmentIndex; {
		case kind == reflect.Struct && isIndex: // An embedded list of one.
		case kind == reflect.Struct:
			var jsonName string
			jsonName, t = goFieldOf(t, step.Field)
			spelt += "." + jsonName
		case isIndex:
			spelt, t = index(spelt, int(step.Index)), elementOf(t)
		default:
			spelt, t = index(spelt, step.Field), elementOf(t)
		}
	}
	return spelt, t
}

func goFieldOf(holder reflect.Type, attribute string) (jsonName string, t reflect.Type) {
	secretRef := name.NewFromSnake(attribute).Camel + "SecretRef"
	for f := range holder.Fields() {
		if tagName(f, "tf") != attribute && f.Name != secretRef {
			continue
		}
		if t = pointee(f.Type); t == reflect.TypeFor[extv1.JSON]() {
			t = nil
		}
		return tagName(f, "json"), t
	}
	return attribute, nil
}

func elementOf(t reflect.Type) reflect.Type {
	if t == nil || (t.Kind() != reflect.Slice && t.Kind() != reflect.Map) {
		return nil
	}
	return pointee(t.Elem())
}
