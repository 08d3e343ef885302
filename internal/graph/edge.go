package graph

import (
	"cmp"
	"slices"
	"strings"
)

// An edge is the links that share an arrow.
type edge []link

func edgesOf(links []link) []edge {
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Or(a.from.compare(b.from), a.to.compare(b.to)) })

	// Written links follow the generated ones, and the sort keeps them so.
	var edges []edge
	for i, l := range links {
		if i == 0 || !l.sharesArrow(links[i-1]) {
			edges = append(edges, nil)
		}
		last := len(edges) - 1
		edges[last] = append(edges[last], l)
	}
	return edges
}

func (l link) sharesArrow(other link) bool {
	return l.from == other.from && l.to == other.to && l.field.written == other.field.written
}

func (e edge) arrow() string {
	switch {
	case e[0].field.written:
		return "==>"
	case slices.ContainsFunc(e, func(l link) bool { return l.field.required }):
		return "-->"
	}
	return "-.->"
}

// label names each field once, however many objects have it.
func (e edge) label() string {
	var lines []string
	for _, l := range e {
		lines = append(lines, l.label())
	}
	if e[0].field.written {
		slices.Sort(lines)
	}
	return strings.Join(slices.Compact(lines), "<br>")
}

func (l link) label() string {
	if l.cycle > 0 {
		return l.field.text + "<br><b>required cycle: never resolves</b>"
	}
	return l.field.text
}
