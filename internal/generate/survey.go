package generate

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate/upjetgen"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/pkg/types/reference"
)

// SurveyEnv names a file for pipeline.Generate to write its Survey to. That is
// how `typedref adopt` learns of a configuration that exists only as Go code.
const SurveyEnv = "TYPEDREF_SURVEY"

// MethodsEnv has pipeline.Generate write only methods and resolvers, for the types on disk.
// `typedref adopt` puts such a run in angryjet's place, when a step of the provider's own may change the types.
const MethodsEnv = "TYPEDREF_METHODS_ONLY"

// A Survey is what a run knows beyond the files that it writes.
type Survey struct {
	// Dead has the references that are errors without WarnOnDropped.
	Dead reference.Diagnostics `json:"dead"`
	// Floats has the fields, as resource.path, that hold an ID in a float64.
	Floats []string `json:"floats"`
	// Generated has the resources that became kinds, and Skipped the rest of the schema's.
	Generated []string `json:"generated"`
	Skipped   []string `json:"skipped"`
	// Configured has the names that were given a resource configurator.
	Configured []string `json:"configured"`
	// OnCLI has the resources that run through the Terraform CLI.
	OnCLI []string `json:"onCLI"`
	// Warnings has the rest of what the run printed.
	Warnings []string `json:"warnings"`
}

func survey(in input, plan *reference.Plan) Survey {
	var s Survey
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
	for _, scope := range in.scopes {
		s.Generated = slices.AppendSeq(s.Generated, maps.Keys(scope.Provider.Resources))
		s.Skipped = append(s.Skipped, scope.Provider.GetSkippedResourceNames()...)
		s.Configured = append(s.Configured, configured(scope.Provider)...)
	}
	return s
}

// configured reads what upjet keeps to itself. It passes over a configurator of an unknown name without a word.
func configured(p *config.Provider) (names []string) {
	configurators := reflect.ValueOf(p).Elem().FieldByName("resourceConfigurators")
	if configurators.Kind() != reflect.Map {
		return nil
	}
	for _, name := range configurators.MapKeys() {
		names = append(names, name.String())
	}
	return names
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
