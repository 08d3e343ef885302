package adopt

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/testkit/corpus"
)

func edited(t *testing.T, before map[string]string) map[string]string {
	t.Helper()
	repo := &checkout{root: t.TempDir(), files: tree.Files{}}
	for name, content := range before {
		repo.files[name] = []byte(content)
	}
	m, err := edit(t.Context(), Config{Replace: corpus.Checkout()}, repo)
	if err != nil || len(m.problems) > 0 {
		t.Fatal(err, m)
	}
	after := map[string]string{}
	for name, content := range m.files {
		after[name] = string(content)
	}
	return after
}

func TestEditsAreMadeOnceHoweverFilesWereSaved(t *testing.T) {
	for _, name := range []string{"v1", "v2.1", "v2.4", "family"} {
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
		crds      = "crd:allowDangerousTypes=true,crdVersions=v1"
	)
	common := fixtureFiles(t, "family")
	wantIn(t, edited(t, common)["apis/generate.go"], "// Read the docs", "cmd/scraper -r", generator, `_ "`+upjetV2+`/cmd/scraper"`,
		"!afresh", "!rm -rf", "!find", "!controller-gen", "!angryjet", "!Add the methods")
	for _, c := range []struct {
		old, replacement, stays string
		withCRDs                bool
	}{
		{crds, crds + ",maxDescLen=0", "rm -rf ../package/crds", false},
		{generator, generator + "//go:generate ./patch\n", "controller-gen object", false},
		{"../cmd/generator/main.go", "example.com/t/cmd/generator", "example.com/t/cmd/generator", true},
		{"// Add the methods.\n", "//go:generate ./after\n", "./after", true},
		{"-iname 'zz_*'", "-iname 'zz_*' -o -name '*.bak'", "find", true},
		{`-delete"`, `-delete && make docs"`, "make docs", true},
		{"// Add the methods.\n", "//go:generate rm -rf ../examples-generated\n", "rm -rf ../examples-generated", true},
	} {
		files := maps.Clone(common)
		files["apis/generate.go"] = strings.Replace(files["apis/generate.go"], c.old, c.replacement, 1)
		after := edited(t, files)
		wantIn(t, after["apis/generate.go"], c.stays, "!angryjet")
		if got := strings.Contains(after["cmd/generator/main.go"], "WithCRDs"); got != c.withCRDs {
			t.Errorf("with %q, WithCRDs is passed: %t", c.replacement, got)
		}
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
