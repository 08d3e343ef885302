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
	rules := map[string]string{}
	for _, part := range []map[string]string{fronts(), connectors(), references(), generation(), commands(), ground(), development()} {
		maps.Copy(rules, part)
	}
	return rules
}

// Groups of packages that many rows name.
const (
	plan   = " pkg/types pkg/types/reference"
	values = " internal/number internal/object internal/text/spell"
	typed  = " internal/schema/fieldspec internal/schema/tfschema internal/schema/tfvalue"
	files  = " internal/repo/gofile internal/repo/layout internal/repo/tree"
)

// fronts is what a running provider calls.
func fronts() map[string]string {
	return map[string]string{
		"pkg/resolve":         "internal/live/lookup internal/live/pass internal/object",
		"pkg/resolve/persist": "internal/live/persist internal/live/session",
		"pkg/resolve/watch":   "internal/live/watch",
		"pkg/spec":            "",
		"pkg/exact":           "internal/connector internal/connector/ internal/webhook",
		"pkg/exact/exactjson": "internal/number",
		"pkg/provider": "internal/connector/guard internal/connector/settings internal/definition internal/live/access " +
			"internal/webhook internal/webhook/local pkg/direct",
		"pkg/direct":          "internal/connector/direct internal/connector/stored internal/plugin internal/schema/fieldspec internal/text/",
		"pkg/config":          "internal/schema/ internal/text/spell",
		"internal/definition": "pkg/config internal/schema/ internal/number internal/text/spell",
	}
}

// connectors is the way to Terraform. The paths import connector, and it imports none of them.
func connectors() map[string]string {
	const in = " internal/connector/"
	const parts = in + "applied" + in + "carried" + in + "guard" + in + "numbers" + in + "operation" + in + "redact" + in + "template"
	return map[string]string{
		"internal/connector": "internal/live/record internal/live/secret internal/live/session internal/webhook/kept" +
			parts + in + "converge" + in + "lateinit" + in + "referenced" + in + "secrets" + in + "settings" + values + typed,
		"internal/connector/cli":        "internal/connector" + parts + values + typed,
		"internal/connector/inprocess":  "internal/connector" + parts + values + typed,
		"internal/connector/direct":     "internal/connector internal/plugin internal/plugin/block" + in + "stored" + parts + values + typed,
		"internal/connector/stored":     "internal/plugin",
		"internal/connector/converge":   parts + values + typed,
		"internal/connector/lateinit":   "internal/live/owner internal/schema/fieldspec" + parts + values,
		"internal/connector/secrets":    "internal/live/record internal/live/secret" + parts + values + typed,
		"internal/connector/referenced": "internal/live/" + in + "carried" + in + "secrets" + values + typed,
		"internal/connector/numbers":    in + "carried" + in + "redact" + values + typed,
		"internal/connector/carried":    in + "redact" + values + typed,
		"internal/connector/operation":  in + "applied" + in + "guard" + in + "stored",
		"internal/connector/guard":      "internal/live/access" + values,
		"internal/connector/settings":   "internal/live/secret" + values + typed,
		"internal/connector/redact":     values,
		"internal/connector/applied":    "",
		"internal/connector/template":   "",
		"internal/plugin":               "internal/plugin/block internal/schema/schemafile internal/schema/tfvalue" + values,
		"internal/plugin/block":         values,
		"internal/plugin/registry":      "internal/plugin",
		"internal/webhook":              "internal/webhook/" + values + typed,
		"internal/webhook/convert":      "internal/live/record internal/schema/fieldspec internal/webhook/kept" + values,
		"internal/webhook/kept":         values,
		"internal/webhook/local":        "",
	}
}

// references is how they behave over time. decide reads nothing for itself.
func references() map[string]string {
	const in = " internal/live/"
	const core = in + "decide" + in + "owner" + in + "record" + in + "session" + values
	return map[string]string{
		"internal/live/record":          values,
		"internal/live/owner":           values,
		"internal/live/decide":          in + "owner" + in + "record" + values,
		"internal/live/session":         core + " internal/schema/fieldspec pkg/spec",
		"internal/live/declared":        core + in + "configmap" + in + "lookup internal/schema/fieldspec internal/schema/refspec pkg/spec",
		"internal/live/lookup":          core + in + "configmap",
		"internal/live/pass":            core + in + "declared" + in + "lookup",
		"internal/live/persist":         core + in + "access internal/connector/applied",
		"internal/live/watch":           core + in + "access" + in + "configmap" + in + "configmap/store",
		"internal/live/secret":          values,
		"internal/live/configmap":       in + "decide",
		"internal/live/configmap/store": in + "access" + in + "configmap" + in + "decide",
		"internal/live/access":          in + "decide",
	}
}

// generation has the stages, which only generate runs. emit takes apisrc's result.
func generation() map[string]string {
	return map[string]string{
		"pkg/types":             "internal/object internal/text/" + typed,
		"pkg/types/reference":   "pkg/types internal/schema/ internal/repo/layout internal/text/",
		"pkg/pipeline":          "internal/generate internal/project internal/repo/layout internal/repo/tree internal/text/spell" + plan,
		"pkg/pipeline/snapshot": "pkg/pipeline internal/generate internal/text/",

		"internal/generate": "internal/definition internal/generate/ internal/pluginfields internal/project internal/schema/ " +
			"internal/repo/ internal/text/" + plan,
		"internal/generate/upjetgen": "internal/definition internal/plugin/block internal/schema/ internal/text/" + files + plan,
		"internal/generate/wire":     "internal/schema/fieldspec internal/repo/cache internal/repo/gofile",
		"internal/generate/apisrc":   "internal/schema/ pkg/types" + files,
		"internal/generate/emit":     "internal/generate/apisrc internal/schema/ internal/text/spell pkg/types" + files,
		"internal/generate/upgrade":  "internal/definition internal/schema/ internal/text/spell" + files,
		"internal/generate/crdgen":   "internal/number internal/repo/ internal/text/ internal/schema/tfvalue",
		"internal/project":           "internal/definition internal/naming internal/schema/ internal/text/" + plan,
		"internal/naming":            "",
		"internal/pluginfields":      "internal/definition internal/project" + typed + plan,
	}
}

// commands has one folder a command.
func commands() map[string]string {
	return map[string]string{
		"cmd/typedref": "internal/adopt internal/scaffold internal/generate internal/project internal/project/ internal/discover " +
			"internal/discover/ internal/graph internal/install internal/pack internal/plugin internal/plugin/registry " +
			"internal/apidocs internal/try internal/repo/ internal/text/ pkg/suggest" + plan,
		"internal/scaffold": "internal/definition internal/generate internal/pluginfields internal/project internal/project/edit " +
			"internal/generate/upgrade internal/install internal/plugin internal/plugin/registry internal/repo/ internal/schema/ " +
			"internal/apidocs internal/text/ pkg/suggest" + plan,
		"internal/install":        "internal/definition internal/plugin internal/plugin/registry internal/text/textio",
		"internal/apidocs":        "internal/repo/ internal/text/",
		"internal/try":            "internal/plugin internal/repo/ internal/text/",
		"internal/pack":           "internal/install internal/plugin internal/plugin/registry internal/repo/ internal/text/",
		"internal/project/edit":   "internal/definition pkg/suggest",
		"internal/adopt":          "internal/adopt/ internal/generate internal/repo/ internal/schema/crddiff internal/text/spell" + plan,
		"internal/adopt/rewrite":  files,
		"discovery":               "internal/discover internal/number internal/text/",
		"internal/discover":       "internal/number internal/repo/layout internal/text/" + typed + plan,
		"internal/discover/query": "internal/discover internal/project internal/text/",
		"pkg/suggest":             "internal/suggest internal/schema/fieldspec internal/schema/tfschema pkg/config" + plan,
		"internal/suggest":        "",
		"internal/graph":          "internal/project internal/repo/layout internal/schema/refspec internal/text/" + plan,
	}
}

// ground is what both halves share.
func ground() map[string]string {
	return map[string]string{
		"internal/number":            "",
		"internal/object":            "",
		"internal/schema/crddiff":    "",
		"internal/schema/refspec":    "",
		"internal/schema/fieldspec":  "",
		"internal/schema/tfschema":   "",
		"internal/schema/tfvalue":    "internal/schema/tfschema" + values,
		"internal/schema/schemafile": "internal/schema/fieldspec internal/schema/tfschema internal/text/prose",
		"internal/schema/crdsize":    "internal/schema/fieldspec internal/schema/tfschema",
		"internal/text/progress":     "",
		"internal/text/prose":        "",
		"internal/text/spell":        "",
		"internal/text/textio":       "",
		"internal/repo/cache":        "",
		"internal/repo/gofile":       "internal/repo/cache",
		"internal/repo/gomod":        "",
		"internal/repo/program":      "",
		"internal/repo/layout":       "",
		"internal/repo/tree":         "internal/repo/layout",
	}
}

// development is for work on typedref itself.
func development() map[string]string {
	return map[string]string{
		"internal/testkit/corpus":       "",
		"internal/testkit/examples":     "internal/connector/ internal/plugin internal/schema/fieldspec pkg/exact pkg/pipeline",
		"internal/testkit/installtest":  "",
		"internal/testkit/kinds":        "pkg/resolve pkg/spec",
		"internal/testkit/manual":       "internal/testkit/",
		"internal/testkit/released":     "internal/testkit/",
		"internal/testkit/testplugin":   "",
		"internal/testkit/testregistry": "",
		"internal/testkit/testmod":      "internal/testkit/corpus",
		"tools/bench":                   "internal/repo/ internal/testkit/corpus",
		"tools/bench/resolvers":         "",
		"tools/bench/stockgen":          "internal/project",
		"tools/score":                   "internal/project internal/testkit/corpus pkg/suggest" + plan,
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
			delete(rules, pkg)
			if ours && !listed {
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
	generator := []string{
		"sigs.k8s.io/controller-tools/pkg/crd", "golang.org/x/tools/imports", module + "internal/generate", module + "pkg/types",
	}
	if got := linked(t, ".", "./pkg/pipeline", generator...); len(got) != len(generator) {
		t.Fatalf("the check misses the generator itself: %v", got)
	}
	for _, dir := range otherModules(t, "examples/*/cmd/provider") {
		got := linked(t, dir, "./...", append(generator, "sigs.k8s.io/controller-tools/",
			"github.com/crossplane/upjet/v2/pkg/pipeline", module+"internal/repo/",
			module+"internal/pack", "github.com/crossplane/crossplane-runtime/v2/pkg/xpkg", "github.com/google/go-containerregistry/")...)
		if len(got) > 0 {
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
