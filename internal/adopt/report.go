package adopt

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/repo/gomod"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/schema/crddiff"
	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/pkg/types/reference"
)

// A Report is what a run did, or in a dry run would do. Its JSON is the output
// of --output json, in which no list is null.
type Report struct {
	Module string `json:"module"`
	DryRun bool   `json:"dryRun"`
	// Problems is what the author has to mend.
	Problems []rewrite.Problem `json:"problems"`
	// ToRaise has the versions of tools that the author has to raise. They keep nothing from compiling.
	ToRaise  []rewrite.Problem `json:"toRaise"`
	Versions []Version         `json:"versions"`
	Forks    []Fork            `json:"forks"`
	// Resumed is set when an earlier run is not committed. All but the two numbers then covers that run too.
	Resumed bool `json:"resumed"`
	// Edited has the hand-written files, and the two numbers count all.
	Edited  []Edit `json:"edited"`
	Written int    `json:"written"`
	Removed int    `json:"removed"`
	// Generated is false when generation failed. The rest is then empty.
	Generated bool             `json:"generated"`
	CRDs      []crddiff.Change `json:"crdChanges"`
	// Lost and Gained have resolved fields, as folder.Kind.Field or folder.Kind.InitProvider.Field.
	Lost   []string `json:"resolvedLost"`
	Gained []string `json:"resolvedGained"`
	// Dead has references, and with no Path the configuration of resources that are not generated.
	Dead reference.Diagnostics `json:"deadReferences"`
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
		Problems: append([]rewrite.Problem{}, m.problems...), ToRaise: append([]rewrite.Problem{}, m.toRaise...), Resumed: repo.underWay,
		Edited: []Edit{}, CRDs: []crddiff.Change{}, Forks: []Fork{}, Lost: []string{}, Gained: []string{}, Dead: reference.Diagnostics{},
		Floats: []string{}, OnCLI: []string{}, Notes: append([]string{}, m.notes...),
	}
	slices.SortFunc(r.Problems, func(a, b rewrite.Problem) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	for _, c := range changes {
		if c.Op == tree.Remove {
			r.Removed++
		} else {
			r.Written++
		}
	}
	committed := repo.committed(ctx, func(string) bool { return true })
	if err := r.compareModules(committed["go.mod"], m.files["go.mod"]); err != nil {
		return nil, err
	}
	moves := []*move{m}
	if repo.underWay {
		moves = []*move{replay(ctx, repo.root, committed, m), m}
	}
	r.listEdits(committed, m.files, moves)
	if _, err := os.Stat(filepath.Join(repo.root, "vendor", "modules.txt")); err == nil {
		r.Notes = append(r.Notes, "vendor/ was left alone: run `go mod vendor`")
	}
	r.Generated = survey != nil
	if !r.Generated {
		return r, nil
	}

	r.addSurvey(m, survey)
	r.compareResolvers(committed, m.files)
	var err error
	r.CRDs, err = crddiff.Compare(pick(committed, layout.IsCRD), pick(m.files, layout.IsCRD))
	return r, err
}

// replay finds out what the runs since the last commit have done, by doing it again in memory.
func replay(ctx context.Context, root string, committed tree.Files, m *move) *move {
	mod, _ := parseModule(m.files["go.mod"]) // The report has read it.
	c := Config{Replace: mod.checkoutOfTypedref(root), Version: mod.version(gomod.Typedref), WithoutFork: true}
	earlier, err := edit(ctx, c, &checkout{root: root, files: committed})
	if err != nil {
		return &move{} // The last commit had no provider, so adopt has not started from it.
	}
	if slices.ContainsFunc(m.generators, func(name string) bool { return rewrite.OptionLine(name, m.files[name], "WarnOnDropped") > 0 }) {
		earlier.pass("WarnOnDropped")
	}
	return earlier
}

func (r *Report) listEdits(before, after tree.Files, moves []*move) {
	did := map[string][]string{}
	for _, m := range moves {
		r.Forks = append(r.Forks, m.forks...)
		for name, changes := range m.did {
			did[name] = appendNew(did[name], changes...)
		}
	}
	for _, name := range sortedKeys(did) {
		if !tree.SameText(before[name], after[name]) {
			r.Edited = append(r.Edited, Edit{name, did[name]})
		}
	}
}

func appendNew(list []string, more ...string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (r *Report) addSurvey(m *move, survey *generate.Survey) {
	r.Dead = slices.Concat(survey.Dead, deadConfiguration(survey, m.externalNames)).Sorted()
	r.Notes = appendNew(r.Notes, survey.Warnings...)
	r.Floats = append(r.Floats, slices.Compact(slices.Sorted(slices.Values(survey.Floats)))...)
	if len(r.Floats) > 0 {
		r.Mend = m.floatFix()
	}
	r.OnCLI = append(r.OnCLI, slices.Compact(slices.Sorted(slices.Values(survey.OnCLI)))...)
	if len(r.OnCLI) > 0 {
		r.Switch = "pass `pipeline.Direct()` to the pipeline in " + strings.Join(m.generators, " and ")
	}
}

// deadConfiguration finds what is configured for a resource that is not generated. upjet passes over that without a word.
func deadConfiguration(survey *generate.Survey, externalNames []string) (dead reference.Diagnostics) {
	add := func(name, message string) {
		dead = append(dead, reference.Diagnostic{Severity: reference.Warning, Resource: name, Message: message})
	}
	known := slices.Concat(survey.Generated, survey.Skipped)
	for _, name := range appendNew(nil, slices.Concat(survey.Configured, externalNames)...) {
		var has []string
		if slices.Contains(survey.Configured, name) {
			has = append(has, "a configurator")
		}
		if slices.Contains(externalNames, name) {
			has = append(has, "an external name")
		}
		switch {
		case !slices.Contains(known, name):
			add(name, fmt.Sprintf("it has %s, and is not in the schema: %s",
				strings.Join(has, " and "), spell.Hint(name, known, "remove its configuration, or raise the Terraform provider's version")))
		case !slices.Contains(survey.Generated, name) && slices.Contains(survey.Configured, name):
			add(name, "it has a configurator, which never runs since the resource is not generated: include the resource, or remove that")
		}
	}
	return dead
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
	for _, d := range [][]string{{upjetV2, was.origin().Path, upjetV1}, {runtimeV2, runtimeV1}, {"sigs.k8s.io/controller-runtime"}} {
		r.Versions = append(r.Versions, Version{path.Base(d[len(d)-1]), was.version(d...), now.version(d...)})
	}
	for _, old := range was.Require {
		if v := now.version(old.Mod.Path); r.Resumed && old.Indirect && v != "" && semver.Compare(v, old.Mod.Version) < 0 {
			r.Notes = appendNew(r.Notes, loweredNote(old.Mod))
		}
	}
	return nil
}
