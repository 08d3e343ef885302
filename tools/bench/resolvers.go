package main

import (
	"log"
	"strconv"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/testkit/corpus"
)

// resolvers runs the Go benchmarks of package resolvers.
func resolvers(b *bench) error {
	log.Print("resolvers")
	cmd := b.command(corpus.Checkout(), "go", "test", "-ldflags=-s -w", "-run=^$",
		"-bench=.", "-benchtime=500ms", "-count="+strconv.Itoa(b.runs), "./tools/bench/resolvers")
	out, err := cmd.CombinedOutput()
	if err != nil {
		return errors.Wrapf(err, "%s", out)
	}
	results := parseBenchmarks(string(out))
	of := func(name, unit string) float64 {
		values := results[metric{"Benchmark" + name, unit}]
		if len(values) == 0 {
			err = errors.Errorf("no %s for %s in:\n%s", unit, name, out)
			return 0
		}
		return median(values)
	}

	for _, references := range []string{"2", "100"} {
		name := "Settled/" + references
		b.report.compare("A settled object with "+references+" references, through the storing resolver", "%.2f µs",
			of(name+"/stock", "ns/op")/1000, of(name+"/typedref", "ns/op")/1000, target{atLeast: 1})
		if n := of(name+"/typedref", "requests/op"); n > 0 {
			err = errors.Errorf("a settled object made %g requests", n)
		}
	}
	for _, r := range []struct {
		name, measure string
		atLeast       float64
	}{
		{"one", "Resolving 1 reference", 1},
		{"hundred", "Resolving 100 references", 1},
		{"select-one", "Selecting one of 1,000 targets", 1},
		{"select-all", "Selecting all of 1,000 targets", 1},
		{"attribute", "100 attributes, against `ExtractParamPath`", 5},
	} {
		b.report.compare(r.measure, "%.2f µs", of("Resolve/"+r.name+"/stock", "ns/op")/1000,
			of("Resolve/"+r.name+"/typedref", "ns/op")/1000, target{atLeast: r.atLeast})
	}
	return err
}

type metric struct{ benchmark, unit string }

// parseBenchmarks reads lines such as "BenchmarkX/y-2  100  5 ns/op  0 B/op".
func parseBenchmarks(out string) map[metric][]float64 {
	results := map[metric][]float64{}
	for line := range strings.Lines(out) {
		words := strings.Fields(line)
		for i := 2; i+1 < len(words) && strings.HasPrefix(line, "Benchmark"); i += 2 {
			if value, err := strconv.ParseFloat(words[i], 64); err == nil {
				m := metric{strings.TrimRight(words[0], "-0123456789"), words[i+1]}
				results[m] = append(results[m], value)
			}
		}
	}
	return results
}
