// Package graph draws a Plan as a Mermaid flowchart: a box for each resource,
// a frame for each API group, and an arrow from a resource to each kind that it
// points at, labelled with the fields and their types. References that are
// written in manifests have arrows of their own.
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

// Render writes what the filter keeps of the Plan's references and the written
// ones. Cycles are those of the whole graph.
func Render(w io.Writer, plan *reference.Plan, filter Filter, written ...Written) error {
	links, err := filter.apply(allLinks(plan, written))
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

// writeEdges draws one arrow for all the generated links between two nodes, and
// one for the written, since parallel arrows crowd the rest.
func writeEdges(b *strings.Builder, links []link, ids map[node]string) {
	var redEdges, redNodes []string
	for i, e := range edgesOf(links) {
		from, to := ids[e[0].from], ids[e[0].to]
		fmt.Fprintf(b, "  %s %s|\"%s\"| %s\n", from, e.arrow(), e.label(), to)
		if slices.ContainsFunc(e, func(l link) bool { return l.cycle > 0 }) {
			redEdges, redNodes = append(redEdges, fmt.Sprint(i)), append(redNodes, from)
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
