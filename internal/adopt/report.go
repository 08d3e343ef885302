package adopt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/schema/crddiff"
	"github.com/typedref/typedref/pkg/types/reference"
)

// A Report is what a run did, or in a dry run would do. Its JSON is the output
// of --output json, in which no list is null.
type Report struct {
	Module string `json:"module"`
	DryRun bool   `json:"dryRun"`
	// Problems is what the author has to mend.
	Problems []rewrite.Problem `json:"problems"`
	Versions []Version         `json:"versions"`
	// Edited has the hand-written files, and the two numbers count all.
	Edited  []Edit `json:"edited"`
	Written int    `json:"written"`
	Removed int    `json:"removed"`
	// Generated is false when generation failed. The rest is then empty.
	Generated bool             `json:"generated"`
	CRDs      []crddiff.Change `json:"crdChanges"`
	// Lost and Gained have resolved fields, as folder.Kind.Field.
	Lost   []string              `json:"resolvedLost"`
	Gained []string              `json:"resolvedGained"`
	Dead   reference.Diagnostics `json:"deadReferences"`
	// Floats has the IDs that are still a float64, and Mend says what changes that.
	Floats []string `json:"floatIDs"`
	Mend   string   `json:"floatIDsFix"`
	// OnCLI has the resources that run through the Terraform CLI, and Switch says what changes that.
	OnCLI  []string `json:"onCLI"`
	Switch string   `json:"onCLIFix"`
	Notes  []string `json:"notes"`
}

// A Version is that of one dependency, in the last commit and now.
type Version struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
}

// An Edit is what was done to one file.
type Edit struct {
	File    string   `json:"file"`
	Changes []string `json:"changes"`
}

func newReport(ctx context.Context, repo *checkout, m *move, survey *generate.Survey, changes []tree.Change) (*Report, error) {
	r := &Report{
		Problems: append([]rewrite.Problem{}, m.problems...), Edited: []Edit{}, CRDs: []crddiff.Change{},
		Lost: []string{}, Gained: []string{}, Dead: reference.Diagnostics{}, Floats: []string{}, OnCLI: []string{},
		Notes: append([]string{}, m.notes...),
	}
	slices.SortFunc(r.Problems, func(a, b rewrite.Problem) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	for _, c := range changes {
		if did := m.did[c.Name]; len(did) > 0 {
			r.Edited = append(r.Edited, Edit{c.Name, did})
		}
		if c.Op == tree.Remove {
			r.Removed++
		} else {
			r.Written++
		}
	}
	committed := repo.committed(ctx, func(name string) bool { return name == "go.mod" })
	if err := r.compareModules(committed["go.mod"], m.files["go.mod"]); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(repo.root, "vendor", "modules.txt")); err == nil {
		r.Notes = append(r.Notes, "vendor/ was left alone: run `go mod vendor`")
	}
	r.Generated = survey != nil
	if !r.Generated {
		return r, nil
	}

	r.Dead, r.Floats, r.Notes = survey.Dead.Sorted(), append(r.Floats, survey.Floats...), append(r.Notes, survey.Warnings...)
	if len(r.Floats) > 0 {
		r.Mend = m.floatFix()
	}
	r.OnCLI = append(r.OnCLI, slices.Compact(slices.Sorted(slices.Values(survey.OnCLI)))...)
	if len(r.OnCLI) > 0 {
		r.Switch = "pass `pipeline.Direct()` to the pipeline in " + strings.Join(m.generators, " and ")
	}
	r.compareResolvers(repo.committed(ctx, func(name string) bool {
		return path.Base(name) == stockResolvers || path.Base(name) == layout.ResolversFile
	}), survey.Resolved)
	isCRD := func(name string) bool { return path.Dir(name) == layout.CRDs && path.Ext(name) == ".yaml" }
	var err error
	r.CRDs, err = crddiff.Compare(repo.committed(ctx, isCRD), pick(m.files, isCRD))
	return r, err
}

// floatFix names the one edit that makes every ID an int64.
func (m *move) floatFix() string {
	const pass = "pass `pipeline.Integers(pipeline.FromIDNames())`"
	for _, name := range m.generators {
		if line := rewrite.OptionLine(name, m.files[name], "KeepFloat64"); line > 0 {
			return fmt.Sprintf("%s in place of `pipeline.KeepFloat64()` at %s:%d", pass, name, line)
		}
	}
	return pass + " to the pipeline in " + strings.Join(m.generators, " and ")
}

func (r *Report) compareModules(before, after []byte) error {
	now, err := parseModule(after)
	if err != nil {
		return err
	}
	was, err := parseModule(before)
	if err != nil {
		was = now // go.mod has never been committed.
	}
	r.Module, r.Versions = now.Module.Mod.Path, []Version{}
	for _, d := range [][]string{{upjetV2, upjetV1}, {runtimeV2, runtimeV1}, {"sigs.k8s.io/controller-runtime"}} {
		r.Versions = append(r.Versions, Version{path.Base(d[len(d)-1]), was.version(d...), now.version(d...)})
	}
	return nil
}

var (
	stockMethod = regexp.MustCompile(`^func \(mg \*(\w+)\) ResolveReferences\(`)
	// angryjet names each field in the error of its resolution.
	stockField = regexp.MustCompile(`errors\.Wrap\(err, "mg\.Spec\.ForProvider\.([^"]+)"\)`)
	indexes    = regexp.MustCompile(`\[\w+\]`)
)

// compareResolvers leaves out a package whose committed resolvers are typedref's.
func (r *Report) compareResolvers(committed tree.Files, resolved map[string][]string) {
	was, now := map[string]bool{}, map[string]bool{}
	for name, src := range committed {
		kind := ""
		for line := range strings.Lines(string(src)) {
			if match := stockMethod.FindStringSubmatch(line); match != nil {
				kind = match[1]
			} else if match := stockField.FindStringSubmatch(line); match != nil {
				was[path.Dir(name)+"."+kind+"."+indexes.ReplaceAllString(match[1], "")] = true
			}
		}
	}
	for kind, fields := range resolved {
		dir, _ := layout.SplitType(kind)
		for _, field := range fields {
			now[kind+"."+field] = true
			if committed[path.Join(dir, layout.ResolversFile)] == nil && !was[kind+"."+field] {
				r.Gained = append(r.Gained, kind+"."+field)
			}
		}
	}
	maps.DeleteFunc(was, func(field string, _ bool) bool { return now[field] })
	r.Lost = slices.AppendSeq(r.Lost, maps.Keys(was))
	slices.Sort(r.Lost)
	slices.Sort(r.Gained)
}
