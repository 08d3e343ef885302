// Package graph draws a Plan as a Mermaid flowchart: a box for each resource,
// a frame for each API group, and an arrow from a resource to each kind that it
// points at, labelled with the fields and their types.
//
// Nodes have made-up IDs and all text is escaped, so no name can act as syntax.
package graph

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/pkg/types/reference"
)

// Mermaid 11's defaults for maxEdges and maxTextSize. A diagram cannot raise them.
const (
	maxEdges = 500
	maxText  = 50_000
)

const red = "stroke:#d1242f,stroke-width:3px"

// Render writes the part of the Plan's graph that the filter keeps. Cycles are
// those of the whole Plan.
func Render(w io.Writer, plan *reference.Plan, filter Filter) error {
	links := linksOf(plan.Bindings())
	markCycles(links)
	links, err := filter.apply(links)
	if err != nil {
		return err
	}
	// Mermaid 11 leaves no room for a loop's label, so only a cycle is a loop.
	for i, l := range links {
		if l.from == l.to && l.cycle == 0 {
			links[i].to.another = true
		}
	}
	var b strings.Builder
	b.WriteString("flowchart LR\n")
	if len(links) == 0 {
		b.WriteString("  none[\"no references\"]\n")
	}
	writeEdges(&b, links, writeNodes(&b, links))
	_, err = io.WriteString(w, b.String())
	return errors.Wrap(err, "cannot write the graph")
}

// TooLarge reports whether Mermaid 11, as it is set up by default, refuses to draw
// a diagram that Render wrote.
func TooLarge(diagram string) bool {
	return len(diagram) > maxText || strings.Count(diagram, `>|"`) > maxEdges
}

func writeNodes(b *strings.Builder, links []link) map[node]string {
	ids := map[node]string{}
	for _, l := range links {
		ids[l.from], ids[l.to] = "", ""
	}
	nodes := slices.SortedFunc(maps.Keys(ids), node.compare)
	for i, n := range nodes {
		ids[n] = fmt.Sprintf("n%d", i)
		if n.group == "" {
			fmt.Fprintf(b, "  %s[\"%s\"]\n", ids[n], n.label())
			continue
		}
		if i == 0 || nodes[i-1].group != n.group {
			fmt.Fprintf(b, "  subgraph g%d[\"%s\"]\n", i, escape(n.group))
		}
		fmt.Fprintf(b, "    %s[\"%s\"]\n", ids[n], n.label())
		if i == len(nodes)-1 || nodes[i+1].group != n.group {
			b.WriteString("  end\n")
		}
	}
	return ids
}

// writeEdges draws one arrow for all the links between two nodes, since
// parallel arrows crowd the rest.
func writeEdges(b *strings.Builder, links []link, ids map[node]string) {
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Or(a.from.compare(b.from), a.to.compare(b.to)) })
	var redEdges, redNodes []string
	for edge := 0; len(links) > 0; edge++ {
		first, arrow, cyclic := links[0], "-.->", false
		var lines []string
		for ; len(links) > 0 && links[0].from == first.from && links[0].to == first.to; links = links[1:] {
			if links[0].binding.Required {
				arrow = "-->"
			}
			lines, cyclic = append(lines, links[0].label()), cyclic || links[0].cycle > 0
		}
		fmt.Fprintf(b, "  %s %s|\"%s\"| %s\n", ids[first.from], arrow, strings.Join(lines, "<br>"), ids[first.to])
		if cyclic {
			redEdges, redNodes = append(redEdges, fmt.Sprint(edge)), append(redNodes, ids[first.from])
		}
	}
	if len(redEdges) > 0 {
		fmt.Fprintf(b, "  linkStyle %s %s\n", strings.Join(redEdges, ","), red)
		fmt.Fprintf(b, "  classDef cycle %s\n  class %s cycle\n", red, strings.Join(slices.Compact(redNodes), ","))
	}
}

func (n node) label() string {
	if n.another {
		return "another " + escape(n.name)
	}
	return escape(n.name)
}

func (l link) label() string {
	row := l.binding.Row()
	// The types are our own text. A * before a letter can open Markdown's
	// emphasis, but after a space or a bracket none can close it.
	text := fmt.Sprintf("%s: %s as %s", escape(row.Path), row.CtyType, row.GoType)
	if n := len(l.binding.Targets); n > 1 {
		text += fmt.Sprintf(", one of %d kinds", n)
	}
	if l.cycle > 0 {
		text += "<br><b>required cycle: never resolves</b>"
	}
	return text
}

// escape keeps what is plain in Mermaid, Markdown and HTML alike, and writes
// the rest as Mermaid's character codes.
func escape(text string) string {
	runes := []rune(text)
	plain := func(i int) bool {
		return i >= 0 && i < len(runes) &&
			(runes[i] >= 'a' && runes[i] <= 'z' || runes[i] >= 'A' && runes[i] <= 'Z' || runes[i] >= '0' && runes[i] <= '9')
	}
	var b strings.Builder
	for i, r := range runes {
		switch {
		case plain(i), strings.ContainsRune("_.-/", r) && plain(i-1) && plain(i+1):
			b.WriteRune(r)
		case r < ' ':
			b.WriteString("#32;")
		default:
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return cmp.Or(b.String(), "#32;") // Mermaid cannot parse an empty label.
}
