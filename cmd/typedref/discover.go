package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/discover"
	"github.com/typedref/typedref/internal/discover/query"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/text/spell"
)

func runDiscover(ctx context.Context, args []string, std streams) error {
	f := newFlags("discover", "(--list | --from FILE [flags])")
	o := discover.Options{Labels: map[string]string{}, ExternalNames: map[string]string{}}
	list := f.Bool("list", false, "show the configured resources that can be listed, and their filter arguments")
	from := f.String("from", "", "the output of 'terraform query -json', or - for standard input")
	f.StringVar(&o.Namespace, "namespace", "", "write namespaced resources in this namespace (default: cluster-scoped ones)")
	f.StringVar(&o.ProviderConfig, "provider-config", "", "NAME, or KIND/NAME with --namespace (default: the CRD's)")
	f.Func("label", "KEY=VALUE, added to every manifest; can be repeated", func(text string) error {
		key, value, ok := strings.Cut(text, "=")
		if !ok {
			return errors.New("write KEY=VALUE")
		}
		return setOnce(o.Labels, key, value)
	})
	f.Func("external-name", "[RESOURCE=]ATTRIBUTE, or a format such as '{zone}/{name}' in its place; can be repeated",
		func(text string) error {
			resource, source, ok := strings.Cut(text, "=")
			if !ok || strings.Contains(resource, "{") {
				resource, source = "", text
			}
			if source == "" {
				return errors.New("write RESOURCE=ATTRIBUTE")
			}
			return setOnce(o.ExternalNames, resource, source)
		})
	keepFloat64 := f.Bool("keep-float64", false, "the CRDs were generated with --keep-float64")
	if err := f.parse(args, std); err != nil {
		return err
	}
	if err := checkDiscoverFlags(f, *list, *from); err != nil {
		return err
	}
	if err := o.Validate(); err != nil {
		return f.wrong("%v", err)
	}

	p, err := project.Load(f.schema, f.config)
	if err != nil {
		return err
	}
	if *list {
		return printListables(std, p)
	}
	provider, err := discoverScope(f, p, o.Namespace)
	if err != nil {
		return err
	}
	o.KeepFloat64, o.PlanOptions = *keepFloat64, project.PlanOptions(p.Config)
	builder, err := discover.NewBuilder(provider, o)
	if err != nil {
		return f.wrong("%v", err)
	}
	in := std.in
	if *from != "-" {
		file, err := os.Open(*from)
		if err != nil {
			return errors.Wrap(err, "cannot read the stream")
		}
		defer file.Close() //nolint:errcheck // Read only.
		in = file
	}
	ctx, stop := trapSignals(ctx)
	defer stop()
	done := make(chan error, 1)
	go func() {
		done <- discover.Write(std.out, std.err, query.Read(interruptible(ctx, in), p.Schema, builder))
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	// Marking the output takes no time, unless its reader has stopped reading.
	select {
	case err := <-done:
		return err
	case <-time.After(500 * time.Millisecond):
		return errors.New("interrupted: the output is incomplete")
	}
}

func setOnce(m map[string]string, key, value string) error {
	if old, ok := m[key]; ok && old != value {
		return errors.Errorf("it is already set to %q: keep one", old)
	}
	m[key] = value
	return nil
}

func checkDiscoverFlags(f *flags, list bool, from string) (err error) {
	if !list && from == "" {
		return f.wrong("--from or --list is required")
	}
	f.Visit(func(given *flag.Flag) {
		switch {
		case list && given.Name != "list" && given.Name != "schema" && given.Name != "config":
			err = f.wrong("--list writes no manifests: remove it, or --%s", given.Name)
		case given.Value.String() == "" && (given.Name == "namespace" || given.Name == "provider-config"):
			// An unset shell variable must not pick another scope or account.
			err = f.wrong("--%s is empty: give it a value, or remove it", given.Name)
		}
	})
	return err
}

func discoverScope(f *flags, p *project.Project, namespace string) (*config.Provider, error) {
	switch {
	case namespace == "" && p.Cluster == nil:
		return nil, f.wrong("the config has only the namespaced scope: give --namespace")
	case namespace == "":
		return p.Cluster, nil
	case p.Namespaced == nil:
		return nil, f.wrong("the config has only the cluster scope: remove --namespace")
	}
	return p.Namespaced, nil
}

// interruptible ends a blocked read when ctx ends, so that an interrupted run
// still marks its output as incomplete.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(errors.New("interrupted")) })
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}

func printListables(std streams, p *project.Project) error {
	listables, err := query.Listables(p)
	switch {
	case err != nil:
		return err
	case len(p.Schema.Lists) == 0:
		fmt.Fprintln(std.err, "The schema has no list resources: the provider has none, or it was not dumped by Terraform 1.14 or later.")
		return nil
	case len(listables) == 0:
		fmt.Fprintf(std.err, "No configured resource can be listed, though the schema has %s.\n",
			spell.Count(len(p.Schema.Lists), "list resource"))
		return nil
	}
	w := tabwriter.NewWriter(std.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "RESOURCE\tKIND\tFILTER ARGUMENTS")
	for _, l := range listables {
		arguments := make([]string, len(l.Arguments))
		for i, a := range l.Arguments {
			arguments[i] = a.Path + ": " + a.Type
			if a.Required {
				arguments[i] += " (required)"
			}
		}
		fmt.Fprintf(w, "%s\t%s\t%s\n", l.Resource, l.Kind, cmp.Or(strings.Join(arguments, ", "), "none"))
	}
	return w.Flush()
}
