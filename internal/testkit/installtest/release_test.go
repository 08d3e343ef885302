//go:build install

package installtest

import (
	"flag"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

var everyPlatform = flag.Bool("every-platform", false, "have GoReleaser make a whole release, and not only this platform's binary")

// tag follows CONTRIBUTING.md in a clone, and has the proxy serve each module at its tag.
func tag(t *testing.T) (p published, version string, modules []string) {
	t.Helper()
	p = publish(t)
	version = strings.Replace(p.head, "v0.0.3", "v0.0.4", 1)
	useAnyGitUser(t)
	command(t, p.clone, filepath.Join(p.clone, "hack", "tag"), version)

	for file := range strings.FieldsSeq(command(t, p.clone, "git", "ls-files", "*go.mod")) {
		dir := strings.TrimSuffix(strings.TrimSuffix(file, "go.mod"), "/")
		p.serve(t, dir, version, path.Join(dir, version))
		modules = append(modules, path.Join(modulePath, dir))
	}
	return p, version, modules
}

func useAnyGitUser(t *testing.T) {
	config := t.TempDir()
	testmod.Write(t, config, "config", "[user]\nname = test\nemail = test@example.com\n[maintenance]\nauto = false\n")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(config, "config"))
}

func TestATagGivesEveryModule(t *testing.T) {
	p, version, modules := tag(t)
	for _, module := range modules {
		dir := t.TempDir()
		command(t, dir, "go", "mod", "init", "example.com/t")
		command(t, dir, "go", "get", module+"@"+version)
		command(t, dir, "go", "list", "-mod=mod", "-deps", module+"/...")

		for _, ours := range regexp.MustCompile(modulePath+`\S* (v\S+)`).FindAllStringSubmatch(testmod.Read(t, dir, "go.mod"), -1) {
			if ours[1] != version {
				t.Errorf("%s brings %s", module, ours[0])
			}
		}
		// The checkout goes on working.
		command(t, filepath.Join(p.clone, strings.TrimPrefix(module, modulePath)), "go", "mod", "tidy", "-diff")
	}
}

func TestATagGivesACommandThatNeedsNoCheckout(t *testing.T) {
	p, version, _ := tag(t)
	t.Setenv("GORELEASER_CURRENT_TAG", version)
	args := []string{"goreleaser", "build", "--single-target"}
	if *everyPlatform {
		args = []string{"goreleaser", "release", "--skip=publish,announce"}
	}
	t.Log(command(t, p.clone, filepath.Join(corpus.Checkout(), "hack", "tool"), args...))
	built, _ := filepath.Glob(filepath.Join(p.clone, "dist", "*_"+runtime.GOOS+"_"+runtime.GOARCH+"*", "typedref"))
	if len(built) != 1 {
		t.Fatalf("GoReleaser has built %q", built)
	}

	for _, dir := range []string{scaffoldWith(t, built[0], version), adoptWith(t, built[0])} {
		if got := command(t, dir, "go", "list", "-m", modulePath); got != modulePath+" "+version {
			t.Errorf("the provider requires %s", got)
		}
		command(t, dir, "make", "generate")
		command(t, dir, "go", "build", "./...")
	}
}

// adoptWith returns a provider that was upjet's own, until a typedref command adopted it.
func adoptWith(t *testing.T, typedref string) string {
	t.Helper()
	dir := t.TempDir()
	upjets := strings.NewReplacer(
		modulePath, "github.com/crossplane/upjet/v2", `".", pipeline.WithCRDs()`, "os.Args[1]", "import (", "import (\n\t\"os\"\n")
	// With our requirements, the build cache serves.
	for name, text := range map[string]string{
		"go.mod":                  strings.Replace(testmod.Read(t, corpus.Checkout(), "go.mod"), modulePath, "example.com/t", 1),
		"Makefile":                "generate:\n\tgo generate -tags generate ./apis\n",
		"apis/generate.go":        "//go:build generate\n\n//go:generate go run ../cmd/generator/main.go ..\n\npackage apis\n",
		"cmd/generator/main.go":   upjets.Replace(fmt.Sprintf(generator, schema, "v1alpha1", []string{})),
		"hack/boilerplate.go.txt": "// A header.\n",
	} {
		testmod.Write(t, dir, name, text)
	}
	command(t, dir, "sh", "-ec", "go mod tidy && git init --quiet && git add --all && git commit --quiet --message upjet")

	if said := command(t, dir, "sh", "-ec", `"$0" adopt 2>&1`, typedref); !strings.Contains(said, "Next:\n  make reviewable") {
		t.Errorf("adopt does not say what to do next:\n%s", said)
	}
	if resolvers := testmod.Read(t, dir, "apis/t/v1alpha1/zz_generated.typedref.go"); !strings.Contains(resolvers, "parentId") {
		t.Errorf("the reference is lost:\n%s", resolvers)
	}
	return dir
}

func TestTheWorkflowsAreSound(t *testing.T) {
	root := corpus.Checkout()
	command(t, root, filepath.Join(root, "hack", "tool"), "actionlint", ".github/workflows/ci.yml", ".github/workflows/release.yml")

	_, targets, _ := strings.Cut(testmod.Read(t, root, ".ci/run"), "hack/timed ")
	want := "target: [" + strings.Join(strings.Fields(strings.Replace(targets, " corpus", "", 1)), ", ") + "]"
	if !strings.Contains(testmod.Read(t, root, ".github/workflows/ci.yml"), want) {
		t.Errorf("the workflow lacks the targets of .ci/run: %s", want)
	}
}
