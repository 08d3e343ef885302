package typedref_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/testmod"
)

const module = "github.com/typedref/typedref/"

// mayImport has each package, and those of ours that it may import outside its
// tests. A name that ends in a slash stands for every package below it.
func mayImport() map[string]string {
	const plan = " pkg/types pkg/types/reference"
	return map[string]string{
		// In a running provider.
		"pkg/resolve":         "internal/number internal/live/configmap internal/live/decide internal/live/record internal/live/session",
		"pkg/resolve/persist": "internal/connector/applied internal/number internal/object internal/live/",
		"pkg/resolve/watch":   "internal/live/",
		"pkg/exact": "internal/number internal/schema/fieldspec internal/schema/tfschema internal/schema/tfvalue internal/object internal/connector/ " +
			"internal/live/owner internal/live/record internal/live/secret internal/live/session pkg/exact/exactjson",
		"pkg/exact/exactjson": "internal/number",
		"pkg/provider":        "internal/definition internal/schema/fieldspec internal/number internal/live/access internal/live/secret",
		"internal/definition": "pkg/config internal/schema/refspec internal/schema/fieldspec internal/number internal/schema/schemafile internal/schema/tfschema internal/text/spell",
		"pkg/config":          "internal/schema/refspec internal/schema/fieldspec internal/schema/schemafile internal/schema/tfschema",

		// What holds on every path to Terraform.
		"internal/connector/applied":   "",
		"internal/connector/guard":     "internal/live/access internal/object",
		"internal/connector/operation": "internal/connector/applied",
		"internal/connector/redact":    "",
		"internal/connector/template":  "",

		// References over time. decide reads nothing for itself.
		"internal/live/record":          "",
		"internal/live/owner":           "internal/number",
		"internal/live/decide":          "internal/number internal/live/owner internal/live/record",
		"internal/live/session":         "internal/live/decide internal/live/owner internal/live/record",
		"internal/live/secret":          "internal/number",
		"internal/live/configmap":       "internal/live/decide",
		"internal/live/configmap/store": "internal/live/access internal/live/configmap internal/live/decide",
		"internal/live/access":          "internal/live/decide",

		// At generation time.
		"pkg/types":             "internal/schema/fieldspec internal/schema/tfschema internal/text/",
		"pkg/types/reference":   "pkg/types internal/schema/crdsize internal/schema/fieldspec internal/schema/refspec internal/repo/layout internal/schema/tfschema internal/text/",
		"pkg/pipeline":          "internal/generate internal/project" + plan,
		"pkg/pipeline/snapshot": "pkg/pipeline internal/generate internal/text/",
		"pkg/suggest":           "internal/suggest internal/schema/tfschema pkg/config" + plan,
		"cmd/typedref":          "internal/adopt internal/scaffold internal/generate internal/project internal/project/ internal/discover internal/discover/ internal/graph internal/repo/ internal/text/ pkg/suggest" + plan,
		"discovery":             "internal/discover internal/number internal/text/",

		// One folder a command. Only generate runs its stages; emit takes apisrc's result.
		"internal/generate":          "internal/generate/ internal/pluginfields internal/project internal/schema/fieldspec internal/repo/ internal/text/" + plan,
		"internal/generate/upjetgen": "internal/definition internal/schema/refspec internal/repo/gofile internal/repo/layout internal/repo/tree internal/schema/fieldspec internal/schema/schemafile internal/schema/tfschema internal/schema/tfvalue internal/text/" + plan,
		"internal/generate/wire":     "internal/schema/fieldspec internal/repo/gofile",
		"internal/generate/apisrc":   "internal/schema/refspec internal/repo/gofile internal/repo/tree internal/schema/tfschema pkg/types",
		"internal/generate/emit":     "internal/generate/apisrc internal/schema/refspec internal/repo/gofile internal/repo/layout internal/repo/tree pkg/types",
		"internal/generate/crdgen":   "internal/number internal/repo/ internal/text/ internal/schema/tfvalue",
		"internal/adopt":             "internal/adopt/ internal/generate internal/repo/ internal/text/spell" + plan,
		"internal/adopt/rewrite":     "internal/repo/gofile internal/repo/layout internal/repo/tree",
		"internal/adopt/crddiff":     "",
		"internal/project":           "internal/definition internal/schema/crdsize internal/schema/fieldspec internal/schema/tfschema internal/text/" + plan,
		"internal/scaffold":          "internal/definition internal/generate internal/pluginfields internal/project internal/project/edit internal/repo/ internal/text/ pkg/suggest" + plan,
		"internal/pluginfields":      "internal/definition internal/schema/fieldspec internal/project internal/schema/tfschema" + plan,
		"internal/project/edit":      "internal/definition pkg/suggest",
		"internal/discover":          "internal/number internal/schema/fieldspec internal/repo/layout internal/schema/tfschema internal/schema/tfvalue internal/text/" + plan,
		"internal/discover/query":    "internal/discover internal/project internal/text/",
		"internal/suggest":           "",
		"internal/graph":             "internal/text/" + plan,

		// Shared ground.
		"internal/number":            "",
		"internal/schema/refspec":    "",
		"internal/object":            "internal/number",
		"internal/schema/fieldspec":  "",
		"internal/schema/tfschema":   "",
		"internal/schema/tfvalue":    "internal/number internal/schema/tfschema internal/text/spell",
		"internal/schema/schemafile": "internal/schema/tfschema internal/text/prose",
		"internal/schema/crdsize":    "internal/schema/fieldspec internal/schema/tfschema",
		"internal/text/prose":        "",
		"internal/repo/cache":        "",
		"internal/repo/gofile":       "internal/repo/cache",
		"internal/repo/gomod":        "",
		"internal/repo/program":      "",
		"internal/repo/layout":       "",
		"internal/repo/tree":         "internal/repo/layout",
		"internal/text/spell":        "",
		"internal/text/textio":       "",

		// For work on typedref itself.
		"internal/testkit/corpus":      "",
		"internal/testkit/installtest": "",
		"internal/testkit/kinds":       "pkg/resolve",
		"internal/testkit/released":    "internal/testkit/",
		"internal/testkit/testmod":     "internal/testkit/corpus",
		"tools/bench":                  "internal/repo/ internal/testkit/corpus",
		"tools/bench/resolvers":        "",
		"tools/bench/stockgen":         "internal/project",
		"tools/score":                  "internal/project internal/testkit/corpus pkg/suggest" + plan,
	}
}

func among(pkg string, names ...string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return pkg == n || strings.HasSuffix(n, "/") && strings.HasPrefix(pkg, n) })
}

// otherModules finds parts of the modules below this one, which a module zip lacks.
func otherModules(t *testing.T, pattern string) []string {
	t.Helper()
	found, err := filepath.Glob(pattern)
	if err != nil || len(found) == 0 {
		t.Fatalf("nothing matches %s (%v): run this test in a checkout", pattern, err)
	}
	return found
}

func TestEachPackageImportsOnlyWhatItMay(t *testing.T) {
	rules := mayImport()
	for _, dir := range append(otherModules(t, "discovery"), ".") {
		for line := range strings.Lines(testmod.Go(t, dir, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
			words := strings.Fields(line)
			pkg, ours := strings.CutPrefix(words[0], module)
			allowed, listed := rules[pkg]
			if delete(rules, pkg); ours && !listed {
				t.Errorf("%s has no row in mayImport", pkg)
			}
			for _, imported := range words[1:] {
				if name, ours := strings.CutPrefix(imported, module); ours && !among(name, strings.Fields(allowed)...) {
					t.Errorf("%s imports %s", pkg, name)
				}
			}
		}
	}
	if len(rules) > 0 {
		t.Errorf("mayImport has rows for no package: %v", slices.Sorted(maps.Keys(rules)))
	}
}

// linked returns those of some packages that patterns in a folder depend on.
func linked(t *testing.T, dir, pattern string, names ...string) []string {
	t.Helper()
	deps := strings.Fields(testmod.Go(t, dir, "list", "-deps", pattern))
	return slices.DeleteFunc(deps, func(dep string) bool { return !among(dep, names...) })
}

func TestProvidersDoNotLinkTheGenerator(t *testing.T) {
	generator := []string{"sigs.k8s.io/controller-tools/pkg/crd", "golang.org/x/tools/imports", module + "internal/generate", module + "pkg/types"}
	if got := linked(t, ".", "./pkg/pipeline", generator...); len(got) != len(generator) {
		t.Fatalf("the check misses the generator itself: %v", got)
	}
	for _, dir := range otherModules(t, "examples/*/cmd/provider") {
		if got := linked(t, dir, "./...", append(generator, "sigs.k8s.io/controller-tools/", "github.com/crossplane/upjet/v2/pkg/pipeline", module+"internal/repo/")...); len(got) > 0 {
			t.Errorf("%s links %v", dir, got)
		}
	}
}

// A composition function imports a provider's types, and must not get upjet's metrics with them.
func TestAPIPackagesDoNotLinkUpjetsControllers(t *testing.T) {
	const upjet = "github.com/crossplane/upjet/v2/pkg/"
	controllers := []string{upjet + "controller", upjet + "metrics", upjet + "terraform"}
	if got := linked(t, ".", "./pkg/exact", controllers...); len(got) != len(controllers) {
		t.Fatalf("the check misses pkg/exact itself: %v", got)
	}
	for _, dir := range otherModules(t, "examples/*/apis") {
		if got := linked(t, dir, "./...", controllers...); len(got) > 0 {
			t.Errorf("%s links %v", dir, got)
		}
	}
}
