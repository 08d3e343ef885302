package main

import (
	"context"
	"encoding/json"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/adopt"
)

func runAdopt(ctx context.Context, args []string, std streams) error {
	f := newBareFlags("adopt", "[--dry-run] [--replace CHECKOUT] [--without-fork] [--output table|json]")
	c := adopt.Config{Dir: ".", Progress: std.err, Trap: trapSignals}
	f.BoolVar(&c.DryRun, "dry-run", false, "write nothing, and report what would change")
	f.StringVar(&c.Replace, "replace", "", "a checkout of typedref, for go.mod to point at")
	f.BoolVar(&c.WithoutFork, "without-fork", false, "leave a fork of upjet or crossplane-runtime behind")
	output := f.choice("output", "the report's format", "table", "json")
	if err := f.parse(args, std); err != nil {
		return err
	}
	c.Version = publishedVersion()
	report, err := adopt.Run(ctx, c)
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
	return err
}
