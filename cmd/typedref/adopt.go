package main

import (
	"context"
	"encoding/json"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/adopt"
	"github.com/typedref/typedref/internal/text/progress"
)

func runAdopt(ctx context.Context, args []string, std streams) error {
	f := newBareFlags("adopt", "[--dry-run] [--replace CHECKOUT] [--without-fork] [--output table|json]")
	line := progress.On(std.err)
	c := adopt.Config{Dir: ".", Progress: line.Step, Trap: trapSignals}
	f.BoolVar(&c.DryRun, "dry-run", false, "write nothing, and report what would change")
	f.StringVar(&c.Replace, "replace", "", "a checkout of typedref, for go.mod to point at")
	f.BoolVar(&c.WithoutFork, "without-fork", false, "leave a fork of upjet or crossplane-runtime behind")
	output := f.choice("output", "the report's format", "table", "json")
	if err := f.parse(args, std); err != nil {
		return err
	}
	c.Version = publishedVersion()
	line.Step("Reading the provider")
	report, err := adopt.Run(ctx, c)
	line.End()
	switch {
	case err != nil:
		return err
	case *output == "json":
		enc := json.NewEncoder(std.out)
		enc.SetIndent("", "  ")
		err = enc.Encode(report)
	default:
		report.Print(std.out)
	}
	if err == nil && len(report.Problems) > 0 {
		return errors.New("adoption is not finished: mend what the report lists, and run adopt again")
	}
	if err == nil {
		progress.Next(std.err, afterAdopting(c)...) // Standard output is the report.
	}
	return err
}

func afterAdopting(c adopt.Config) []progress.Command {
	if !c.DryRun {
		return []progress.Command{{Line: "make reviewable"}, {Line: "git status", Why: "commit all of it, with the report as the description"}}
	}
	again := "typedref adopt"
	if c.Replace != "" {
		again += " --replace " + progress.Quote(c.Replace)
	}
	if c.WithoutFork {
		again += " --without-fork"
	}
	return []progress.Command{{Line: again, Why: "makes these changes"}}
}
