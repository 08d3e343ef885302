package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/scaffold"
	"github.com/typedref/typedref/internal/text/progress"
)

func runNew(ctx context.Context, args []string, std streams) error {
	f := newBareFlags("new", "(--plugin PATH | --plugin OWNER/NAME@VERSION | --schema FILE) --module PATH --out DIR\n"+
		"  [--config FILE] [--provider NAME] [--plugin-version VERSION | --lock FILE]\n"+
		"  [--scopes LIST] [--suggest] [--replace CHECKOUT]")
	c := scaffold.Config{Version: publishedVersion(), Notes: progress.On(std.err)}
	f.StringVar(&c.Plugin, "plugin", "", "the Terraform plugin: its binary, or a release to download")
	f.StringVar(&c.Schema, "schema", "", schemaUsage+", in place of --plugin")
	f.StringVar(&c.Module, "module", "", "the provider's Go module path")
	f.StringVar(&c.Out, "out", "", "a folder that is empty or does not exist")
	f.StringVar(&c.Config, "config", "", "a typedref.yaml to start from, in place of every resource")
	f.StringVar(&c.Provider, "provider", "", "picks one of several in a schema file, or gives a binary its address")
	f.StringVar(&c.PluginVersion, "plugin-version", "", "the version of the Terraform provider that the schema is from")
	f.StringVar(&c.Lock, "lock", "", "the lock file that has that version (default .terraform.lock.hcl beside the schema)")
	f.Func("scopes", "cluster, namespaced or both, with a comma (default namespaced)", func(list string) (err error) {
		c.Scopes, err = parseScopes(list)
		return err
	})
	f.BoolVar(&c.Suggest, "suggest", false, "add the references that typedref is confident of")
	f.StringVar(&c.Replace, "replace", "", "a checkout of typedref, for go.mod to point at")
	if err := f.parse(args, std, "module", "out"); err != nil {
		return err
	}
	switch {
	case (c.Plugin == "") == (c.Schema == ""):
		return f.wrong("give one of --plugin and --schema")
	case c.Plugin != "" && c.Lock != "":
		return f.wrong("--lock is for --schema: remove it")
	case c.PluginVersion != "" && c.Lock != "":
		return f.wrong("--plugin-version and --lock say the same thing: keep one")
	}
	ctx, stop := trapSignals(ctx)
	defer stop()
	summary, err := scaffold.Run(ctx, c)
	c.Notes.End()
	if err != nil {
		return err
	}

	out, err := filepath.Abs(c.Out) // cd would take a name such as -a for a flag.
	fmt.Fprintf(std.out, "%s\nThe provider is in %s. Read its kinds in %s before you publish it.\n", summary, c.Out, project.ConfigFile)
	progress.Next(std.out,
		progress.Command{Line: "cd " + progress.Quote(out)},
		progress.Command{Line: "make try", Why: "runs it here, to try with kubectl"},
		progress.Command{Line: "make package", Why: "builds what Crossplane installs"})
	return err
}

func parseScopes(list string) ([]string, error) {
	scopes := strings.Split(list, ",")
	for _, scope := range scopes {
		if err := project.CheckScope(scope); err != nil {
			return nil, err
		}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes), nil
}
