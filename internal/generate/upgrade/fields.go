package upgrade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iancoleman/strcase"

	"github.com/typedref/typedref/internal/schema/crddiff"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// A fieldChange is how two schemas differ in one field.
type fieldChange struct {
	// Its harm is what the schemas suggest. The CRDs know better.
	Finding
	// spellings has its path in each version's manifests, as squeeze leaves that.
	spellings []string
	// requires is set for a harm that the plugin does, whatever the CRD says.
	requires bool
}

// changedFields leaves out what is below a field that has come or gone.
func changedFields(name string, was, is *Resource) (changes []*fieldChange) {
	if maps.EqualFunc(was.Fields, is.Fields, func(a, b Field) bool { return a.Schema == b.Schema }) {
		return nil
	}
	paths := slices.Concat(slices.Collect(maps.Keys(was.Fields)), slices.Collect(maps.Keys(is.Fields)))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		a, had := was.Fields[path]
		b, has := is.Fields[path]
		if parent := tfschema.At(path).Parent(); a.Schema == b.Schema || !was.shows(parent) || !is.shows(parent) {
			continue
		}

		c := &fieldChange{spellings: []string{squeeze(was.manifestPath(path)), squeeze(is.manifestPath(path))}}
		c.Finding = Finding{Resource: name, Kind: is.kind(), Path: path, Field: was.fieldOf(path)}
		if !had || (has && b.Use != computed) {
			c.Field = is.fieldOf(path)
		}
		switch successor := is.successorOf(path); {
		case !has && successor != "":
			c.Change, c.Harm = "is now `"+is.fieldOf(successor)+"`", crddiff.Loses
		case !had && slices.ContainsFunc(b.Was, was.has):
		case !has && a.Use == computed:
			c.Change, c.Harm = crddiff.Removed, crddiff.Misleads
		case !has:
			c.Change, c.Harm, c.RenamedTo = crddiff.Removed, crddiff.Loses, likelyRename(path, was, is)
		case !had && b.Use == required:
			c.Change, c.Harm, c.requires = "added, and required", crddiff.Refuses, true
		case !had:
			c.Change = crddiff.Added
		default:
			c.describe(a, b)
		}
		if (a.Hidden || !had) && (b.Hidden || !has) {
			c.Change, c.Harm, c.requires = "", crddiff.Harmless, false
		}
		changes = append(changes, c)
	}
	return changes
}

func (c *fieldChange) describe(was, is Field) {
	var parts []string
	add := func(when bool, harm crddiff.Harm, text string) {
		if when {
			parts, c.Harm = append(parts, text), max(c.Harm, harm)
		}
	}
	retyping := crddiff.Unreadable
	if strings.ReplaceAll(was.Type, "set(", "list(") == strings.ReplaceAll(is.Type, "set(", "list(") {
		retyping = crddiff.Misleads
	}
	c.requires = was.Use != required && is.Use == required

	add(was.Type != is.Type, retyping, fmt.Sprintf("was %s, is %s", was.Type, is.Type))
	add(was.Max != is.Max && is.Max == 0, crddiff.Harmless, "takes any number of elements")
	add(is.Max > was.Max && was.Max > 0, crddiff.Harmless, fmt.Sprintf("takes up to %d elements", is.Max))
	add(is.Max > 0 && (is.Max < was.Max || was.Max == 0), crddiff.Refuses, fmt.Sprintf("takes no more elements than %d", is.Max))
	add(was.Max != is.Max && was.Embedded && !is.Embedded, crddiff.Unreadable, "turned from an object into a list")
	add(was.Max != is.Max && !was.Embedded && is.Embedded, crddiff.Unreadable, "turned from a list into an object")
	add(is.Min > max(was.Min, 1), crddiff.Refuses, fmt.Sprintf("needs %d elements", is.Min))
	add(!was.Sensitive && is.Sensitive, crddiff.Loses, "turned sensitive")
	add(was.Sensitive && !is.Sensitive, crddiff.Loses, "is no longer sensitive")
	add(c.requires, crddiff.Refuses, "is now required")
	add(was.Use != computed && is.Use == computed, crddiff.Loses, "can no longer be set")
	add(was.Use == computed && is.Use == optional, crddiff.Harmless, "can now be set")
	add(was.Use == required && is.Use == optional, crddiff.Harmless, "is no longer required")
	c.Change = strings.Join(parts, ", and ")
}

// likelyRename returns the one new argument beside the one that has gone, among those of its type or else among all.
func likelyRename(path string, was, is *Resource) string {
	for _, ofType := range []string{was.Fields[path].Type, ""} {
		gone, come := was.lackedBy(is, path, ofType), is.lackedBy(was, path, ofType)
		if len(gone) == 1 && len(come) == 1 {
			return come[0]
		}
	}
	return ""
}

// lackedBy returns the arguments beside a path that another resource lacks. ofType may be empty.
func (r *Resource) lackedBy(other *Resource, beside, ofType string) (paths []string) {
	for path, f := range r.Fields {
		isBeside := tfschema.At(path).Parent() == tfschema.At(beside).Parent()
		if isBeside && !other.has(path) && f.Use != computed && (ofType == "" || f.Type == ofType) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (r *Resource) has(path string) bool {
	_, has := r.Fields[path]
	return has
}

// successorOf returns the field that the author has renamed a path to, or "".
func (r *Resource) successorOf(path string) string {
	for successor, f := range r.Fields {
		if slices.Contains(f.Was, path) {
			return successor
		}
	}
	return ""
}

// shows reports whether the API has the fields of a block. The empty path is the resource.
func (r *Resource) shows(block string) bool {
	f, has := r.Fields[block]
	return block == "" || (has && !f.Hidden && !f.Opaque && strings.Contains(f.Type, "block"))
}

// manifestPath is near enough for a field that no CRD shows.
func (r *Resource) manifestPath(path string) string {
	n := tfschema.At(path)
	name := strcase.ToLowerCamel(cmp.Or(r.Fields[path].As, n.Name))
	if n.Parent() == "" {
		return name
	}
	return r.manifestPath(n.Parent()) + "." + name
}

func (r *Resource) fieldOf(path string) string {
	switch f, has := r.Fields[path]; {
	case !has:
		return ""
	case strings.HasSuffix(r.kind(), "ProviderConfig"):
		return "spec." + r.manifestPath(path)
	case f.Use == computed:
		return "status.atProvider." + r.manifestPath(path)
	}
	return "spec.forProvider." + r.manifestPath(path)
}

func squeeze(path string) string {
	return strings.ToLower(strings.ReplaceAll(path, "[*]", ""))
}

// attributeOf returns a CRD's path below forProvider and its like, squeezed.
func attributeOf(path string) string {
	for _, part := range []string{"spec.forProvider.", "spec.initProvider.", "status.atProvider.", "spec."} {
		if below, ok := strings.CutPrefix(path, part); ok {
			return squeeze(below)
		}
	}
	return ""
}

// causeOf returns the change of the field that a CRD's path leads to, or else of the nearest block around it.
func causeOf(path string, changes []*fieldChange) *fieldChange {
	for at := attributeOf(path); at != ""; at = tfschema.At(at).Parent() {
		for _, suffix := range []string{"", "secretref", "refs", "ref", "selector"} {
			field := strings.TrimSuffix(at, suffix)
			if i := slices.IndexFunc(changes, func(c *fieldChange) bool { return slices.Contains(c.spellings, field) }); i >= 0 {
				return changes[i]
			}
		}
	}
	return nil
}
