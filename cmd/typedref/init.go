package main

import (
	"context"
	"fmt"
	"io"

	"github.com/typedref/typedref/internal/project"
)

func runInit(_ context.Context, args []string, std streams) error {
	f := newSchemaFlags("init", "--module PATH [--provider NAME]")
	module := f.String("module", "", "the provider's Go module path")
	provider := f.String("provider", "", "picks a provider from a schema file that holds several")
	if err := f.parse(args, std, "module"); err != nil {
		return err
	}
	schema, err := project.ReadSchema(f.schema, project.Pick{Provider: *provider, Where: "--provider"})
	if err != nil {
		return err
	}
	start, err := project.Starter(schema, *module, *provider)
	if err != nil {
		return err
	}
	for _, note := range start.Notes {
		fmt.Fprintln(std.err, note)
	}
	if len(start.Config.DataSources) > 0 {
		fmt.Fprintln(std.err, "dataSources need the key plugin, which typedref new adds: remove them to generate without it")
	}
	_, err = io.WriteString(std.out, start.YAML())
	return err
}
