package rig

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/typedref/typedref/internal/testkit/testmod"
)

// Plugin returns the binary of a published plugin, such as "postgresql".
func Plugin(t testing.TB, name string) string {
	t.Helper()
	return pluginIn(t, "E2E_PLUGINS", name)
}

// OlderPlugin returns an earlier release of one.
func OlderPlugin(t testing.TB, name string) string {
	t.Helper()
	return pluginIn(t, "E2E_OLDER_PLUGINS", name)
}

func pluginIn(t testing.TB, variable, name string) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(os.Getenv(variable), "*", "hashicorp", name, "*", "*_*", "terraform-provider-*"))
	if len(found) == 0 {
		t.Fatalf("%s lacks the plugin %s: run these tests through `make e2e`, which installs it", variable, name)
	}
	return found[0]
}

// WithPlugin returns the environment of a provider that has a plugin, and no program on its PATH.
func WithPlugin(binary string) []string {
	return []string{"TERRAFORM_NATIVE_PROVIDER_PATH=" + binary, "PATH="}
}

// GoDirect gives the generator of a copy of the in-process example the one option, and returns its plugin.
func GoDirect(t testing.TB, module string) (plugin string) {
	t.Helper()
	Replace(t, filepath.Join(module, "cmd", "generator", "main.go"), "pipeline.WithCRDs()", "pipeline.WithCRDs(), pipeline.Direct()")
	return Build(t, module, "./cmd/terraform-provider")
}

// New runs today's typedref new with more arguments, such as --plugin, and returns the repository.
// The name fixes its path, to keep the build cache warm.
func New(t testing.TB, name string, args ...string) (dir string) {
	t.Helper()
	dir = Path(".tools", "e2e", "modules", name)
	Must(t, os.RemoveAll(dir))
	args = append([]string{"new", "--module", "example.com/provider-" + name, "--out", dir, "--replace", Path()}, args...)
	testmod.Run(t, Path(), Build(t, Path(), "./cmd/typedref"), args...)
	return dir
}
