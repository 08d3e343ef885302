package adopt

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/program"
	"github.com/typedref/typedref/internal/repo/tree"
)

var lacksModule = regexp.MustCompile(`no required module|cannot find module|missing go\.sum entry|updates to go\.mod needed`)

// A scratch is a copy of the provider, in a temporary folder.
type scratch struct {
	temp, root string
	progress   func(format string, args ...any)
	// folders maps the absolute folders of go.mod's replace lines to their spelling.
	folders map[string]string
}

// regenerate runs the provider's generator, tidies and compiles. If generation
// fails it returns no Survey, and leaves the generated files as they were. A failed download is an error.
func (m *move) regenerate(ctx context.Context, repo *checkout, progress func(string, ...any)) (*generate.Survey, error) {
	if len(m.problems) > 0 {
		return nil, nil
	}
	temp, err := os.MkdirTemp("", "typedref-adopt-")
	if err != nil {
		return nil, errors.Wrap(err, "cannot make a temporary folder")
	}
	defer os.RemoveAll(temp) //nolint:errcheck // A leftover does no harm.
	s := &scratch{temp: temp, root: filepath.Join(temp, filepath.Base(repo.root)), progress: progress, folders: map[string]string{}}

	// The trial finds out whether WarnOnDropped is needed: it changes no output.
	trial := &move{files: maps.Clone(m.files), did: map[string][]string{}, generators: m.generators}
	trial.pass("WarnOnDropped")
	if err := s.fill(repo.root, trial.files); err != nil {
		return nil, err
	}
	err = s.scrape(ctx, repo.root, m)
	if err == nil && len(m.problems) == 0 {
		m.problems, err = s.generate(ctx, m)
	}
	if err != nil {
		return nil, err
	}
	if len(m.problems) > 0 {
		// With these, the author's own go command gets as far as ours did.
		return nil, cmp.Or(s.readModule(m.files), ctx.Err())
	}
	survey, err := s.survey()
	if err != nil {
		return nil, err
	}
	if len(survey.Dead) > 0 {
		m.pass("WarnOnDropped")
	}
	if err := tree.Write(s.root, pick(m.files, func(name string) bool { return slices.Contains(m.generators, name) })); err != nil {
		return nil, err
	}
	notes, problems, err := s.build(ctx)
	if err != nil {
		return nil, err
	}
	m.notes, m.problems = append(m.notes, notes...), problems
	m.files, err = tree.ReadAll(s.root, repo.skips)
	if err != nil {
		return nil, err
	}
	return survey, cmp.Or(s.readModule(m.files), ctx.Err())
}

// readModule adds go.mod and go.sum to files, with the folders spelt as before.
func (s *scratch) readModule(files tree.Files) error {
	if sums, err := os.ReadFile(filepath.Join(s.root, "go.sum")); err == nil {
		files["go.sum"] = sums
	}
	text, err := os.ReadFile(filepath.Join(s.root, "go.mod"))
	if err == nil {
		files["go.mod"], err = mapFolders(text, func(dir string) string { return cmp.Or(s.folders[dir], dir) })
	}
	return err
}

func (s *scratch) fill(origin string, files tree.Files) (err error) {
	// A generator that imports the API packages must not trip over what it replaces.
	maps.DeleteFunc(files, func(name string, content []byte) bool {
		return path.Base(name) == stockResolvers && layout.IsWritten(name) && tree.IsGenerated(name, content)
	})
	files["go.mod"], err = mapFolders(files["go.mod"], func(dir string) string {
		s.folders[anchored(origin, dir)] = dir
		return anchored(origin, dir)
	})
	if err != nil {
		return err
	}
	return tree.Write(s.root, files)
}

func (s *scratch) surveyFile() string {
	return filepath.Join(s.temp, "survey.json")
}

func (s *scratch) goCommand(ctx context.Context, args ...string) error {
	return s.goCommandWith(ctx, nil, args...)
}

// goCommandWith lets go complete go.mod and go.sum on the way.
func (s *scratch) goCommandWith(ctx context.Context, env []string, args ...string) error {
	_, err := program.Run(ctx, s.root, slices.Concat(env, []string{
		"GOWORK=off", "GOTMPDIR=" + s.temp, "GOFLAGS=" + os.Getenv("GOFLAGS") + " -mod=mod -buildvcs=false",
		generate.SurveyEnv + "=" + s.surveyFile(),
	}), "go", args...)
	return err
}

func (s *scratch) generate(ctx context.Context, m *move) ([]rewrite.Problem, error) {
	if len(m.steps) == 0 {
		s.progress("Running the generator, in a copy")
		if err := s.goCommand(ctx, "run", "./"+path.Dir(m.generators[0]), s.root); err != nil {
			return s.problems(err, ".", rewrite.Problem{
				File: m.generators[0], Fix: "mend that, or add a go:generate line that runs this generator as it needs",
			}), checkDownloads(err)
		}
	}
	for _, step := range m.steps {
		if problems, err := s.run(ctx, step, nil); len(problems) > 0 {
			return problems, err
		}
	}
	return nil, nil
}

// run runs one go:generate line. The error is for a failed download.
func (s *scratch) run(ctx context.Context, step rewrite.Directive, env []string) ([]rewrite.Problem, error) {
	s.progress("Running, in a copy: %s", step.Command)
	onlyThisStep := "-run=^//go:generate\\s+" + regexp.QuoteMeta(step.Command) + "$"
	err := s.goCommandWith(ctx, env, "generate", "-tags=generate", onlyThisStep, "./"+step.File)
	if err == nil {
		return nil, nil
	}
	otherwise := rewrite.Problem{File: step.File, Line: step.Line, Fix: "mend what this step reports"}
	return s.problems(err, path.Dir(step.File), otherwise), checkDownloads(err)
}

// build compiles every package and its tests, and links nothing.
func (s *scratch) build(ctx context.Context) (notes []string, _ []rewrite.Problem, _ error) {
	s.progress("Tidying go.mod")
	notes, untidy, err := s.tidy(ctx)
	if err == nil {
		s.progress("Compiling the provider and its tests")
		err = s.goCommand(ctx, "list", "-mod=readonly", "-export", "-test", "-gcflags=-e", "./...")
	}
	if err == nil {
		return notes, nil, nil
	}
	download := checkDownloads(err)
	if lacksModule.MatchString(err.Error()) {
		download = cmp.Or(download, checkDownloads(untidy))
	}
	return notes, s.problems(err, ".", rewrite.Problem{File: "go.mod", Fix: "mend what the go command reports"}), download
}

// survey joins what the generator's runs have written.
func (s *scratch) survey() (*generate.Survey, error) {
	data, err := os.ReadFile(s.surveyFile())
	if err != nil {
		return nil, errors.New("the generator ran, but not typedref's pipeline of this version: " +
			"check that it reaches pipeline.Run, and pass --replace with this checkout of typedref")
	}
	all := &generate.Survey{}
	for dec := json.NewDecoder(bytes.NewReader(data)); dec.More(); {
		var one generate.Survey
		if err := dec.Decode(&one); err != nil {
			return nil, errors.Wrap(err, "cannot read what the generator reported")
		}
		all.Dead = append(all.Dead, one.Dead...)
		all.Floats = append(all.Floats, one.Floats...)
		all.OnCLI = append(all.OnCLI, one.OnCLI...)
		all.Warnings = append(all.Warnings, one.Warnings...)
		all.Generated = append(all.Generated, one.Generated...)
		all.Skipped = append(all.Skipped, one.Skipped...)
		all.Configured = append(all.Configured, one.Configured...)
	}
	return all, nil
}
