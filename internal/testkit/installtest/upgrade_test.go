//go:build install

package installtest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/testkit/released"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// generator takes a schema, an API version and the previous ones.
const generator = `package main

import (
	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/pkg/pipeline"
)

func main() {
	p := config.NewProvider([]byte(%q), "t", "example.com/t", nil)
	r := p.Resources["t_node"]
	r.Version, r.PreviousVersions = %q, %#v
	r.References["parent_id"] = config.Reference{TerraformName: "t_node"}
	pipeline.Run(p, nil, ".", pipeline.WithCRDs())
}
`

// writtenInGo returns a provider that a version has generated.
func writtenInGo(t *testing.T, version string) string {
	t.Helper()
	dir := t.TempDir()
	command(t, dir, "go", "mod", "init", "example.com/t")
	testmod.Write(t, dir, "Makefile", "generate:\n\tgo run ./cmd/generator\n")
	testmod.Write(t, dir, "cmd/generator/main.go", fmt.Sprintf(generator, schema, "v1alpha1", []string{}))
	command(t, dir, "go", "get", modulePath+"/pkg/pipeline@"+version)
	if out := command(t, dir, "make", "generate"); !strings.Contains(out, "t_node.parent_id: *float64 -> *int64") {
		t.Errorf("the generator printed:\n%s", out)
	}
	command(t, dir, "go", "mod", "tidy")
	return dir
}

// upgrade follows CHANGELOG.md.
func upgrade(t *testing.T, dir, version string) {
	t.Helper()
	crds := filepath.Join(dir, "package", "crds")
	before := testmod.Files(t, crds)
	command(t, dir, "go", "get", modulePath+"@"+version, "./...")
	command(t, dir, "make", "generate")
	command(t, dir, "go", "build", "./...")

	if got := command(t, dir, "go", "list", "-m", "-f", "{{.Version}}", modulePath); got != version {
		t.Errorf("the provider is on %s, want %s", got, version)
	}
	if diff := cmp.Diff(before, testmod.Files(t, crds)); diff != "" {
		t.Errorf("the upgrade changed the CRDs:\n%s", diff)
	}
}

func TestUpgradingFromTheFirstRelease(t *testing.T) {
	versions := publish(t)
	upgrade(t, writtenInGo(t, versions.first), versions.head)
}

func TestAVersionFrozenByTheFirstReleaseGoesThroughTheSecond(t *testing.T) {
	versions := publish(t)
	dir := writtenInGo(t, versions.first)
	testmod.Write(t, dir, "cmd/generator/main.go", fmt.Sprintf(generator, schema, "v1beta1", []string{"v1alpha1"}))
	command(t, dir, "make", "generate")

	upgrade(t, dir, versions.last)
	upgrade(t, dir, versions.head)
	if resolvers := testmod.Read(t, dir, "apis/t/v1alpha1/zz_generated.typedref.go"); !strings.Contains(resolvers, "parentId") {
		t.Errorf("the frozen version has lost its reference:\n%s", resolvers)
	}
}

func TestUpgradingACheckout(t *testing.T) {
	versions, checkout := publish(t), released.Checkout(t, released.Last)
	dir := scaffold(t, versions.last, "--replace", checkout)

	command(t, checkout, "git", "checkout", "--quiet", command(t, versions.clone, "git", "rev-parse", "HEAD"))
	command(t, dir, "go", "mod", "tidy")
	command(t, dir, "make", "generate")
	command(t, dir, "go", "build", "./...")
}

func TestUpgradingAProviderFromNew(t *testing.T) {
	versions := publish(t)
	dir := scaffold(t, versions.last, "--replace", released.Checkout(t, released.Last))
	command(t, dir, "go", "mod", "edit", "-dropreplace", modulePath, "-require", modulePath+"@"+versions.last)
	upgrade(t, dir, versions.head)
}
