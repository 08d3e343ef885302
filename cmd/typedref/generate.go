package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/gomod"
	"github.com/typedref/typedref/internal/scaffold"
	"github.com/typedref/typedref/internal/text/progress"
	"github.com/typedref/typedref/internal/text/spell"
)

func runGenerate(ctx context.Context, args []string, std streams) error {
	f := newFlags("generate", "--out DIR [--check] [--keep-float64]")
	out := f.String("out", "", "the provider's Go module")
	check := f.Bool("check", false, "write nothing, and name the files that are stale")
	keepFloat64 := f.keepFloat64()
	if err := f.parse(args, std, "out"); err != nil {
		return err
	}
	p, err := project.Open(f.schema, f.config)
	if err != nil {
		return err
	}
	c := configOf(p, *keepFloat64)
	c.Root, c.DryRun = *out, *check
	c.AddEnvironment()
	if moduleErr := gomod.CheckPath(*out, p.Config.Module); moduleErr != nil || p.Diagnostics.Err() != nil {
		for _, d := range planOf(p, *keepFloat64).Diagnostics() {
			fmt.Fprintln(std.err, d)
		}
		if moduleErr != nil {
			return moduleErr
		}
		return cmp.Or(generate.Breaks(ctx, c), errReported)
	}

	if file := scaffold.OwnConfigurators(*out); file != "" && p.Settings != nil {
		return errors.Errorf("%s has configurators, which this command cannot run: run `make generate` in %s", file, *out)
	}

	ctx, stop := trapSignals(ctx)
	line := progress.On(std.err)
	c.Progress, c.Warnings = line.Generating, line
	result, err := generate.Run(ctx, c)
	stop()
	line.End()
	switch {
	case err != nil:
		return err
	case *check:
		return reportStale(std, result)
	}
	generate.PrintRetypes(std.out, result.Plan)
	if result.Files["go.mod"] != nil || result.Files["go.sum"] != nil {
		fmt.Fprintln(std.out, "Added what the generated code needs to go.mod and go.sum.")
	}
	fmt.Fprintln(std.out, result.Notes+result.Summary())
	return nil
}

func reportStale(std streams, result generate.Result) error {
	for _, c := range result.Changes {
		fmt.Fprintf(std.out, "%s: %s\n", c.Name, c.Op)
	}
	if len(result.Changes) > 0 {
		return errors.Errorf("found %s: run the command again without --check", spell.Count(len(result.Changes), "stale file"))
	}
	fmt.Fprintf(std.out, "All %d generated files are up to date.\n", len(result.Files))
	return nil
}
