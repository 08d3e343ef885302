//go:build unix

package plugin_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/testkit/testplugin"
)

// ask reads a note, and returns the process that has answered, and the token that it has.
func (b bench) ask(ctx context.Context, c plugin.Configuration, text string) (pid int, token string, err error) {
	known, err := b.note.Decode(plugin.Saved{Attributes: fmt.Appendf(nil, `{"id": "1", "text": %q}`, text)})
	must(b.t, err)
	err = b.With(ctx, c, func(p *plugin.Process) error {
		found, err := p.Read(ctx, b.note, known)
		if err == nil {
			_, err = fmt.Sscan(found.State.GetAttr("reader").AsString(), &pid, &token)
		}
		return err
	})
	return pid, token, err
}

func (b bench) pid(c plugin.Configuration) int {
	b.t.Helper()
	pid, token, err := b.ask(b.t.Context(), c, "plain")
	if err != nil || token != c.Settings["token"] {
		b.t.Fatalf("%v is served with the token %q: %v", c, token, err)
	}
	return pid
}

func runs(pid int) bool {
	return syscall.Kill(pid, 0) == nil
}

// eventually gives up only when the whole test does.
func eventually(holds func() bool) {
	for !holds() {
		time.Sleep(10 * time.Millisecond)
	}
}

func wantFault(t *testing.T, err error, kind plugin.FaultKind, parts ...string) {
	t.Helper()
	wantError(t, err, parts...)
	if fault := (plugin.Fault{}); !errors.As(err, &fault) || fault.Kind != kind {
		t.Errorf("got %#v, want a fault of kind %d", err, kind)
	}
}

func TestEachConfigurationHasItsOwnProcess(t *testing.T) {
	b, otherOwner := newBench(t, testplugin.SDK, plugin.Limits{}), as("a")
	otherOwner.Owner = "another"
	first := b.pid(as("a"))
	if b.pid(as("b")) == first || b.pid(otherOwner) == first || b.pid(as("a")) != first {
		t.Error("want one process for each, and the same each time")
	}
	b.Drain()
	if runs(first) || b.pid(as("a")) == first {
		t.Error("a drained pool is to keep no process, and still to serve")
	}
}

func TestTheNumberOfProcessesIsBounded(t *testing.T) {
	const limit, tenants = 2, 6
	b := newBench(t, testplugin.SDK, plugin.Limits{Processes: limit})
	var (
		all  sync.WaitGroup
		mu   sync.Mutex
		seen = map[int]bool{}
	)
	for i := range 3 * tenants {
		all.Go(func() {
			c := as(fmt.Sprint("tenant-", i%tenants))
			pid, token, err := b.ask(t.Context(), c, "plain")
			mu.Lock()
			defer mu.Unlock()
			seen[pid] = true
			running := 0
			for pid := range seen {
				if runs(pid) {
					running++
				}
			}
			if err != nil || token != c.Settings["token"] || running > limit {
				t.Errorf("%v has got the token %q, with %d processes: %v", c, token, running, err)
			}
		})
	}
	all.Wait()
}

func TestAFullPoolSaysSo(t *testing.T) {
	b := newBench(t, testplugin.SDK, plugin.Limits{Processes: 1})
	must(t, b.With(t.Context(), as("a"), func(*plugin.Process) error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		_, _, err := b.ask(ctx, as("b"), "plain")
		wantError(t, err, "all 1 processes of the plugin are busy")
		return nil
	}))
	b.pid(as("b"))
}

func TestAnIdleProcessIsStopped(t *testing.T) {
	b := newBench(t, testplugin.SDK, plugin.Limits{Idle: time.Millisecond})
	first := b.pid(as("a"))
	eventually(func() bool { return !runs(first) })
	if b.pid(as("a")) == first {
		t.Error("the stopped process has answered")
	}
}

func TestAnOldProcessFinishesItsCallsAndGetsNoMore(t *testing.T) {
	b := newBench(t, testplugin.SDK, plugin.Limits{Lifetime: time.Nanosecond})
	must(t, b.With(t.Context(), as("a"), func(old *plugin.Process) error {
		next := b.pid(as("a"))
		found, err := old.Import(t.Context(), b.note, "1")
		if err == nil && found.State.GetAttr("reader").AsString() == fmt.Sprint(next, " a") {
			t.Error("the old process has got a new call")
		}
		return err
	}))
}

func TestARejectedConfigurationIsTriedAgainAfterARest(t *testing.T) {
	for rest, isRepeated := range map[time.Duration]bool{time.Hour: true, time.Millisecond: false} {
		b := newBench(t, testplugin.SDK, plugin.Limits{Rest: rest})
		_, _, first := b.ask(t.Context(), as("wrong"), "plain")
		wantFault(t, first, plugin.Rejected, "rejects its configuration", "the token is wrong")

		// The error has the process's ID.
		eventually(func() bool {
			_, _, next := b.ask(t.Context(), as("wrong"), "plain")
			if isRepeated && next.Error() != first.Error() {
				t.Errorf("got %v after %v", next, first)
			}
			return isRepeated || next.Error() != first.Error()
		})
		b.pid(as("right"))
	}
}

func TestACrashIsReportedWithoutItsText(t *testing.T) {
	b := newBench(t, testplugin.SDK, plugin.Limits{})
	first := b.pid(as("hush"))
	_, _, err := b.ask(t.Context(), as("hush"), "panic")
	wantFault(t, err, plugin.Crashed, "the plugin crashed (a panic in ", "testplugin.read)")
	if strings.Contains(err.Error(), "hush") || b.pid(as("hush")) == first {
		t.Errorf("want another process, and no token in: %v", err)
	}
}

func TestAFrozenProcessIsKilled(t *testing.T) {
	b := newBench(t, testplugin.SDK, plugin.Limits{Patience: 3 * time.Second})
	first := b.pid(as("a"))
	must(t, syscall.Kill(first, syscall.SIGSTOP))
	_, _, err := b.ask(t.Context(), as("a"), "wait")
	wantFault(t, err, plugin.Hung, "the plugin hung in ReadResource")
	if runs(first) || b.pid(as("a")) == first {
		t.Error("the frozen process is still there")
	}
}

func TestACallThatRunsOutOfTimeEndsItsProcess(t *testing.T) {
	b := newBench(t, testplugin.SDK, plugin.Limits{})
	first := b.pid(as("a"))
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, _, err := b.ask(ctx, as("a"), "wait")
	wantFault(t, err, plugin.Hung, "did not answer ReadResource in time")
	if b.pid(as("a")) == first {
		t.Error("the process has got another call")
	}
}
