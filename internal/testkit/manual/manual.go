// Package manual reads the docs, for tests that hold them to the code.
package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// The pages of the reference.
const (
	Objects       = "docs/reference/objects.md"
	Configuration = "docs/reference/configuration.md"
)

// WantRows fails unless the tables below a heading have a row for each name, and for no other.
// A row's names are the first words of the code in its first cell.
func WantRows(tb testing.TB, page, heading string, names []string) {
	tb.Helper()
	firstWord := regexp.MustCompile("`([^` ]+)[^`]*`")
	var rows []string
	for line := range strings.Lines(section(tb, page, heading)) {
		row, isRow := strings.CutPrefix(line, "| ")
		if !isRow {
			continue
		}
		cell, _, _ := strings.Cut(row, " | ")
		for _, match := range firstWord.FindAllStringSubmatch(cell, -1) {
			rows = append(rows, match[1])
		}
	}
	if diff := cmp.Diff(set(names), set(rows)); diff != "" {
		tb.Errorf("%s, under %q (-the code +the page):\n%s", page, heading, diff)
	}
}

// section returns what lies below a heading, its subsections too.
func section(tb testing.TB, page, heading string) string {
	tb.Helper()
	text := testmod.Read(tb, corpus.Checkout(), page)
	for _, level := range []string{"## ", "### "} {
		if _, below, found := strings.Cut(text, "\n"+level+heading+"\n"); found {
			below, _, _ = strings.Cut(below, "\n## ")
			below, _, _ = strings.Cut(below, "\n"+level)
			return below
		}
	}
	tb.Fatalf("%s has no heading %q", page, heading)
	return ""
}

func set(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
