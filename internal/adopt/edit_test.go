package adopt

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/testkit/corpus"
)

func moved(t *testing.T, c Config, before map[string]string) (*move, error) {
	t.Helper()
	repo := &checkout{root: t.TempDir(), files: tree.Files{}}
	for name, content := range before {
		repo.files[name] = []byte(content)
	}
	c.Replace = corpus.Checkout()
	return edit(t.Context(), c, repo)
}

func edited(t *testing.T, before map[string]string) map[string]string {
	t.Helper()
	m, err := moved(t, Config{}, before)
	if err != nil {
		t.Fatal(err)
	}
	if len(m.problems) > 0 {
		t.Fatal(m.problems)
	}
	after := map[string]string{}
	for name, content := range m.files {
		after[name] = string(content)
	}
	return after
}

func TestEditsAreMadeOnceHoweverFilesWereSaved(t *testing.T) {
	for _, name := range []string{"v0", "v1", "v2.1", "v2.4", "family"} {
		files := fixtureFiles(t, name)
		once := edited(t, files)
		if diff := cmp.Diff(once, edited(t, once)); diff != "" {
			t.Errorf("%s, the second time:\n%s", name, diff)
		}
		for file, content := range files {
			files[file] = strings.ReplaceAll(content, "\n", "\r\n")
			if strings.HasSuffix(file, ".go") || file == "go.mod" {
				files[file] = "\ufeff" + files[file]
			}
		}
		windows := edited(t, files)
		wantIn(t, windows["cmd/generator/main.go"], "package main\r\n")
		for file, content := range windows {
			windows[file] = strings.TrimPrefix(strings.ReplaceAll(content, "\r\n", "\n"), "\ufeff")
		}
		if diff := cmp.Diff(once, windows); diff != "" {
			t.Errorf("%s, saved on Windows:\n%s", name, diff)
		}
	}
}

func TestOnlyNeedlessStepsGo(t *testing.T) {
	const (
		generator = "//go:generate go run ../cmd/generator/main.go ..\n"
		again     = "//go:generate " + onlyMethods + "go run ../cmd/generator/main.go ..\n"
		crds      = "crd:allowDangerousTypes=true,crdVersions=v1"
	)
	common := fixtureFiles(t, "family")
	wantIn(t, edited(t, common)["apis/generate.go"], "// Read the docs", "cmd/scraper -r", generator, `_ "`+upjetV2+`/cmd/scraper"`,
		"!afresh", "!rm -rf", "!find", "!controller-gen", "!angryjet", "!Add the methods")
	for _, c := range []struct {
		old, replacement, stays string
		withCRDs                bool
	}{
		{crds, crds + ",maxDescLen=0", generator + "//go:generate rm -rf ../package/crds\n", false},
		{generator, generator + "//go:generate ./patch\n", "../package/crds\n\n// Add the methods.\n" + again, false},
		{"../cmd/generator/main.go", "example.com/t/cmd/generator", "example.com/t/cmd/generator", true},
		{"// Add the methods.\n", "//go:generate ./after\n", "./after\n" + again, true},
		{"// Add the methods.\n", "//go:generate ./after ../package/crds\n", "./after ../package/crds\n\npackage", true},
		{generator, generator + "//go:generate rm -rf ../package/crds\n", "!rm -rf", true},
		{"rm -rf ../package/crds", "rm -f ../package/crds/*.yaml ../docs/api.md", "//go:generate rm -f ../docs/api.md\n", true},
		{`-delete"`, `-delete && make docs"`, `//go:generate bash -c "make docs"`, true},
		{`-delete"`, `-exec rm {} +"`, "!find", true},
		{`-delete"`, `-print0 | xargs -0 rm -f"`, "!find", true},
		{"// Add the methods.\n", "//go:generate rm -rf ../examples-generated\n", "rm -rf ../examples-generated", true},
	} {
		files := maps.Clone(common)
		files["apis/generate.go"] = strings.Replace(files["apis/generate.go"], c.old, c.replacement, 1)
		after := edited(t, files)
		wantIn(t, after["apis/generate.go"], c.stays, "!angryjet")
		before, _, _ := strings.Cut(after["apis/generate.go"], "cmd/generator")
		wantIn(t, before, "!package/crds", "!zz_")
		wantIn(t, edited(t, after)["apis/generate.go"], after["apis/generate.go"])
		if got := strings.Contains(after["cmd/generator/main.go"], "WithCRDs"); got != c.withCRDs {
			t.Errorf("with %q, WithCRDs is passed: %t", c.replacement, got)
		}
	}
}

func TestNothingIsDeletedBeforeTheGenerator(t *testing.T) {
	files := fixtureFiles(t, "family")
	files["apis/clean.go"] = "package apis\n\n//go:generate rm -rf ../package/crds\n"
	wantIn(t, edited(t, files)["apis/clean.go"], "package apis", "!rm -rf")

	files["hack/clean.sh"] = "# rm zz_ files.\nrm -r ../package/crds\n"
	for _, step := range []string{`bash -c "find . -name 'zz_*' -o -name '*.bak' -delete"`, `bash -c "cd .. && rm -r package/crds"`,
		"sh ../hack/clean.sh"} {
		files["apis/clean.go"] = "package apis\n\n//go:generate " + step + "\n"
		m, err := moved(t, Config{}, files)
		if err != nil || len(m.problems) != 1 || m.problems[0].File != "apis/clean.go" || m.problems[0].Line != 3 {
			t.Errorf("%s: got %v and %v", step, err, m.problems)
		}
	}
	files["hack/clean.sh"] = "# rm zz_ files.\nrm -r ../docs/api\n"
	wantIn(t, edited(t, files)["apis/clean.go"], "sh ../hack/clean.sh")
}

func TestExamplesLoseTheirSecretStores(t *testing.T) {
	files := fixtureFiles(t, "v0")
	after := edited(t, files)
	if text, stays := after["examples/storeconfig/vault.yaml"]; stays {
		t.Errorf("the example stays: %q", text)
	}
	if diff := cmp.Diff("kind: Probe\nspec:\n  forProvider: {}\n---\nkind: Goal\n", after["examples/probe.yaml"]); diff != "" {
		t.Error(diff)
	}
	files["apis/watch/v1alpha1/zz_storeconfig_types.go"] = "package v1alpha1\n\ntype StoreConfig struct{}\n"
	wantIn(t, edited(t, files)["examples/storeconfig/vault.yaml"], "kind: StoreConfig")
}

func TestTheOldestUpjetKeepsItsNames(t *testing.T) {
	files := fixtureFiles(t, "v0")
	wantIn(t, edited(t, files)["config/provider.go"], "!jet.crossplane.io")
	files["go.mod"] = strings.Replace(files["go.mod"], "v0.9.0", "v0.8.0-rc.0", 1)
	wantIn(t, edited(t, files)["config/provider.go"],
		`config.WithRootGroup("t"+".jet.crossplane.io"), config.WithShortName("t"+"jet"), config.WithRootGroup(rootGroup)`)
}

func TestMainEnablesABetaFlagThatIsDeclaredAlready(t *testing.T) {
	files := fixtureFiles(t, "v0")
	files["internal/features/beta.go"] = "package features\n\nconst EnableBetaManagementPolicies = \"EnableBetaManagementPolicies\"\n"
	after := edited(t, files)
	wantIn(t, after["cmd/provider/main.go"], "Enable(features.EnableBetaManagementPolicies)", "!Alpha")
	wantIn(t, after["internal/features/features.go"], "!Beta")
}

func TestAProblemIsPrintedOnce(t *testing.T) {
	r := Report{Problems: []rewrite.Problem{{File: "a.go", Line: 1, Problem: "another", Fix: "mend it"}}}
	for line := range 54 {
		r.Problems = append(r.Problems, rewrite.Problem{File: "b.go", Line: line + 1, Problem: "the same", Fix: "mend it"})
	}
	var text strings.Builder
	r.Print(&text)
	wantIn(t, text.String(), "- `a.go:1`\n", "`b.go:5`, and 49 more\n")
	if n := strings.Count(text.String(), "the same"); n != 1 {
		t.Errorf("it is printed %d times", n)
	}
}

func TestResolversAreComparedThroughEachContainer(t *testing.T) {
	const start = "func (mg *K) ResolveReferences(\n"
	var r Report
	r.compareResolvers(
		tree.Files{"a/" + stockResolvers: []byte(start + `errors.Wrap(err, "mg.Spec.ForProvider.A[i3].B.ID")` + "\n" +
			`errors.Wrap(err, "mg.Spec.InitProvider.Gone")`)},
		tree.Files{"a/zz_generated.typedref.go": []byte(start + "for k0, v0 := range mg.Spec.ForProvider.A {\n" +
			`resolve.One(&r, "spec.forProvider.a[].b[].id", &(*v0.B)[i1].ID, &x)` + "\n" +
			`resolve.Set(&r, "spec.initProvider.ids", &mg.Spec.InitProvider.Ids, &x)`)})
	if got := fmt.Sprint(r.Lost, r.Gained); got != "[a.K.InitProvider.Gone] [a.K.InitProvider.Ids]" {
		t.Errorf("lost and gained are %s", got)
	}
}

func TestVersionsOnlyRise(t *testing.T) {
	files := fixtureFiles(t, "v2.4")
	files["go.mod"] = "// Ours.\nmodule example.com/t\n\ngo 1.99.0\n\nrequire (\n\t" +
		upjetV2 + " v2.0.0 // Why.\n\t" + runtimeV2 + " v2.99.0\n)\n"
	files[".github/workflows/ci.yml"] = "env:\n  GO_VERSION: '1.24.1' # Pinned.\n  NODE_VERSION: 1.2\n"
	files[".github/workflows/new.yml"] = "env:\n  GO_VERSION: 1.100\n"
	files["docs/go.mod"], files["docs/old.go"] = "module docs\n", "package docs\n\nimport _ \""+upjetV1+"/pkg/config\"\n"
	after := edited(t, files)
	wantIn(t, after["go.mod"], "// Ours.", "go 1.99.0", " // Why.", "!"+upjetV2+" v2.0.0", runtimeV2+" v2.99.0")
	wantIn(t, after["Makefile"], "?= 1.99\n")
	wantIn(t, after[".github/workflows/ci.yml"], "GO_VERSION: '1.99.0' # Pinned.\n  NODE_VERSION: 1.2\n")
	for _, name := range []string{".github/workflows/new.yml", "docs/old.go"} {
		wantIn(t, after[name], files[name])
	}
}
