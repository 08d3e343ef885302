// Package adopt moves a published provider onto typedref.
//
//   - checkout.go reads the repository, and at the end writes to it.
//   - Package rewrite moves the Go source, steps.go and cleaners.go trim go:generate,
//     and module.go, fork.go and toolchain.go raise the versions.
//   - policy.go keeps what protects stored objects.
//   - scratch.go regenerates and compiles a copy, so a dry run knows all that a
//     real one does, and an interrupted one has changed nothing. scraper.go gets the docs for it.
//   - report.go compares the result with the last commit, and print.go prints that.
package adopt

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/repo/tree"
)

// Config is one run.
type Config struct {
	// Dir is the provider's folder, or one below it.
	Dir string
	// Replace is a checkout of typedref. Without one, Version is downloaded.
	Replace, Version string
	DryRun           bool
	// WithoutFork allows leaving a fork of upjet or of crossplane-runtime behind.
	WithoutFork bool
	// Progress is told of each slow step.
	Progress func(format string, args ...any)
	// Trap makes a signal end the context and not the process, until stop is
	// called. It is used only while there is something to put in order.
	Trap func(context.Context) (_ context.Context, stop context.CancelFunc)
}

// A move is a provider's files on their way, and what has been done to them.
type move struct {
	files      tree.Files
	did        map[string][]string
	generators []string
	// steps are the go:generate lines to run, from the generator's on, and scrapers those before it.
	steps, scrapers []rewrite.Directive
	problems        []rewrite.Problem
	// toRaise has the versions of tools that are left to the author.
	toRaise []rewrite.Problem
	forks   []Fork
	// externalNames has the resources that the source gives one.
	externalNames []string
	notes         []string
}

func (m *move) set(name string, content []byte, did ...string) {
	if string(content) == string(m.files[name]) {
		return
	}
	m.files[name] = content
	if content == nil {
		delete(m.files, name)
	}
	if len(did) > 0 {
		m.did[name] = append(m.did[name], did...)
	}
}

func (m *move) pass(option string) {
	for _, name := range m.generators {
		m.set(name, rewrite.WithOption(name, m.files[name], option), "passed "+option)
	}
}

// Run adopts typedref. After an error, such as a failed download, nothing has been written.
// What the author must mend is no error: it is in the Report, and the rest is written.
func Run(ctx context.Context, c Config) (*Report, error) {
	repo, err := openCheckout(c.Dir)
	if err != nil {
		return nil, err
	}
	unlock, err := tree.Lock(ctx, repo.root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := repo.read(ctx); err != nil {
		return nil, err
	}
	m, err := edit(ctx, c, repo)
	if err != nil {
		return nil, err
	}
	// Most refusals are known by now, minutes before the rest.
	if err := repo.checkCommitted(repo.changes(m.files), m.generators); err != nil {
		return nil, err
	}
	trapped, stop := c.Trap(ctx)
	survey, err := m.regenerate(trapped, repo, c.Progress)
	stop()
	if err != nil {
		return nil, err
	}
	changes := repo.changes(m.files)
	if err := repo.checkCommitted(changes, m.generators); err != nil {
		return nil, err
	}
	report, err := newReport(ctx, repo, m, survey, changes)
	if err == nil {
		err = checkProtection(report.CRDs)
	}
	if err != nil {
		return nil, err
	}
	report.DryRun = c.DryRun
	if c.DryRun {
		return report, ctx.Err()
	}
	trapped, stop = c.Trap(ctx)
	defer stop()
	return report, repo.write(trapped, changes)
}

// edit makes, in memory, all the changes that need no generator.
func edit(ctx context.Context, c Config, repo *checkout) (*move, error) {
	mod, err := parseModule(repo.files["go.mod"])
	if err != nil {
		return nil, err
	}
	if err := mod.checkSupported(); err != nil {
		return nil, err
	}
	forks := mod.leaveForks(ctx, repo.root)
	if len(forks) > 0 && !c.WithoutFork {
		return nil, cmp.Or(ctx.Err(), forksError(forks))
	}
	source := ownSource(repo.files)
	moved := rewrite.Module(mod.Module.Mod.Path, mod.origin(), source)
	if len(moved.Generators) == 0 && len(moved.Problems) == 0 {
		return nil, errors.Errorf("no Go file below %s calls upjet's pipeline.Run: run adopt in a provider that upjet generates", repo.root)
	}
	m := &move{
		files: maps.Clone(repo.files), did: moved.Did, generators: moved.Generators, problems: moved.Problems,
		forks: forks, externalNames: moved.ExternalNames,
	}
	for name, content := range moved.Files {
		m.set(name, content)
	}
	if moved.FromUpjet {
		m.pass("KeepFloat64")
		m.keepOlderPolicy()
	}
	m.removeStoresFromExamples()
	unused := m.trimSteps(slices.Sorted(maps.Keys(source)))
	if err := mod.requireTypedref(ctx, c, repo.root, unused); err != nil {
		return nil, err
	}
	m.keepGoimports(mod)
	m.set("go.mod", mod.bytes(), "required typedref, and the versions that it needs")
	m.raiseTools(mod.Go.Version)
	return m, nil
}

var packageClause = regexp.MustCompile(`(?m)^package \S`)

// ownSource returns the module's Go files and templates.
func ownSource(files tree.Files) tree.Files {
	source := tree.Files{}
	for name, content := range files {
		own := (path.Ext(name) == ".go" || (path.Ext(name) == ".tmpl" && packageClause.Match(content))) && !tree.HiddenFromGo(name, false)
		for dir := path.Dir(name); own && dir != "."; dir = path.Dir(dir) {
			own = !tree.HiddenFromGo(dir, true) && files[dir+"/go.mod"] == nil
		}
		if own {
			source[name] = content
		}
	}
	return source
}
