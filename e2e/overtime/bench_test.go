package overtime

import (
	"context"
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/typedref/typedref/e2e/rig"
)

var late = flag.Duration("late", 70*time.Second, "how long a chain waits for its root")

// giveUp is the figure of an object that starves.
const giveUp = 10 * time.Second

// untilReady returns how long an object takes from start to being Ready.
func untilReady(b *testing.B, o rig.Object, start func()) time.Duration {
	ctx, cancel := context.WithTimeout(b.Context(), giveUp)
	defer cancel()
	changes, began := o.WatchUntil(ctx, b), time.Now()
	start()
	for u := range changes {
		if rig.HasCondition(u, "Ready", "True") == nil {
			break
		}
	}
	return time.Since(began)
}

func report(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds(), "s-median")
	b.ReportMetric(times[len(times)-1].Seconds(), "s-worst")
	b.ReportMetric(0, "ns/op")
}

func eachScope(b *testing.B, w *world, measure func(*testing.B, site) time.Duration) {
	for _, connector := range []string{"sync", "async"} {
		b.Run(connector, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				times = append(times, measure(b, w.site(b, connector == "async")))
			}
			report(b, times)
		})
	}
}

// BenchmarkChain times a chain of five from when its root comes, long after the rest.
func BenchmarkChain(b *testing.B) {
	eachScope(b, start(b, generate(b, "default", "")), func(b *testing.B, s site) time.Duration {
		waiting := s.chain("root", 4)
		time.Sleep(*late)
		return untilReady(b, waiting[3], func() { s.apply("root", "") })
	})
}

// BenchmarkReapplied times the creation of an object with a reference in a block,
// while a tool re-applies its manifest after each change. The vendor takes longer
// to answer than the tool does.
func BenchmarkReapplied(b *testing.B) {
	for _, side := range []struct{ name, options string }{
		{"stock", "pipeline.WithoutHooks(pipeline.PersistReferences)"},
		{"default", ""},
	} {
		b.Run(side.name, func(b *testing.B) {
			w := start(b, generate(b, side.name, side.options))
			w.vendor.Slow(100 * time.Millisecond)
			for _, tool := range []string{"forcing", "yielding"} {
				b.Run(tool, func(b *testing.B) {
					eachScope(b, w, func(b *testing.B, s site) time.Duration {
						s.pools("a=7")
						s.sent(s.apply("warm", "poolIdRef: {name: $a}"))
						var stop func()
						defer func() { stop() }()
						return untilReady(b, s.object("Thing", "x"), func() {
							_, stop = s.reapplying("x", "rule: [{poolIdRef: {name: $a}}]", tool == "forcing")
						})
					})
				})
			}
		})
	}
}
