// Command bench measures typedref against the stock chain (upjet, goimports,
// controller-gen, angryjet) and checks that the two get along. See
// docs/reference/performance.md, and mk/bench.mk for the ways to run it.
//
// Every figure comes from a whole process, run as a user would run it, in a
// scratch module. The two sides take turns, so that both meet the same noise.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/pkg/errors"
)

// A suite is some rows of the report, or one check.
type suite func(b *bench) error

// bench is one invocation.
type bench struct {
	*workshop
	entries []string
	runs    int
	report  report
}

func main() {
	log.SetFlags(0)
	entries := flag.String("entries", "hcloud,grafana,aws", "corpus entries")
	only := flag.String("only", "generate,scaling,suggest,whole-aws,dashboard,resolvers",
		"what to run; there are also stock-dashboard, and the checks same-crds and stock-after")
	runs := flag.Int("runs", 3, "runs of each measurement, of which the median counts")
	flag.Parse()
	if err := run(strings.Split(*only, ","), strings.Split(*entries, ","), *runs); err != nil {
		log.Fatal(err)
	}
}

func run(only, entries []string, runs int) error {
	suites := map[string]suite{
		"generate": generation, "scaling": scaling, "suggest": suggestions, "whole-aws": wholeAWS, "dashboard": dashboard, "resolvers": resolvers,
		"stock-dashboard": stockDashboard, "same-crds": sameCRDs, "stock-after": stockAfter,
	}
	for _, name := range only {
		if suites[name] == nil {
			return errors.Errorf("there is no %q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(suites)), ", "))
		}
	}
	if runs < 1 {
		return errors.New("runs must be at least 1")
	}
	w, err := newWorkshop()
	if err != nil {
		return err
	}
	defer w.close()

	b := &bench{workshop: w, entries: entries, runs: runs}
	for _, name := range only {
		if err := suites[name](b); err != nil {
			return errors.Wrap(err, name)
		}
	}
	if len(b.report.rows) > 0 {
		fmt.Printf("\n%s %s/%s, %d cores, medians of %d\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), runs)
		b.report.print(os.Stdout)
	}
	return nil
}
