package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/graph"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/text/textio"
	"github.com/typedref/typedref/pkg/types/reference"
)

func runPlan(_ context.Context, args []string, std streams) error {
	f := newFlags("plan", "[--output table|json|mermaid] [--group NAME] [--resource NAME]\n  [--manifests FILE]... [--keep-float64]")
	output := f.choice("output", "the format", "table", "json", "mermaid")
	var filter graph.Filter
	f.StringVar(&filter.Group, "group", "", "draw only the references that start or end in this API group")
	f.StringVar(&filter.Resource, "resource", "", "draw only the references that start or end at this Terraform resource")
	var manifests []string
	f.Func("manifests", "also draw the spec.references of this YAML file, or - for standard input (repeatable)", func(path string) error {
		manifests = append(manifests, path)
		return nil
	})
	keepFloat64 := f.keepFloat64()
	if err := f.parse(args, std); err != nil {
		return err
	}
	if filter != (graph.Filter{}) && *output != "mermaid" {
		return f.wrong("--group and --resource narrow a graph: add --output mermaid")
	}
	if len(manifests) > 0 && *output != "mermaid" {
		return f.wrong("--manifests adds to a graph: add --output mermaid")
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

	switch *output {
	case "json":
		enc := json.NewEncoder(std.out)
		enc.SetIndent("", "  ")
		err = enc.Encode(plan)
	case "mermaid":
		err = printGraph(std, p, plan, filter, manifests)
	default:
		err = printTable(std.out, plan)
	}
	// A mistake may be the reason why a filter finds nothing.
	for _, d := range plan.Diagnostics() {
		fmt.Fprintln(std.err, d)
	}
	if err == nil && plan.Err() != nil {
		return errReported
	}
	return err
}

func printGraph(std streams, p *project.Project, plan *reference.Plan, filter graph.Filter, manifests []string) error {
	var written []graph.Written
	for _, path := range manifests {
		more, err := readManifests(std, p, path)
		if err != nil {
			return err
		}
		written = append(written, more...)
	}

	var drawn strings.Builder
	if err := graph.Render(io.MultiWriter(std.out, &drawn), plan, filter, written...); err != nil {
		return err
	}
	if graph.TooLarge(drawn.String()) {
		fmt.Fprintln(std.err, "warning: the graph is past the size that Mermaid draws by default: narrow it with --group or --resource")
	}
	return nil
}

func readManifests(std streams, p *project.Project, path string) ([]graph.Written, error) {
	var text []byte
	var err error
	if path == "-" {
		path = "standard input"
		text, err = textio.ReadAll(std.in, path, graph.MaxManifestBytes)
	} else {
		text, err = textio.ReadFile(path, graph.MaxManifestBytes)
	}
	if err != nil {
		return nil, errors.Wrap(err, "cannot read the manifests")
	}

	written, err := graph.ReadManifests(text, p.Cluster, p.Namespaced)
	if err != nil {
		return nil, errors.Wrap(err, path)
	}
	if len(written) == 0 {
		fmt.Fprintf(std.err, "warning: %s has no object of this provider with spec.references\n", path)
	}
	return written, nil
}

func printTable(out io.Writer, plan *reference.Plan) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	rows := []reference.Row{{
		Resource: "RESOURCE", Path: "PATH", CtyType: "TERRAFORM", GoType: "GO",
		Target: "TARGET", Source: "SOURCE", Options: "OPTIONS", Reason: "REASON",
	}}
	hasOptions := false
	for _, b := range plan.Bindings() {
		rows, hasOptions = append(rows, b.Row()), hasOptions || b.Row().Options != ""
	}
	for _, r := range rows {
		if hasOptions {
			r.Source += "\t" + cmp.Or(r.Options, "-")
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", r.Resource, r.Path, r.CtyType, r.GoType, r.Target, r.Source, r.Reason)
	}
	for i, f := range plan.Fields() {
		if i == 0 {
			fmt.Fprintln(w, "\nRESOURCE\tFIELD\tTERRAFORM\tGO\tREASON")
		}
		if f.Name != "" {
			f.Reason = "named " + f.Name + ": " + f.Reason
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", f.Resource, f.Path, f.CtyType, f.GoType, f.Reason)
	}
	return w.Flush()
}
