package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/pkg/types/reference"
)

// A node has no group when it is not a configured resource.
type node struct {
	group, name string
	// namespace and object are set, until cycles are marked, for one object of the kind.
	namespace, object string
	// another is set for the second box of a kind that points at its own kind.
	another bool
}

func (n node) compare(other node) int {
	return cmp.Or(cmp.Compare(n.group, other.group), cmp.Compare(n.name, other.name), cmp.Compare(n.label(), other.label()))
}

func (n node) kind() node { return node{group: n.group, name: n.name} }

// A source is the field that links start at. Those that share one are choices.
type source struct {
	// text is escaped.
	text string
	// written is set for a reference in a manifest.
	written bool
	// waits is set when nothing can be created before a target is.
	required, waits bool
}

// A link is one target of one field.
type link struct {
	from, to node
	field    *source
	// cycle is 0, or a number shared by the links of cycles that meet.
	cycle int
}

func linksOf(bindings []reference.Binding) []link {
	var links []link
	for _, b := range bindings {
		field := sourceOf(b)
		for _, t := range b.Targets {
			links = append(links, link{from: node{group: b.Group, name: b.Resource}, to: node{group: t.Group, name: t.Name()}, field: field})
		}
	}
	return links
}

func sourceOf(b reference.Binding) *source {
	row := b.Row()
	// The types are our own text. A * before a letter can open Markdown's
	// emphasis, but after a space or a bracket none can close it.
	text := fmt.Sprintf("%s: %s as %s", escape(row.Path), row.CtyType, row.GoType)
	if len(b.Targets) > 1 {
		text += fmt.Sprintf(", one of %d kinds", len(b.Targets))
	}

	// Text that is joined from references, such as a query, can be written without any.
	return &source{text: text, required: b.Required, waits: b.Required && b.Options.Join == nil}
}

// allLinks returns the links between kinds, with their cycles marked.
func allLinks(plan *reference.Plan, written []Written) []link {
	links := linksOf(plan.Bindings())
	for _, w := range written {
		links = append(links, w.link())
	}
	markCycles(links)

	for i, l := range links {
		if l.cycle > 0 && l.field.written {
			l.field.text += ", of " + escape(l.from.object)
		}
		links[i].from, links[i].to = l.from.kind(), l.to.kind()
	}
	return links
}

// Filter narrows a graph to the references that start or end in an API group,
// or at a resource. An empty field keeps everything.
type Filter struct {
	Group, Resource string
}

func (f Filter) keeps(n node) bool {
	return (f.Group == "" || f.Group == n.group) && (f.Resource == "" || f.Resource == n.name)
}

// apply also keeps the whole of a cycle that it would otherwise cut.
func (f Filter) apply(links []link) ([]link, error) {
	if err := f.check(links); err != nil {
		return nil, err
	}
	cycles := map[int]bool{}
	for _, l := range links {
		if l.cycle > 0 && f.keeps(l.from) {
			cycles[l.cycle] = true
		}
	}
	return slices.DeleteFunc(links, func(l link) bool { return !f.keeps(l.from) && !f.keeps(l.to) && !cycles[l.cycle] }), nil
}

func (f Filter) check(links []link) error {
	groupOf := map[string]string{}
	for _, l := range links {
		groupOf[l.from.name], groupOf[l.to.name] = l.from.group, l.to.group
	}
	const fallback = "choose one that the whole graph shows"
	groups := slices.Compact(slices.Sorted(maps.Values(groupOf)))
	group, known := groupOf[f.Resource]
	switch {
	case f.Group != "" && !slices.Contains(groups, f.Group):
		return errors.Errorf("no reference starts or ends in the group %q: %s", f.Group, spell.Hint(f.Group, groups, fallback))
	case f.Resource != "" && !known:
		return errors.Errorf("no reference starts or ends at the resource %q: %s", f.Resource,
			spell.Hint(f.Resource, slices.Sorted(maps.Keys(groupOf)), fallback))
	case f.Resource != "" && f.Group != "" && group != f.Group:
		return errors.Errorf("the resource %q is in the group %q, not %q: give only one of the two", f.Resource, group, f.Group)
	}
	return nil
}
