//go:build install

package installtest

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/testmod"
)

const (
	schema = `{"format_version":"1.0","provider_schemas":{"example.com/t/t":{"resource_schemas":{
		"t_node":{"block":{"attributes":{"id":{"type":"string","computed":true},"parent_id":{"type":"number","optional":true}}}}}}}}`
	config = "prefix: t\nmodule: example.com/t\nresources:\n  t_node:\n    references:\n      parent_id: {terraformName: t_node}\n"
)

// scaffold returns a provider that the command new of a version has made.
func scaffold(t *testing.T, version string, flags ...string) string {
	t.Helper()
	return scaffoldWith(t, install(t, version), version, flags...)
}

func scaffoldWith(t *testing.T, typedref, version string, flags ...string) string {
	t.Helper()
	dir := t.TempDir()
	if out := command(t, dir, typedref, "version"); !strings.HasPrefix(out, "typedref "+version+"\nupjet v2.") {
		t.Errorf("version printed:\n%s", out)
	}
	testmod.Write(t, dir, "schema.json", schema)
	testmod.Write(t, dir, "typedref.yaml", config)
	args := []string{"new", "--schema", "schema.json", "--config", "typedref.yaml", "--module", "example.com/t", "--out", "provider"}
	command(t, dir, typedref, append(args, flags...)...)
	return filepath.Join(dir, "provider")
}

func TestTheInstalledCommandMakesAProvider(t *testing.T) {
	dir := scaffold(t, publish(t).head)
	command(t, dir, "go", "build", "./apis/...", "./internal/...")
}

func TestTheInstalledCommandGeneratesIntoAnEmptyModule(t *testing.T) {
	versions, dir := publish(t), t.TempDir()
	command(t, dir, "go", "mod", "init", "example.com/t")
	command(t, dir, "go", "get", modulePath+"@"+versions.head)
	testmod.Write(t, dir, "schema.json", schema)
	testmod.Write(t, dir, "typedref.yaml", config)
	command(t, dir, install(t, versions.head), "generate", "--schema", "schema.json", "--config", "typedref.yaml", "--out", ".")
	command(t, dir, "go", "build", "./...")
}

func TestGitGivesTheModuleThatAProxyDoes(t *testing.T) {
	versions := publish(t)
	checksum := func() string {
		report := command(t, t.TempDir(), "go", "mod", "download", "-json", modulePath+"@"+versions.head)
		return regexp.MustCompile(`"Sum": ".+"`).FindString(report)
	}
	fromProxy := checksum()
	forgetter(t, modulePath, versions.head)()

	command(t, versions.clone, "git", "tag", versions.head)
	t.Setenv("GONOPROXY", modulePath)
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "url.file://"+versions.clone+".insteadOf")
	t.Setenv("GIT_CONFIG_VALUE_0", "https://"+modulePath)
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")
	if fromGit := checksum(); fromGit != fromProxy || fromGit == "" {
		t.Errorf("git gives %s, and the proxy %s", fromGit, fromProxy)
	}
}
