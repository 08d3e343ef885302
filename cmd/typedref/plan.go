package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/pkg/types/reference"
)

func runPlan(_ context.Context, args []string, std streams) error {
	f := newFlags("plan", "[--output table|json] [--keep-float64]")
	output := f.choice("output", "the format", "table", "json")
	keepFloat64 := f.keepFloat64()
	if err := f.parse(args, std); err != nil {
		return err
	}

	var plan *reference.Plan
	p, err := project.Open(f.schema, f.config)
	switch {
	case err == nil:
		plan = planOf(p, *keepFloat64)
	case *output == "json":
		// A program that reads the output gets JSON whatever went wrong.
		plan = reference.Merge().With(reference.Diagnostic{Severity: reference.Error, Message: err.Error()})
	default:
		return err
	}

	if *output == "json" {
		enc := json.NewEncoder(std.out)
		enc.SetIndent("", "  ")
		err = enc.Encode(plan)
	} else {
		err = printTable(std.out, plan)
	}
	if err != nil {
		return err
	}
	for _, d := range plan.Diagnostics() {
		fmt.Fprintln(std.err, d)
	}
	if plan.Err() != nil {
		return errReported
	}
	return nil
}

func printTable(out io.Writer, plan *reference.Plan) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "RESOURCE\tPATH\tTERRAFORM\tGO\tTARGET\tSOURCE\tREASON")
	for _, b := range plan.Bindings() {
		r := b.Row()
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", r.Resource, r.Path, r.CtyType, r.GoType, r.Target, r.Source, r.Reason)
	}
	return w.Flush()
}
