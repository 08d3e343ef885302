package adopt

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/schema/crddiff"
	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/pkg/types/reference"
)

// A pull request's description has a limit, so harmless lists are cut short.
const (
	maxRows  = 40
	maxNames = 4
)

// Print writes the Report as Markdown.
func (r *Report) Print(w io.Writer) {
	fmt.Fprintf(w, "# Adopt typedref in %s\n\n", r.Module)
	switch {
	case r.Written+r.Removed == 0:
		fmt.Fprintln(w, "There was nothing to change.")
	case r.DryRun:
		fmt.Fprintf(w, "A dry run: %s would be written, and %d removed.\n", spell.Count(r.Written, "file"), r.Removed)
	default:
		fmt.Fprintf(w, "%s written, and %d removed.\n", spell.Count(r.Written, "file"), r.Removed)
	}
	if r.Resumed {
		fmt.Fprintln(w, "The rest of this report covers the earlier runs since the last commit too.")
	}
	if len(r.Problems) == 0 {
		fmt.Fprintln(w, "The provider was regenerated, and it compiles with its tests.")
	}
	for _, v := range r.Versions {
		if v.From != v.To {
			fmt.Fprintf(w, "\n- %s: %s to %s", v.Name, v.From, v.To)
		}
	}
	fmt.Fprintln(w)
	printProblems(w, "To mend by hand", "Then run `typedref adopt` again.", r.Problems)
	printProblems(w, "Tools to raise by hand", "The provider builds without that, but its CI may not pass.", r.ToRaise)
	for _, f := range r.Forks {
		fmt.Fprintf(w, "\n## A fork that is left behind\n\n%s\n\n", f.summary())
		list(w, cut(f.Changes))
	}
	if r.Generated {
		r.printCRDs(w)
		r.printReferences(w)
		r.printSwitch(w)
	}
	r.printEdits(w)
	if len(r.Notes) > 0 {
		section(w, "Notes", "", cut(r.Notes))
	}
}

// printProblems gives a problem once, however many places have it.
func printProblems(w io.Writer, title, intro string, problems []rewrite.Problem) {
	if len(problems) == 0 {
		return
	}
	fmt.Fprintf(w, "\n## %s\n\n%s\n\n", title, intro)
	var distinct []rewrite.Problem
	places := map[rewrite.Problem][]string{}
	for _, p := range problems {
		place, key := p.File, rewrite.Problem{Problem: p.Problem, Fix: p.Fix}
		if p.Line > 0 {
			place += fmt.Sprint(":", p.Line)
		}
		if places[key] == nil {
			distinct = append(distinct, key)
		}
		places[key] = append(places[key], code(place))
	}
	for _, p := range distinct {
		fmt.Fprintf(w, "- %s\n\n      %s\n\n  Fix: %s.\n",
			strings.Join(spell.Few(places[p]), ", "), strings.ReplaceAll(p.Problem, "\n", "\n      "), p.Fix)
	}
}

// printCRDs has a heading for each harm, and the worst first.
func (r *Report) printCRDs(w io.Writer) {
	rows := map[crddiff.Harm][]string{}
	for _, c := range r.CRDs {
		where := fmt.Sprintf("%d CRDs", len(c.CRDs))
		if len(c.CRDs) <= maxNames || c.Path == "" && c.Breaking {
			where = strings.Join(c.CRDs, ", ")
		}
		row := fmt.Sprintf("%s (%s)", strings.NewReplacer("*", `\*`, "<", `\<`, "\n", " ").Replace(c.Change), where)
		if c.Path != "" {
			row = code(c.Path) + ": " + row
		}
		rows[c.Harm] = append(rows[c.Harm], row)
	}
	harmless := rows[crddiff.Harmless]
	delete(rows, crddiff.Harmless)
	fmt.Fprint(w, "\n## CRDs: breaking changes\n")
	if len(rows) == 0 {
		fmt.Fprint(w, "\nNone.\n")
	}
	for _, harm := range slices.Backward(slices.Sorted(maps.Keys(rows))) {
		fmt.Fprintf(w, "\n### %s%s\n\n", strings.ToUpper(harm.String()[:1]), harm.String()[1:])
		list(w, rows[harm])
	}
	section(w, "CRDs: other changes", "", cut(harmless))
}

func (r *Report) printReferences(w io.Writer) {
	var dead []string
	aboutDead := "These never worked with plain upjet either."
	for _, d := range r.Dead {
		dead = append(dead, code(strings.TrimSuffix(d.Resource+"."+d.Path, "."))+": "+d.Message)
	}
	if slices.ContainsFunc(r.Dead, func(d reference.Diagnostic) bool { return d.Path != "" }) {
		aboutDead += " Once those on fields are mended, remove `pipeline.WarnOnDropped()`."
	}
	section(w, "Resolved fields lost", "", codes(r.Lost))
	section(w, "Resolved fields gained", "", cut(codes(r.Gained)))
	section(w, "Dead references", aboutDead, cut(dead))
	section(w, "IDs that are still a float64",
		"A float64 rounds an ID from 2^53 on, so such an ID is refused. To make them int64, and `integer` in the CRDs, "+r.Mend+".",
		cut(codes(r.Floats)))
}

func (r *Report) printSwitch(w io.Writer) {
	if len(r.OnCLI) > 0 {
		fmt.Fprintf(w, "\n## The Terraform CLI\n\nIt is started in each reconcile of %s. To talk to the plugin directly, %s. "+
			"The `SetupFn`, external names, conversions and connection details stay as they are, "+
			"and `TERRAFORM_NATIVE_PROVIDER_PATH` names the plugin.\n", spell.Count(len(r.OnCLI), "resource"), r.Switch)
	}
}

// printEdits has a row for each kind of edit.
func (r *Report) printEdits(w io.Writer) {
	var rows []string
	files := map[string][]string{}
	for _, e := range r.Edited {
		for _, change := range e.Changes {
			files[change] = append(files[change], code(e.File))
			if len(files[change]) == 1 {
				rows = append(rows, change)
			}
		}
	}
	for i, change := range rows {
		where := fmt.Sprintf("%d files", len(files[change]))
		if len(files[change]) <= maxNames {
			where = strings.Join(files[change], ", ")
		}
		rows[i] = fmt.Sprintf("%s (%s)", change, where)
	}
	section(w, "Edits of hand-written files", "", rows)
}

func section(w io.Writer, title, intro string, rows []string) {
	fmt.Fprintf(w, "\n## %s\n\n", title)
	if len(rows) == 0 {
		fmt.Fprintln(w, "None.")
	} else if intro != "" {
		fmt.Fprintf(w, "%s\n\n", intro)
	}
	list(w, rows)
}

func list(w io.Writer, rows []string) {
	for _, row := range rows {
		fmt.Fprintln(w, "-", row)
	}
}

func cut(rows []string) []string {
	if len(rows) <= maxRows {
		return rows
	}
	return append(slices.Clip(rows[:maxRows]), fmt.Sprintf("and %d more, which `--output json` lists", len(rows)-maxRows))
}

func code(text string) string {
	return "`" + strings.NewReplacer("`", "'", "\n", " ").Replace(text) + "`"
}

func codes(texts []string) (rows []string) {
	for _, text := range texts {
		rows = append(rows, code(text))
	}
	return rows
}
