package upgrade

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
)

// A world is a provider's repository, and a cluster that it runs against.
type world struct {
	*rig.Cluster

	t          *testing.T
	dir, group string
	// env is for make.
	env      []string
	port     int
	provider *rig.Provider
}

func start(t *testing.T, prefix string, args ...string) *world {
	dir := rig.New(t, "upgrade-"+prefix, args...)
	return &world{Cluster: rig.Start(t), t: t, dir: dir, group: prefix + ".m.crossplane.io", port: rig.FreePorts(t, 1)[0]}
}

// make returns standard output, and standard error as the error.
func (w *world) make(args ...string) (string, error) {
	cmd := exec.CommandContext(w.t.Context(), "make", append([]string{"--no-print-directory"}, args...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	cmd.Env = append(append(cmd.Environ(), "GOFLAGS=-ldflags=-s"), w.env...)
	out, err := cmd.Output()
	return string(out), errors.Wrap(err, stderr.String())
}

// run starts the provider with the flags of make run, in place of the last.
func (w *world) run() {
	w.t.Helper()
	recipe, err := w.make("--dry-run", "run")
	rig.Must(w.t, err)
	wantIn(w.t, recipe, "--install-crds package/crds")
	w.runWith(nil, "--install-crds", filepath.Join(w.dir, "package", "crds"))
	rig.Eventually(w.t, func() error {
		if !strings.Contains(w.provider.Output(), "Starting workers") {
			return errors.New(w.provider.Output())
		}
		return nil
	})
	_, err = w.Kubectl("", "wait", "--for=condition=Established", "crds", "--all")
	rig.Must(w.t, err)
}

func (w *world) runWith(env []string, args ...string) {
	if w.provider != nil {
		w.provider.Kill()
	}
	plugin := strings.TrimSpace(rig.Go(w.t, w.dir, "run", "-ldflags=-s", "github.com/typedref/typedref/cmd/typedref", "plugin"))
	args = append(args, "--debug", "--poll=24h", fmt.Sprint("--webhook-port=", w.port))
	w.provider = w.Run(w.t, rig.Build(w.t, w.dir, "./cmd/provider"), append(rig.WithPlugin(plugin), env...), args...)
}

func (w *world) configure(spec string) {
	w.Apply(w.t, fmt.Sprintf("apiVersion: %s/v1beta1\nkind: ClusterProviderConfig\nmetadata: {name: default}\nspec: {%s}", w.group, spec))
}

func (w *world) object(version, kind, name string) rig.Object {
	return w.Object(w.group+"/"+version, kind, "default", name)
}

// apply does so server-side, unless the flags say otherwise.
func (w *world) apply(version, kind, name, spec string, flags ...string) rig.Object {
	w.t.Helper()
	const manifest = "apiVersion: %s/%s\nkind: %s\nmetadata: {namespace: default, name: %s}\nspec: {%s}"
	w.Apply(w.t, fmt.Sprintf(manifest, w.group, version, kind, name, spec), append([]string{"--server-side"}, flags...)...)
	return w.object(version, kind, name)
}

func (w *world) edit(old, replacement string) {
	w.t.Helper()
	rig.Replace(w.t, filepath.Join(w.dir, "typedref.yaml"), old, replacement)
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("want %q in:\n%s", part, text)
		}
	}
}
