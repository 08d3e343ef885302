package main

import (
	"fmt"
	"io"
	"slices"
)

// report is a Markdown table, and notes below it.
type report struct {
	rows  []row
	notes []string
}

type row struct {
	measure, stock, ours, ratio, target string
}

// A target is a bound on a ratio. The zero target is none.
type target struct {
	atLeast, atMost float64
}

func (t target) judge(ratio float64) string {
	switch {
	case t.atLeast > 0:
		return fmt.Sprintf("≥ %g×: %s", t.atLeast, verdict(ratio >= t.atLeast))
	case t.atMost > 0:
		return fmt.Sprintf("≤ %g×: %s", t.atMost, verdict(ratio <= t.atMost))
	}
	return ""
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

// compare adds a row whose ratio says how many times better typedref does.
func (r *report) compare(measure, format string, stock, ours float64, t target) {
	r.rows = append(r.rows,
		row{measure, fmt.Sprintf(format, stock), fmt.Sprintf(format, ours), fmt.Sprintf("%.1f×", stock/ours), t.judge(stock / ours)})
}

// grew adds a row whose ratio says how much longer a larger input takes.
func (r *report) grew(measure string, small, big float64, t target) {
	ratio := big / small
	r.rows = append(r.rows, row{measure, "", fmt.Sprintf("%.2f s, %.2f s", small, big), fmt.Sprintf("%.1f×", ratio), t.judge(ratio)})
}

func (r *report) note(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *report) print(w io.Writer) {
	fmt.Fprintln(w, "| Measure | Stock | typedref | Ratio | Target |\n|---|--:|--:|--:|---|")
	for _, row := range r.rows {
		fmt.Fprintf(w, "| %s | %s | %s | %s | %s |\n", row.measure, row.stock, row.ours, row.ratio, row.target)
	}
	for _, note := range r.notes {
		fmt.Fprintf(w, "\n%s\n", note)
	}
}
