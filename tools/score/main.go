// Command score measures pkg/suggest on the corpus. It takes every reference
// out of an entry's config, asks for suggestions, and compares the top one of
// each field with published.tsv. docs/reference/suggest.md explains the columns.
//
// Arguments are folders laid out like corpus entries, to score in their place.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/typedref/typedref/internal/testkit/corpus"
)

func main() {
	tunedOnly := flag.Bool("tuned", false, "leave out what is held out, as you must while you change the rules")
	list := flag.Bool("list", false, "print each field's outcome in place of the table")
	flag.Parse()
	dirs := flag.Args()
	if len(dirs) == 0 {
		for _, entry := range corpus.Entries() {
			dirs = append(dirs, filepath.Join(corpus.Root(), entry))
		}
	}
	if err := run(os.Stdout, dirs, *tunedOnly, *list); err != nil {
		fmt.Fprintln(os.Stderr, "score:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, dirs []string, tunedOnly, list bool) error {
	var all []outcome
	for _, dir := range dirs {
		outcomes, err := measure(dir)
		if err != nil {
			return err
		}
		all = append(all, outcomes...)
	}
	if tunedOnly {
		all = slices.DeleteFunc(all, outcome.heldOut)
	}
	if list {
		for _, o := range all {
			fmt.Fprintln(w, o)
		}
		return nil
	}
	report(w, all)
	if tunedOnly {
		return nil
	}
	return checkTargets(all)
}

func report(out io.Writer, all []outcome) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "\tpublished\tanswered\tfound\tright\tamong kinds\tsource agrees\tunpublished\t")
	row := func(label string, keep func(outcome) bool) {
		if t := count(all, keep); t != (tally{}) {
			fmt.Fprintf(w, "%s\t%d\t%d\t%s\t%s\t%s\t%s\t%d\t\n", label, t.published, t.answered, percent(t.correct, t.published),
				percent(t.correct, t.answered), percent(t.offered, t.published), percent(t.sameSource, t.comparable), t.unpublished)
		}
	}
	for i, first := range all {
		if i == 0 || all[i-1].entry != first.entry {
			row(first.entry, func(o outcome) bool { return o.entry == first.entry })
		}
	}
	row("all", func(outcome) bool { return true })
	row("numeric", func(o outcome) bool { return o.numeric })
	row("tuned on", func(o outcome) bool { return !o.heldOut() })
	row("held out", outcome.heldOut)
	row("held out, aws", func(o outcome) bool { return o.heldOut() && o.entry == split })
	row("held out, others", func(o outcome) bool { return o.heldOut() && o.entry != split })
	row("held out, numeric", func(o outcome) bool { return o.heldOut() && o.numeric })
	for _, band := range [][2]float64{{0.9, 1}, {0.7, 0.9}, {0, 0.7}} {
		row(fmt.Sprintf("confidence %.1f to %.1f", band[0], band[1]), func(o outcome) bool {
			return len(o.suggested) > 0 && o.suggested[0].Confidence >= band[0] && o.suggested[0].Confidence < band[1]
		})
	}
	_ = w.Flush() // As with any other message to the terminal.

	wanted := slices.DeleteFunc(slices.Clone(all), func(o outcome) bool { return !o.wanted })
	found := slices.DeleteFunc(slices.Clone(wanted), func(o outcome) bool { return !o.correct() || !o.sameSource() })
	fmt.Fprintf(out, "\nwanted references found, with their source: %d of %d\n", len(found), len(wanted))
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func checkTargets(all []outcome) error {
	t, n := count(all, func(outcome) bool { return true }), count(all, func(o outcome) bool { return o.numeric })
	if 100*t.correct < 80*t.published || 100*t.correct < 92*t.answered || 100*n.correct < 80*n.published {
		return fmt.Errorf("%s found, %s right and %s of the numeric references found: the targets are 80%%, 92%% and 80%%",
			percent(t.correct, t.published), percent(t.correct, t.answered), percent(n.correct, n.published))
	}
	return nil
}
