package main

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/pkg/types/reference"
)

// A usageError is a wrong command line.
type usageError string

func (e usageError) Error() string { return string(e) }

const schemaUsage = "the output of 'terraform providers schema -json'"

// flags is one command's flags.
type flags struct {
	*flag.FlagSet
	synopsis       string
	schema, config string
	required       []string
}

// newFlags starts with --schema and --config, and takes the rest of the synopsis.
func newFlags(command, synopsis string) *flags {
	f := newSchemaFlags(command, "--config FILE "+synopsis)
	f.StringVar(&f.config, "config", "", "the provider's typedref.yaml")
	f.required = append(f.required, "config")
	return f
}

func newSchemaFlags(command, synopsis string) *flags {
	f := newBareFlags(command, "--schema FILE "+synopsis)
	f.StringVar(&f.schema, "schema", "", schemaUsage)
	f.required = append(f.required, "schema")
	return f
}

func newBareFlags(command, synopsis string) *flags {
	f := &flags{
		FlagSet:  flag.NewFlagSet(command, flag.ContinueOnError),
		synopsis: strings.TrimSpace("Usage: typedref " + command + " " + synopsis),
	}
	f.SetOutput(io.Discard)
	return f
}

// choice adds a flag that takes one of some values, by default the first.
func (f *flags) choice(name, usage string, values ...string) *string {
	chosen := values[0]
	f.Func(name, fmt.Sprintf("%s: %s (default %s)", usage, strings.Join(values, ", "), chosen), func(v string) error {
		if !slices.Contains(values, v) {
			return errors.Errorf("use one of %s", strings.Join(values, ", "))
		}
		chosen = v
		return nil
	})
	return &chosen
}

// parse also requires the named flags.
func (f *flags) parse(args []string, std streams, required ...string) error {
	switch err := f.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(std.out, "%s\n\n", f.synopsis)
		f.VisitAll(func(fl *flag.Flag) { fmt.Fprintf(std.out, "  --%-18s%s\n", fl.Name, fl.Usage) })
		return err
	case err != nil:
		return f.wrong("%v", err)
	case f.NArg() > 0:
		return f.wrong("unexpected argument %q", f.Arg(0))
	}
	for _, name := range slices.Concat(f.required, required) {
		if f.Lookup(name).Value.String() == "" {
			return f.wrong("--%s is required", name)
		}
	}
	return nil
}

// wrong returns a usage error, with the synopsis.
func (f *flags) wrong(format string, args ...any) error {
	return usageError(fmt.Sprintf(format, args...) + "\n" + f.synopsis)
}

func (f *flags) keepFloat64() *bool {
	return f.Bool("keep-float64", false, "keep the Go types that plain upjet generates")
}

// configOf returns a run of the generator as typedref.yaml and the flag ask for it.
func configOf(p *project.Project, keepFloat64 bool) generate.Config {
	c := generate.OfProject(p)
	if keepFloat64 {
		c.PlanOptions = append(c.PlanOptions, reference.KeepFloat64())
	}
	return c
}

func planOf(p *project.Project, keepFloat64 bool) *reference.Plan {
	return configOf(p, keepFloat64).PlanAlone()
}
