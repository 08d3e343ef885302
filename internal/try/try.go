// Package try runs a provider on a Kubernetes API server of its own, on loopback, for as long as someone tries it with kubectl.
package try

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/program"
	"github.com/typedref/typedref/internal/text/progress"
)

// What a run keeps in a repository. Dir also has kubectl.
const (
	Dir        = "bin/try"
	Kubeconfig = Dir + "/kubeconfig"
	Log        = Dir + "/provider.log"
)

// stopPatience is what Kubernetes gives a pod.
const stopPatience = 30 * time.Second

// Config is one run.
type Config struct {
	// Root is the provider's repository, as an absolute path, and Plugin its plugin's binary.
	Root, Plugin string
	Progress     *progress.Line
	// Started is called once kubectl can be used.
	Started func()
}

// Run returns when the context ends, and leaves no process behind. The API server's objects go with it.
func Run(ctx context.Context, c Config) (err error) {
	dir := filepath.Join(c.Root, Dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if isFree, err := lock.TryLock(); !isFree {
		return cmp.Or(err, errors.New("`make try` is running for this provider already: end that one with Ctrl-C"))
	}
	defer lock.Unlock() //nolint:errcheck // It goes with the process anyway.

	c.Progress.Step("Compiling the provider")
	binary := filepath.Join(dir, "provider")
	if _, err := program.Run(ctx, c.Root, nil, "go", "build", "-ldflags=-s -w", "-o", binary, "./"+layout.Mains); err != nil {
		return errors.Wrap(err, "the provider does not compile")
	}

	c.Progress.Step("Starting Kubernetes' API server, which is downloaded the first time")
	stop, err := startServer(ctx, c.Root)
	defer func() { err = cmp.Or(err, stop()) }()
	if err != nil {
		return err
	}
	return c.runProvider(ctx, binary)
}

func (c Config) runProvider(ctx context.Context, binary string) error {
	log, err := os.Create(filepath.Join(c.Root, Log))
	if err != nil {
		return err
	}
	defer log.Close() //nolint:errcheck // The provider writes through its own descriptor.

	// The CRDs are served already. This points their conversions at the provider.
	provider := exec.CommandContext(ctx, binary, "--install-crds", filepath.Join(c.Root, layout.CRDs), "--webhook-host", "127.0.0.1")
	provider.Stdout, provider.Stderr, provider.WaitDelay = log, log, stopPatience
	provider.Cancel = func() error { return provider.Process.Signal(syscall.SIGTERM) }
	// Of two values, the last counts.
	provider.Env = slices.Concat(
		[]string{"METRICS_BIND_ADDRESS=0", "HEALTH_PROBE_BIND_ADDRESS=0"}, os.Environ(),
		[]string{"KUBECONFIG=" + filepath.Join(c.Root, Kubeconfig), plugin.PathVariable + "=" + c.Plugin})
	if err := provider.Start(); err != nil {
		return err
	}
	c.Progress.End()
	c.Started()

	err = provider.Wait()
	if err == nil || ctx.Err() != nil {
		return nil //nolint:nilerr // It was asked to end.
	}
	said, _ := os.ReadFile(log.Name()) // The message is of use without it.
	lines := strings.Split(strings.TrimSpace(string(said)), "\n")
	return errors.Errorf("the provider has ended (%v), and %s ends with: %s", err, Log, lines[len(lines)-1])
}
