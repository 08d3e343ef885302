package cost

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// A mode is one way to Terraform.
type mode struct {
	module string
	env    []string
	// isSlow is set for one that starts Terraform.
	isSlow bool
}

func example() string {
	return rig.Path("examples", "provider-inprocess")
}

func sdkPlugin(b *testing.B) string {
	plugin := filepath.Join(b.TempDir(), "terraform-provider-acmesdk")
	rig.Must(b, os.Symlink(rig.Build(b, example(), "./cmd/terraform-provider"), plugin))
	return plugin
}

// unlinked returns a copy of the example that does not run acme_server in process.
func unlinked(b *testing.B, name string) string {
	dir := rig.CopyModule(b, example(), name)
	clients := filepath.Join(dir, "config", "clients.go")
	rig.Replace(b, clients, `"acme_server$", "acme_route$"`, `"acme_route$"`)
	rig.Replace(b, clients, "WithIncludeList(nil)", `WithIncludeList([]string{"acme_server$"})`)
	return dir
}

func inProcess(*testing.B) mode {
	return mode{module: example()}
}

func direct(b *testing.B) mode {
	return goDirect(b, unlinked(b, "cost-direct"))
}

// withUnusedReferences has spec.references in its CRDs, and no object has one.
func withUnusedReferences(b *testing.B) mode {
	dir := unlinked(b, "cost-references")
	generator := filepath.Join(dir, "cmd", "generator", "main.go")
	rig.Replace(b, generator, "pipeline.WithCRDs()", "pipeline.WithCRDs(), pipeline.ManifestReferences()")
	return goDirect(b, dir)
}

func goDirect(b *testing.B, dir string) mode {
	rig.GoDirect(b, dir)
	rig.Generate(b, dir)
	return mode{module: dir, env: rig.WithPlugin(sdkPlugin(b))}
}

func cli(b *testing.B) mode {
	dir := unlinked(b, "cost-cli")
	testmod.Write(b, dir, "cmd/provider/shared.go", testmod.Read(b, "testdata", "shared.go"))
	rig.Replace(b, filepath.Join(dir, "cmd", "provider", "main.go"), "clients.Setup(*endpoint)", "shared(clients.Setup(*endpoint))")
	rig.Generate(b, dir)
	return mode{module: dir, env: rig.AsShipped(rig.AcmeTerraform(b, example())), isSlow: true}
}

func sharedPlugin(b *testing.B) mode {
	m := cli(b)
	inMirror, err := filepath.Rel(os.Getenv("E2E_PLUGINS"), rig.Plugin(b, "postgresql"))
	rig.Must(b, err)
	host, _, _ := strings.Cut(inMirror, "/")
	m.env = append(m.env, "SHARED_PLUGIN="+sdkPlugin(b), "SHARED_PLUGIN_ADDRESS="+host+"/hashicorp/acmesdk")
	return m
}
