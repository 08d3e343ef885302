package rig

import (
	"bytes"
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Kubectl runs kubectl as the administrator and returns what it printed. The
// error holds what it printed to stderr.
func (c *Cluster) Kubectl(stdin string, args ...string) (string, error) {
	return c.kubectl(nil, stdin, args...)
}

// Edit runs `kubectl edit` with a sed script, which has no space, as the editor.
func (o Object) Edit(t testing.TB, script string) {
	t.Helper()
	group, _, _ := strings.Cut(o.APIVersion, "/")
	_, err := o.cluster.kubectl([]string{"KUBE_EDITOR=sed -i " + script}, "", "edit", o.Kind+"."+group, o.Name, "--namespace="+o.Namespace)
	Must(t, err)
}

func (c *Cluster) kubectl(env []string, stdin string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	flags := []string{"--kubeconfig", c.Kubeconfig, "--cache-dir", filepath.Join(c.dir, "kubectl")}
	cmd := exec.CommandContext(ctx, "kubectl", append(flags, args...)...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr, cmd.Env = strings.NewReader(stdin), &stderr, append(cmd.Environ(), env...)
	out, err := cmd.Output()
	return string(out), errors.Wrapf(err, "kubectl %s: %s", strings.Join(args, " "), &stderr)
}

// Apply runs `kubectl apply` on a manifest, with flags such as --server-side,
// and returns the manifest's objects in order.
func (c *Cluster) Apply(t testing.TB, manifest string, flags ...string) []Object {
	t.Helper()
	_, err := c.Kubectl(manifest, append([]string{"apply", "-f", "-"}, flags...)...)
	Must(t, err)
	return c.handles(decode(t, manifest))
}

// Create creates a manifest's objects without the cost of starting kubectl.
func (c *Cluster) Create(t testing.TB, manifest string) []Object {
	t.Helper()
	objects := decode(t, manifest)
	for _, u := range objects {
		Must(t, c.Client.Create(t.Context(), u))
	}
	return c.handles(objects)
}

// ServerSideApply applies a manifest as kubectl does, without the cost of starting it.
func (c *Cluster) ServerSideApply(t testing.TB, manifest string, force bool) error {
	t.Helper()
	for _, u := range decode(t, manifest) {
		err := c.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(u),
			&client.ApplyOptions{FieldManager: "kubectl", Force: &force})
		if err != nil {
			return err
		}
	}
	return nil
}

// InstallCRDs creates or replaces the CRDs in the given files and folders, and
// waits until they are served.
func (c *Cluster) InstallCRDs(t testing.TB, paths ...string) {
	t.Helper()
	_, err := envtest.InstallCRDs(c.Config, envtest.CRDInstallOptions{Paths: paths, ErrorIfPathMissing: true, MaxTime: Patience})
	Must(t, err)
}
