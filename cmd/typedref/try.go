package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/text/progress"
	"github.com/typedref/typedref/internal/try"
)

func runTry(ctx context.Context, args []string, std streams) error {
	f := newBareFlags("try", "[--dir DIR]")
	dir := f.providerDir()
	if err := f.parse(args, std); err != nil {
		return err
	}
	_, place, err := openProvider(*dir, install.Here())
	if err != nil {
		return err
	}

	// No second signal kills, as it does elsewhere: go tool passes Ctrl-C on, and the servers would be left running.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	line := progress.On(std.err)
	defer line.End()
	if err := fill(ctx, place, "", line); err != nil {
		return err
	}

	return try.Run(ctx, try.Config{Root: place.Root, Plugin: place.Path(), Progress: line, Started: func() {
		in := func(name string) string { return progress.Quote(filepath.Join(place.Root, name)) }
		fmt.Fprintf(std.out, "The provider runs on an API server of its own, and logs to %s. Use it from another terminal.\n"+
			"Ctrl-C ends both, and forgets every object. Delete those first, or what they made stays at the vendor.\n", try.Log)
		progress.Next(std.out,
			progress.Command{Line: "export KUBECONFIG=" + in(try.Kubeconfig) + ` PATH="$PATH":` + in(try.Dir)},
			progress.Command{Line: "kubectl api-resources --categories managed", Why: layout.Examples + " has one of each"})
	}})
}
