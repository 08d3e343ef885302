package generate

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate/upgrade"
	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/pkg/types/reference"
)

// A comparison is of this generation with the one that is on disk.
type comparison struct {
	upgrade.Input
	in input
}

func newComparison(ctx context.Context, in input, plans []*reference.Plan) (c comparison, err error) {
	c.in = in
	c.Before, err = ReadLock(in.Root)
	if err != nil {
		return c, err
	}
	originals := in.originals()
	c.InSchema = map[string]bool{}
	for _, name := range slices.AppendSeq(slices.Clone(in.scopes[0].Provider.GetSkippedResourceNames()), maps.Keys(originals)) {
		c.InSchema[name] = true
	}
	c.After, err = in.makeLock(ctx, plans, originals)
	return c, err
}

// Breaks returns those that the schemas alone show. It is for a configuration that has
// mistakes, which often name only one of the things that a new schema has changed.
func Breaks(ctx context.Context, config Config) error {
	in, err := readInput(config)
	if err != nil {
		return err
	}
	return breaksOf(ctx, in, planScopes(in, in.PlanOptions...))
}

func breaksOf(ctx context.Context, in input, plans []*reference.Plan) error {
	c, err := newComparison(ctx, in, plans)
	if err == nil {
		_, err = c.check()
	}
	return err
}

// check returns the notes of a run that may go ahead.
func (c comparison) check() (notes string, err error) {
	report := upgrade.Compare(c.Input)
	if c.in.Survey {
		return "", nil // typedref adopt changes no schema, and has a report of its own.
	}
	return report.Notes(), report.Stop(c.in.Accept, c.in.Project != nil)
}

// compareCRDs returns nil when there is nothing to go by.
func compareCRDs(ctx context.Context, in input, files tree.Files, changes []tree.Change) (upgrade.Differences, error) {
	if !slices.ContainsFunc(in.disk.Names(), layout.IsCRD) {
		return nil, nil
	}
	if !in.CRDs {
		changes = foreseeCRDs(ctx, in, files, changes)
		if changes == nil {
			return nil, nil
		}
	}

	before, after := tree.Files{}, tree.Files{}
	for _, c := range changes {
		if layout.IsCRD(c.Name) {
			before[c.Name], after[c.Name] = c.Before, c.After
		}
	}
	differences, err := upgrade.DifferencesOf(before, after)
	return differences, errors.Wrap(err, "cannot tell what would break; restore that file, or delete it")
}

// foreseeCRDs returns what controller-gen will do about the kinds whose types change.
func foreseeCRDs(ctx context.Context, in input, files tree.Files, changes []tree.Change) []tree.Change {
	changing := map[string]bool{}
	for _, c := range changes {
		if base := path.Base(c.Name); strings.HasSuffix(base, "_types.go") {
			changing[base] = true
		}
	}
	if len(changing) == 0 {
		return nil
	}

	in.CRDs, in.Standalone = true, false
	crds, err := startCRDs(ctx, in, cache.Open())(files)
	if err != nil {
		return nil // That is for controller-gen to report. The schemas alone then say what breaks.
	}
	foreseen := []tree.Change{}
	for _, name := range in.disk.Names() {
		if !layout.IsCRD(name) {
			continue
		}
		before, _ := in.disk.Read(name) // One that cannot be read has no kind.
		if kind, _, _ := strings.Cut(upgrade.KindOf(before), "."); changing[layout.KindFile(kind, "types")] {
			foreseen = append(foreseen, tree.Change{Name: name, Before: before, After: crds[name]})
		}
	}
	return foreseen
}
