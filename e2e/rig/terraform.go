package rig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Terraform returns the environment in which `terraform` is the program that
// E2E_CLI names, or else OpenTofu. It can install only the providers in the
// filesystem mirror that E2E_PLUGINS names. Use their short sources, such as
// hashicorp/datadog.
func Terraform(t testing.TB) []string {
	t.Helper()
	return terraformWith(t, installedPlugins(t))
}

const withoutTLS = "TF_DISABLE_PLUGIN_TLS=1"

// AsShipped takes out of such an environment what only makes tests quicker.
func AsShipped(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(setting string) bool { return setting == withoutTLS })
}

// AcmeTerraform is Terraform for the two providers that the in-process example,
// or a copy of it, builds in cmd/terraform-provider.
func AcmeTerraform(t testing.TB, module string) []string {
	t.Helper()
	// upjet's state files name the host under which the mirror is laid out.
	host := filepath.Base(filepath.Join(installedPlugins(t)[0], "..", "..", "..", ".."))
	binary, plugins := Build(t, module, "./cmd/terraform-provider"), t.TempDir()
	var packages []string
	for _, name := range []string{"acmesdk", "acmeframework"} {
		dir := filepath.Join(plugins, host, "hashicorp", name, "1.0.0", runtime.GOOS+"_"+runtime.GOARCH)
		Must(t, os.MkdirAll(dir, 0o700))
		Must(t, os.Symlink(binary, filepath.Join(dir, "terraform-provider-"+name)))
		packages = append(packages, dir)
	}
	return terraformWith(t, packages)
}

// DumpAcmeSchema writes a module's config/schema.json from the plugins of AcmeTerraform, as one provider's.
func DumpAcmeSchema(t testing.TB, module string, env []string) {
	t.Helper()
	dumped, _ := Schema(t, env, "hashicorp/acmesdk", "hashicorp/acmeframework")
	type resources struct {
		ByName      map[string]json.RawMessage `json:"resource_schemas"`
		DataSources map[string]json.RawMessage `json:"data_source_schemas,omitempty"`
	}
	var file struct {
		Version   string               `json:"format_version"`
		Providers map[string]resources `json:"provider_schemas"`
	}
	Must(t, json.Unmarshal(dumped, &file))
	both := resources{map[string]json.RawMessage{}, map[string]json.RawMessage{}}
	for _, half := range file.Providers {
		maps.Copy(both.ByName, half.ByName)
		maps.Copy(both.DataSources, half.DataSources)
	}
	file.Providers = map[string]resources{"acme": both}
	merged, err := json.Marshal(file)
	Must(t, err)
	Must(t, os.WriteFile(filepath.Join(module, "config", "schema.json"), merged, 0o600))
}

// Schema returns what `terraform providers schema -json` prints for some short sources.
func Schema(t testing.TB, env []string, sources ...string) (schema []byte, dir string) {
	t.Helper()
	dir = t.TempDir()
	var required string
	for _, source := range sources {
		required += fmt.Sprintf("%s = { source = %q }\n", path.Base(source), source)
	}
	Must(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte("terraform {\nrequired_providers {\n"+required+"}\n}\n"), 0o600))
	cmd := exec.CommandContext(t.Context(), "sh", "-c", "terraform init >&2 && terraform providers schema -json")
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	schema, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return schema, dir
}

func installedPlugins(t testing.TB) []string {
	t.Helper()
	plugins := os.Getenv("E2E_PLUGINS")
	packages, _ := filepath.Glob(filepath.Join(plugins, "*", "hashicorp", "*", "*", "*_*"))
	if plugins == "" || len(packages) == 0 {
		t.Fatalf("E2E_PLUGINS=%q holds no Terraform providers: run these tests through `make e2e`, which installs them", plugins)
	}
	return packages
}

func terraformWith(t testing.TB, packages []string) []string {
	t.Helper()
	dir, cli := t.TempDir(), Program(t, cmp.Or(os.Getenv("E2E_CLI"), "tofu"))
	Must(t, os.Symlink(cli, filepath.Join(dir, "terraform")))

	// upjet's state files put a short source under Terraform's host name, and
	// OpenTofu puts it under its own, so the mirror needs both.
	mirror, cliHost := filepath.Join(dir, "mirror"), defaultHost(t, cli)
	for _, pkg := range packages {
		hostDir := filepath.Join(pkg, "..", "..", "..", "..")
		address, err := filepath.Rel(hostDir, pkg)
		Must(t, err)
		for _, host := range []string{filepath.Base(hostDir), cliHost} {
			link := filepath.Join(mirror, host, address)
			Must(t, os.MkdirAll(filepath.Dir(link), 0o700))
			if err := os.Symlink(pkg, link); !os.IsExist(err) {
				Must(t, err)
			}
		}
	}
	config := filepath.Join(dir, "tofurc")
	Must(t, os.WriteFile(config, fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror), 0o600))
	return []string{
		"PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH"),
		"CHECKPOINT_DISABLE=1",
		// Making a key for the local socket to each plugin is half of a run's CPU time.
		withoutTLS,
		"TF_CLI_CONFIG_FILE=" + config,
	}
}

// defaultHost asks the CLI which host it gives to a short source.
func defaultHost(t testing.TB, cli string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), cli, "providers", "-no-color")
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "CHECKPOINT_DISABLE=1")
	Must(t, os.WriteFile(filepath.Join(cmd.Dir, "main.tf"), []byte(`provider "any" {}`), 0o600))
	out, err := cmd.CombinedOutput()
	m := regexp.MustCompile(`provider\[([^/]+)/`).FindSubmatch(out)
	if m == nil {
		t.Fatalf("%s providers: %v\n%s", cli, err, out)
	}
	return string(m[1])
}
