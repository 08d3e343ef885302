package generate

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate/emit"
	"github.com/typedref/typedref/internal/generate/upjetgen"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/pkg/types/reference"
)

// SurveyEnv names a file for pipeline.Generate to write its Survey to. That is
// how `typedref adopt` learns of a configuration that exists only as Go code.
const SurveyEnv = "TYPEDREF_SURVEY"

// A Survey is what a run knows beyond the files that it writes.
type Survey struct {
	// Dead has the references that are errors without WarnOnDropped.
	Dead reference.Diagnostics `json:"dead"`
	// Floats has the fields, as resource.path, that hold an ID in a float64.
	Floats []string `json:"floats"`
	// Resolved maps folder.Kind to the Go paths of its references below ForProvider.
	Resolved map[string][]string `json:"resolved"`
	// OnCLI has the resources that run through the Terraform CLI.
	OnCLI []string `json:"onCLI"`
	// Warnings has the rest of what the run printed.
	Warnings []string `json:"warnings"`
}

func survey(in input, plan *reference.Plan, kinds map[string]map[string]emit.Kind) Survey {
	s := Survey{Resolved: map[string][]string{}}
	strict := reference.Merge(planScopes(in, reference.KeepFloat64())...).Diagnostics()
	var others reference.Diagnostics
	for _, d := range plan.Diagnostics() {
		if slices.ContainsFunc(strict, func(e reference.Diagnostic) bool {
			return e.Severity == reference.Error && e.Resource == d.Resource && e.Path == d.Path
		}) {
			s.Dead = append(s.Dead, d)
		} else {
			others = append(others, d)
		}
	}
	s.Warnings = warningLines(others)
	s.Floats = floatIDs(in, plan)
	if in.direct == nil {
		for _, scope := range in.scopes {
			s.OnCLI = append(s.OnCLI, upjetgen.Unlinked(scope.Provider)...)
		}
	}
	for dir, byName := range kinds {
		for name, kind := range byName {
			s.Resolved[dir+"."+name] = kind.Resolved
		}
	}
	return s
}

// floatIDs finds the IDs that the Plan leaves a float64: the numbers that a
// reference fills or reads, and those that are named as one.
func floatIDs(in input, plan *reference.Plan) []string {
	fields := func(p *reference.Plan) (names []string) {
		for _, r := range p.Retypes() {
			names = append(names, r.Resource+"."+r.Path)
		}
		return names
	}
	with := func(opts ...reference.Option) []string {
		return fields(reference.Merge(planScopes(in, append(opts, reference.WarnOnDropped())...)...))
	}
	named := slices.DeleteFunc(with(reference.Integers(reference.IntegerSource{IDNames: true})),
		func(name string) bool { return !fieldspec.NamesID(name) })
	done := fields(plan)
	ids := slices.DeleteFunc(append(with(), named...), func(name string) bool { return slices.Contains(done, name) })
	slices.Sort(ids)
	return slices.Compact(ids)
}

// AppendTo adds the Survey to a file of JSON values: a generator may make several runs.
func (s Survey) AppendTo(file string) error {
	f, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		err = cmp.Or(json.NewEncoder(f).Encode(s), f.Close())
	}
	return errors.Wrapf(err, "cannot write the file that %s names", SurveyEnv)
}
