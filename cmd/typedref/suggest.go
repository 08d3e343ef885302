package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/project/edit"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/pkg/suggest"
)

func runSuggest(_ context.Context, args []string, std streams) error {
	f := newFlags("suggest", "[--output table|json|yaml|go | --write]")
	output := f.choice("output", "the format (yaml is the whole config, with the suggestions added)", "table", "json", "yaml", "go")
	write := f.Bool("write", false, "add the suggestions to the config file")
	if err := f.parse(args, std); err != nil {
		return err
	}
	if *write && *output != "table" && *output != "yaml" {
		return f.wrong("--write edits the config, and --output %s prints: keep one", *output)
	}
	p, err := project.Open(f.schema, f.config)
	if err != nil {
		return err
	}
	// What is printed has to pass plan, so the config must to begin with.
	if err := planOf(p, false).Err(); err != nil {
		return err
	}

	suggestions := suggest.References(p.Provider())
	if len(suggestions) == 0 {
		fmt.Fprintln(std.err, "No suggestions. Only the resources in the config can be targets.")
	}
	if *write {
		return writeSuggestedConfig(std.out, f.config, p.Text, suggestions)
	}
	switch *output {
	case "json":
		enc := json.NewEncoder(std.out)
		enc.SetIndent("", "  ")
		return enc.Encode(map[string][]suggest.Suggestion{"suggestions": suggestions})
	case "yaml":
		return printSuggestedConfig(std.out, p.Text, suggestions)
	case "go":
		return suggest.WriteGo(std.out, suggestions)
	}
	return printSuggestions(std.out, suggestions)
}

func printSuggestedConfig(out io.Writer, config []byte, suggestions []suggest.Suggestion) error {
	text, err := edit.Add(config, suggestions)
	if err != nil {
		return err
	}
	_, err = out.Write(text)
	return err
}

// writeSuggestedConfig replaces the file at path, which held config.
func writeSuggestedConfig(out io.Writer, path string, config []byte, suggestions []suggest.Suggestion) error {
	if len(suggestions) == 0 {
		return nil
	}
	text, err := edit.Add(config, suggestions)
	if err != nil {
		return err
	}
	if err := tree.Replace(path, text); err != nil {
		return errors.Wrap(err, "the config is as it was, and --output yaml prints what --write would save")
	}
	_, err = fmt.Fprintf(out, "%d suggested references are marked in %s: delete those that you reject\n", len(suggestions), path)
	return err
}

func printSuggestions(out io.Writer, suggestions []suggest.Suggestion) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "RESOURCE\tPATH\tTARGET\tSOURCE\tCONFIDENCE\tREASON")
	for _, s := range suggestions {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%.2f\t%s\n", s.Resource, s.Path, s.Target, cmp.Or(s.Attribute, "external-name"), s.Confidence, s.Reason)
	}
	return w.Flush()
}
