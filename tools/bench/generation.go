package main

import (
	"bytes"
	"fmt"
	"log"
	"path"
	"strings"

	"github.com/pkg/errors"
)

// targets are what the project holds itself to on one corpus entry.
type targets struct {
	full, memory, edit, plan, lines target
}

func targetsOf(entry string) targets {
	switch entry {
	case "hcloud":
		return targets{full: target{atLeast: 3}, memory: target{atLeast: 2}}
	case "grafana":
		return targets{full: target{atLeast: 7}, memory: target{atLeast: 2}}
	case "aws":
		return targets{
			full: target{atLeast: 6}, memory: target{atLeast: 4}, edit: target{atLeast: 30}, plan: target{atLeast: 20}, lines: target{atLeast: 5},
		}
	}
	return targets{}
}

// contest is the runs of both sides on one entry.
type contest struct {
	stock, full, edit, plan costs
	stockLines, ourLines    int
}

func generation(b *bench) error {
	for _, entry := range b.entries {
		in, err := loadEntry(entry)
		if err != nil {
			return err
		}
		var c contest
		for run := range b.runs {
			log.Printf("%s: run %d of %d", entry, run+1, b.runs)
			if err := c.run(b.workshop, in); err != nil {
				return err
			}
		}
		stock, full, t := c.stock.median(), c.full.median(), targetsOf(entry)
		if b.angryjet == "" {
			b.report.note(noAngryjet)
			t = targets{}
		}
		b.report.compare(entry+": full generation", "%.2f s", stock.wall, full.wall, t.full)
		b.report.compare(entry+": its CPU time", "%.2f s", stock.cpu, full.cpu, target{})
		b.report.compare(entry+": its peak memory", "%.0f MB", stock.peak, full.peak, t.memory)
		b.report.compare(entry+": after one reference changed", "%.2f s", stock.wall, c.edit.median().wall, t.edit)
		b.report.compare(entry+": that run's CPU time", "%.2f s", stock.cpu, c.edit.median().cpu, target{})
		b.report.compare(entry+": `plan`, against generation", "%.2f s", stock.wall, c.plan.median().wall, t.plan)
		if b.angryjet != "" {
			b.report.compare(entry+": resolver lines", "%.0f", float64(c.stockLines), float64(c.ourLines), t.lines)
		}
	}
	return nil
}

func (c *contest) run(w *workshop, in input) error {
	stock, err := w.newModule("stock", in)
	if err != nil {
		return err
	}
	ours, err := w.newModule("ours", in)
	if err != nil {
		return err
	}
	edited, err := in.config.edited()
	if err != nil {
		return err
	}
	for _, step := range []func() error{
		func() error { return c.stock.add(stock.stockChain(in)...) },
		func() error { return c.full.add(ours.generate(in)) },
		func() error { return sameKindsOfFile(stock, ours) },
		func() (err error) { c.stockLines, err = stock.lines("zz_generated.resolvers.go"); return err },
		func() (err error) { c.ourLines, err = ours.lines(ourResolvers); return err },
		func() error { return ours.configure(edited) },
		func() error { return c.edit.add(ours.generate(in)) },
		func() error { return c.plan.add(ours.typedref("plan", in)) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

const ourResolvers = "zz_generated.typedref.go"

func (m module) lines(base string) (n int, err error) {
	err = m.each(func(name string) bool { return path.Base(name) == base },
		func(_ string, content []byte) { n += bytes.Count(content, []byte("\n")) })
	return n, err
}

// sameKindsOfFile makes sure that typedref did all the work that stock did.
func sameKindsOfFile(stock, ours module) error {
	made := map[string]bool{}
	if err := ours.each(func(name string) bool { made[name] = true; return false }, nil); err != nil {
		return err
	}
	var lacking []string
	err := stock.each(func(name string) bool {
		if !made[strings.Replace(name, "zz_generated.resolvers.go", ourResolvers, 1)] {
			lacking = append(lacking, name)
		}
		return false
	}, nil)
	if len(lacking) > 0 {
		return fmt.Errorf("typedref did not make %s", strings.Join(lacking, ", "))
	}
	return errors.WithStack(err)
}
