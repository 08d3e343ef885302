// Command typedref moves an upjet provider onto typed references, or makes
// one from a Terraform plugin and a YAML config.
//
// It exits with 0 on success, 1 on an error or stale output, and 2 on wrong usage.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/text/spell"
)

// streams is a command's standard input, output and error.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

type command struct {
	name, summary string
	run           func(ctx context.Context, args []string, std streams) error
}

func commands() []command {
	return []command{
		{"adopt", "move the upjet provider in this folder onto typedref", runAdopt},
		{"new", "make a provider that runs, from a Terraform plugin", runNew},
		{"plugin", "get the plugin of such a provider, and print its path", runPlugin},
		{"upgrade", "move such a provider to another release of its plugin", runUpgrade},
		{"try", "run such a provider on an API server of its own, to try with kubectl", runTry},
		{"docs", "write the API reference of the provider in this folder", runDocs},
		{"package", "build the Crossplane package of such a provider", runPackage},
		{"push", "send that package to a registry", runPush},
		{"init", "print a typedref.yaml that lists a schema's resources", runInit},
		{"plan", "show each reference's type and source, and every mistake", runPlan},
		{"generate", "write a provider's types, resolvers, controllers and CRDs", runGenerate},
		{"discover", "write Observe-only manifests for the objects that terraform query finds", runDiscover},
		{"suggest", "propose references for the inputs that have none", runSuggest},
		{"version", "print the versions of typedref, upjet and crossplane-runtime", runVersion},
	}
}

// errReported is a failure that the command has already explained.
var errReported = errors.New("failed")

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(125) // Every command keeps little and discards much.
	}
	os.Exit(run(context.Background(), os.Args[1:], streams{os.Stdin, os.Stdout, os.Stderr}))
}

// trapSignals is for a command that has something to put in order before it
// ends. Anywhere else, Ctrl-C and SIGTERM just end the process.
func trapSignals(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal kills.
	return ctx, stop
}

// run returns the exit status.
func run(ctx context.Context, args []string, std streams) int {
	err := dispatch(ctx, args, std)
	var usage usageError
	switch {
	case err == nil || errors.Is(err, flag.ErrHelp):
		return 0
	case errors.As(err, &usage):
		fmt.Fprintln(std.err, usage)
		return 2
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(std.err, "interrupted: nothing was written")
	case !errors.Is(err, errReported):
		fmt.Fprintln(std.err, err)
	}
	return 1
}

func dispatch(ctx context.Context, args []string, std streams) error {
	var names []string
	var help strings.Builder
	help.WriteString("Usage: typedref COMMAND [flags]\n\n")
	for _, c := range commands() {
		if len(args) > 0 && args[0] == c.name {
			return c.run(ctx, args[1:], std)
		}
		names = append(names, c.name)
		fmt.Fprintf(&help, "  %-10s%s\n", c.name, c.summary)
	}
	help.WriteString("\nRun typedref COMMAND --help for its flags.")
	switch {
	case len(args) == 0:
		return usageError(help.String())
	case args[0] == "--version":
		return runVersion(ctx, args[1:], std)
	case args[0] == "help" && len(args) == 2:
		return dispatch(ctx, []string{args[1], "--help"}, std)
	case args[0] == "help" || args[0] == "--help" || args[0] == "-h":
		fmt.Fprintln(std.out, help.String())
		return nil
	}
	return usageError(fmt.Sprintf("unknown command %q: %s\n\n%s", args[0], spell.Hint(args[0], names, "use one of these"), help.String()))
}
