package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/pkg/types/reference"
)

// A node has no group when it is not a configured resource.
type node struct {
	group, name string
	// another is set for the second box of a kind that points at its own kind.
	another bool
}

func (n node) compare(other node) int {
	return cmp.Or(cmp.Compare(n.group, other.group), cmp.Compare(n.name, other.name), cmp.Compare(n.label(), other.label()))
}

// A link is one target of one binding.
type link struct {
	from, to node
	binding  *reference.Binding
	// cycle is 0, or a number shared by the links of cycles that meet.
	cycle int
}

func linksOf(bindings []reference.Binding) []link {
	var links []link
	for i, b := range bindings {
		for _, t := range b.Targets {
			links = append(links,
				link{from: node{group: b.Group, name: b.Resource}, to: node{group: t.Group, name: t.Name()}, binding: &bindings[i]})
		}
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
