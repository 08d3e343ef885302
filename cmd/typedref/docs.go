package main

import (
	"context"
	"fmt"

	"github.com/typedref/typedref/internal/apidocs"
	"github.com/typedref/typedref/internal/text/progress"
	"github.com/typedref/typedref/internal/text/spell"
)

func runDocs(ctx context.Context, args []string, std streams) error {
	f := newBareFlags("docs", "[--dir DIR]")
	dir := f.String("dir", ".", "the provider's folder, which has package/crds")
	if err := f.parse(args, std); err != nil {
		return err
	}

	line := progress.On(std.err)
	line.Step("Writing the API reference")
	kinds, err := apidocs.Write(ctx, *dir)
	line.End()
	if err == nil {
		fmt.Fprintf(std.out, "%s describes %s.\n", apidocs.Dir, spell.Count(kinds, "kind"))
	}
	return err
}
