package crddiff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	apix "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

func (d *differ) compareSchemas(path string, was, is apix.JSONSchemaProps) {
	if was.Type != is.Type {
		d.add(harmOfRetyping(was.Type, is.Type), path, "was %s, is %s", cmp.Or(was.Type, "anything"), cmp.Or(is.Type, "anything"))
		return
	}
	if was.Description != is.Description {
		d.add(Harmless, "", "descriptions changed")
	}
	for _, name := range union(was.Properties, is.Properties) {
		a, had := was.Properties[name]
		b, has := is.Properties[name]
		switch wasRequired, isRequired := slices.Contains(was.Required, name), slices.Contains(is.Required, name); {
		case !has:
			d.add(harmOfRemoving(below(path, name)), below(path, name), Removed)
			continue
		case !had && isRequired:
			d.add(Refuses.when(b.Default == nil), below(path, name), "added, and required")
			continue
		case !had:
			d.add(Harmless, below(path, name), Added)
			continue
		case isRequired && !wasRequired:
			d.add(Refuses.when(b.Default == nil), below(path, name), "now required")
		case wasRequired && !isRequired:
			d.add(Harmless, below(path, name), "no longer required")
		}
		d.compareSchemas(below(path, name), a, b)
	}
	d.compareElements(path, was, is)
	d.compareRules(path, was, is)
	d.compareKeywords(path, keywords(was), keywords(is))
}

func (d *differ) compareElements(path string, was, is apix.JSONSchemaProps) {
	element := func(s apix.JSONSchemaProps) apix.JSONSchemaProps {
		switch {
		case s.Items != nil && s.Items.Schema != nil:
			return *s.Items.Schema
		case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
			return *s.AdditionalProperties.Schema
		}
		return apix.JSONSchemaProps{}
	}
	if a, b := element(was), element(is); a.Type != "" || b.Type != "" {
		d.compareSchemas(path+"[*]", a, b)
	}
}

func harmOfRetyping(was, is string) Harm {
	switch {
	case is == "", was == "integer" && is == "number":
		return Harmless
	case was == "number" && is == "integer":
		return Refuses
	}
	return Unreadable
}

func harmOfRemoving(path string) Harm {
	switch {
	case slices.Contains([]string{"spec.managementPolicy", "spec.managementPolicies", "spec.deletionPolicy"}, path):
		return Endangers
	case strings.HasPrefix(path+".", "status."):
		return Misleads
	}
	return Loses
}

// requiredBy returns the field of one of upjet's rules for a required argument.
func requiredBy(r apix.ValidationRule) (path string, ok bool) {
	path, _, ok = strings.Cut(r.Message, " is a required parameter")
	// Before v1, upjet gave only the name.
	if strings.Contains(r.Rule, "has(self.forProvider."+path+")") {
		path = "spec.forProvider." + path
	}
	return path, ok
}

// requires reports whether the schema at a path itself requires a field below it.
func requires(s apix.JSONSchemaProps, path, field string) bool {
	steps := strings.Split(strings.TrimPrefix(field, path+"."), ".")
	for _, step := range steps[:len(steps)-1] {
		s = s.Properties[step]
	}
	return slices.Contains(s.Required, steps[len(steps)-1])
}

func (d *differ) compareRules(path string, before, after apix.JSONSchemaProps) {
	was, is := before.XValidations, after.XValidations
	lacks := func(rules apix.ValidationRules, r apix.ValidationRule) bool {
		field, required := requiredBy(r)
		return !slices.ContainsFunc(rules, func(other apix.ValidationRule) bool {
			otherField, _ := requiredBy(other)
			return other.Rule == r.Rule || required && otherField == field
		})
	}
	for _, r := range is {
		switch field, required := requiredBy(r); {
		case !lacks(was, r), required && requires(before, path, field):
		case required:
			d.add(Refuses, field, "now required")
		default:
			d.add(Refuses, path, "has the new rule %q", cmp.Or(r.Message, r.Rule))
		}
	}
	for _, r := range was {
		switch field, required := requiredBy(r); {
		case !lacks(is, r):
		case required:
			d.add(Harmless, field, "no longer required")
		default:
			d.add(Harmless, path, "lost the rule %q", cmp.Or(r.Message, r.Rule))
		}
	}
}

// loosens is true of a limit on a list's length that has widened.
func loosens(keyword string, was, is json.RawMessage) bool {
	var a, b int64
	if json.Unmarshal(was, &a) != nil || json.Unmarshal(is, &b) != nil {
		return false
	}
	return keyword == "maxItems" && b > a || keyword == "minItems" && b < a
}

// keywords returns all that the other comparisons leave.
func keywords(s apix.JSONSchemaProps) map[string]json.RawMessage {
	s.Description, s.Properties, s.Required, s.Items, s.AdditionalProperties, s.XValidations = "", nil, nil, nil, nil, nil
	var rest map[string]json.RawMessage
	data, _ := json.Marshal(s)      // It has just been decoded.
	_ = json.Unmarshal(data, &rest) // And encoded.
	return rest
}

// compareKeywords calls a change breaking unless it is known to loosen.
func (d *differ) compareKeywords(path string, was, is map[string]json.RawMessage) {
	for _, k := range union(was, is) {
		switch a, b := was[k], is[k]; {
		case bytes.Equal(a, b):
		case b == nil:
			d.add(Misleads.when(k == "default" || k == "nullable" || strings.HasPrefix(k, "x-")), path, "lost %s: %s", k, a)
		case a == nil && path == "status.conditions" && strings.HasPrefix(k, "x-kubernetes-list-"):
			d.add(Harmless, path, "gained %s: %s", k, b) // There has always been one of each type.
		case a == nil:
			// How a map merges refuses no manifest.
			d.add(Refuses.when(k != "x-kubernetes-map-type" && k != "nullable"), path, "gained %s: %s", k, b)
		default:
			d.add(Refuses.when(!loosens(k, a, b)), path, "%s was %s, is %s", k, a, b)
		}
	}
}
