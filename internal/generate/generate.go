// Package generate carries a Plan out. Each stage takes what the earlier ones
// returned, and changes none of it:
//
//   - input.go reads the disk: the header, hand-written files, older versions.
//   - Package reference plans the references. Any error stops the run here.
//   - types.go has upjetgen make types and controllers, an API group at a time,
//     and wire put the hooks into the controllers.
//   - methods.go has apisrc read those types back, emit write their methods and
//     resolvers, and wire edit their terraformed files.
//   - crds.go has crdgen add deepcopy functions and CRDs.
//   - steps.go runs the author's own steps, after the types and after all.
//   - Package tree compares the result with the disk. lost.go accounts for the
//     methods that go, and breaks.go for what users would lose.
//   - Package tree writes the difference.
//
// Until the last stage, everything is in memory.
package generate

import (
	"cmp"
	"context"
	stderrors "errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/pkg/types/reference"
)

// Config is one run of the generator.
type Config struct {
	// Either of Cluster and Namespaced may be nil.
	Cluster, Namespaced *config.Provider
	Root                string
	PlanOptions         []reference.Option
	// HooksOff has the names of hooks.
	HooksOff []string
	// Follow makes values follow their references, and OrderDeletion keeps a
	// target at the vendor while an object refers to it.
	Follow, OrderDeletion bool
	// RequireReferences checks required fields that have references at admission.
	RequireReferences bool
	// ManifestReferences gives each kind spec.references.
	ManifestReferences bool
	// Direct has the provider talk to its plugin itself, as a whole provider always does.
	Direct bool
	// CRDs adds deepcopy functions and CRDs.
	CRDs bool
	// Standalone is for a provider with no hand-written file: it completes
	// go.mod and go.sum, and takes the feature flags from crossplane-runtime.
	Standalone bool
	// Project is set when the providers are made of one.
	Project *project.Project
	// AfterTypes and AfterAll are the author's own steps.
	AfterTypes, AfterAll []Step
	// Survey asks for Result.Survey.
	Survey bool
	// Accept has the resources that a new schema may break.
	Accept []string
	// UnderGoGenerate is set when go generate runs the generator.
	UnderGoGenerate bool
	// DryRun writes nothing.
	DryRun bool
	// Progress, if set, is told of each step, from one goroutine at a time.
	Progress func(stage string, done, total int)
	// Warnings, if set, gets those of the Plan before the work starts, since what
	// they are about can make it slow, and then the rest.
	Warnings io.Writer
}

// Result is what a run planned and made. After an error only Plan is set, and
// that only if the run got so far.
type Result struct {
	// Plan has the warnings of every stage.
	Plan    *reference.Plan
	Files   tree.Files
	Changes []tree.Change
	Survey  Survey
	// Notes say in Markdown what changes for users.
	Notes string

	// told has what Warnings got before the work started.
	told reference.Diagnostics
}

// Plan plans a provider in the light of its tree, as Run would.
func Plan(c Config) (*reference.Plan, error) {
	in, err := readInput(c)
	if err != nil {
		return nil, err
	}
	return reference.Merge(planScopes(in, c.PlanOptions...)...), nil
}

// Run generates a provider. Mistakes in its configuration are returned as
// reference.Diagnostics. After any error the tree is as it was.
func Run(ctx context.Context, c Config) (Result, error) {
	var err error
	c.Root, err = filepath.Abs(c.Root)
	if err != nil {
		return Result{}, errors.Wrap(err, "cannot find the provider's folder")
	}
	unlock, err := tree.Lock(ctx, c.Root)
	if err != nil {
		return Result{}, err
	}
	defer unlock()

	// Some steps take seconds and cannot be stopped. They write nothing to the
	// tree, so an interrupted run need not wait for them.
	type outcome struct {
		Result
		disk *tree.Tree
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		in, err := readInput(c)
		var result Result
		if err == nil {
			result, err = prepare(ctx, in)
		}
		done <- outcome{result, in.disk, err}
	}()
	select {
	case <-ctx.Done():
		return Result{}, ctx.Err()
	case o := <-done:
		if o.Plan != nil && c.Warnings != nil {
			printWarnings(c.Warnings,
				slices.DeleteFunc(o.Plan.Diagnostics(), func(d reference.Diagnostic) bool { return slices.Contains(o.told, d) }))
		}
		err = cmp.Or(ctx.Err(), o.err)
		if c.UnderGoGenerate && !c.Survey {
			o.Changes = leaveStubs(o.Changes)
		}
		if err == nil && !c.DryRun {
			err = o.disk.Apply(o.Changes)
		}
		if err != nil {
			return Result{Plan: o.Plan}, err
		}
		return o.Result, nil
	}
}

// prepare does all but write.
func prepare(ctx context.Context, in input) (result Result, _ error) {
	plans := planScopes(in, in.PlanOptions...)
	plan := reference.Merge(plans...)
	if err := plan.Err(); err != nil {
		if breaks := breaksOf(ctx, in, plans); breaks != nil {
			err = stderrors.Join(err, breaks)
		}
		return Result{Plan: plan}, err
	}
	if told := plan.Diagnostics(); in.Warnings != nil {
		printWarnings(in.Warnings, told)
		defer func() { result.told = told }()
	}
	made, err := render(ctx, in, plans)
	plan = plan.With(made.diagnostics...)
	if err != nil {
		return Result{Plan: plan}, err
	}
	// Not earlier, or the locks would add to the peak of memory, which is while CRDs are made.
	compared, err := newComparison(ctx, in, plans)
	if err != nil {
		return Result{Plan: plan}, err
	}
	made.files[layout.Lock] = compared.After.Text()
	changes, err := in.disk.Diff(made.files, in.keeps(made.files))
	if err == nil {
		err = in.checkUnedited(changes)
	}
	if err == nil {
		compared.CRDs, err = compareCRDs(ctx, in, made.files, changes)
	}
	var notes string
	if err == nil {
		notes, err = compared.check()
	}
	if err != nil {
		return Result{Plan: plan}, err
	}
	plan = plan.With(lostMethods(in, made.files, changes)...).With(checkVendor(in, made.files, changes)...)
	result = Result{Plan: plan, Files: made.files, Changes: changes, Notes: notes}
	if in.Survey {
		result.Survey = survey(in, plan)
	}
	return result, plan.Err()
}

// planScopes returns one Plan for each scope.
func planScopes(in input, opts ...reference.Option) []*reference.Plan {
	plans := make([]*reference.Plan, len(in.scopes))
	for i, s := range in.scopes {
		plans[i] = reference.NewPlan(s.Provider, append(slices.Clip(opts), reference.WithGoTypes(in.inv.hasGoType(s)))...)
		plans[i] = in.finishPlan(plans[i])
	}
	return plans
}
