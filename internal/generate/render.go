package generate

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/pkg/types/reference"
)

// render makes every file, in memory. plans has one Plan for each scope. After
// an error, only the diagnostics count.
func render(ctx context.Context, in input, plans []*reference.Plan) (methodsPart, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	memo := cache.Open()
	defer memo.Trim()
	renderCRDs := startCRDs(ctx, in, memo)
	formats := gofile.NewMemory(memo, in.inv.module)

	types, err := renderTypes(ctx, in, formats, plans)
	err = cmp.Or(err, types.diagnostics.Err())
	if err == nil {
		types.files, err = runSteps("AfterTypes", in.AfterTypes, types.files, formats)
	}
	if err != nil {
		return methodsPart{part: types.part}, err
	}
	made, err := renderMethods(ctx, in, formats, plans, types)
	made.part = join(types.part, made.part)
	err = cmp.Or(err, made.diagnostics.Err())
	if err != nil {
		return made, err
	}
	if lost := checkResolved(in.scopes, plans, made); len(lost) > 0 {
		made.diagnostics = slices.Concat(made.diagnostics, lost)
		return made, lost.Err()
	}
	crds, err := renderCRDs(made.files)
	if err != nil {
		return made, err
	}
	maps.Copy(made.files, crds)
	made.files, err = runSteps("AfterAll", in.AfterAll, made.files, formats)
	if err != nil {
		return made, err
	}
	made.part = join(made.part, keepConversions(in.disk, made.files))
	made.part = join(made.part, askForWebhooks(in, made))
	return made, made.diagnostics.Err()
}

// A part is some finished files, and what there is to say about them.
type part struct {
	files       tree.Files
	diagnostics reference.Diagnostics
}

func join(parts ...part) part {
	all := part{files: tree.Files{}}
	for _, p := range parts {
		maps.Copy(all.files, p.files)
		all.diagnostics = append(all.diagnostics, p.diagnostics...)
	}
	return all
}

// failed is the part of a step that made nothing. resource may be empty.
func failed(resource string, err error) part {
	return part{diagnostics: reference.Diagnostics{{Severity: reference.Error, Resource: resource, Message: err.Error()}}}
}

// formatted is the part that is one Go file of a resource, which may be empty.
func formatted(formatter gofile.Formatter, resource, name string, src []byte, edit gofile.Edit) part {
	src, warnings, err := formatter.Format(name, src, edit)
	if err != nil {
		return failed(resource, err)
	}
	p := part{files: tree.Files{name: src}}
	for _, w := range warnings {
		p.diagnostics = append(p.diagnostics, reference.Diagnostic{Severity: reference.Warning, Resource: resource, Message: w})
	}
	return p
}

// inParallel returns the steps' results, in the steps' order.
func inParallel[T any](ctx context.Context, in input, stage string, steps []func() T) ([]T, error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var mu sync.Mutex
	results, done := make([]T, len(steps)), 0
	for i, step := range steps {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			results[i] = step()
			mu.Lock()
			defer mu.Unlock()
			done++
			in.progress(stage, done, len(steps))
			return nil
		})
	}
	return results, group.Wait()
}

func (c Config) progress(stage string, done, total int) {
	if c.Progress != nil {
		c.Progress(stage, done, total)
	}
}
