package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	"github.com/crossplane/upjet/v2/pkg/pipeline/templates"
)

type hookFn func(string, []byte, Set) ([]byte, []string, error)

func plainController(name string, src []byte, on Set) ([]byte, []string, error) {
	return Controller(name, src, on, Kind{})
}

func plainTerraformed(name string, src []byte, on Set) ([]byte, []string, error) {
	return Terraformed(name, src, on, References{})
}

const (
	allHooks    = "exact.Hooks{Numbers: true, NumericID: true, DecimalNames: true}"
	resolver    = "managed.WithReferenceResolver(persist.NewResolver(mgr.GetClient()))"
	initializer = "exact.NewInitializer(mgr.GetClient())"
)

func render(tb testing.TB, text string, vars map[string]any) []byte {
	tb.Helper()
	all := map[string]any{
		"Header": "", "GenStatement": "", "Imports": "", "Package": "p", "APIVersion": "p",
		"TypePackageAlias": "v1.", "ResourceType": "acme_thing",
		"CRD":             map[string]string{"Kind": "Thing", "ParametersTypeName": "ThingParameters"},
		"Terraform":       map[string]any{"ResourceType": "acme_thing", "ResourceSchema": map[string]int{"SchemaVersion": 0}},
		"Sensitive":       map[string]any{},
		"LateInitializer": map[string][]string{"IgnoredFields": nil, "ConditionalIgnoredFields": nil},
	}
	for k, v := range vars {
		all[k] = v
	}
	var b bytes.Buffer
	if err := template.Must(template.New("").Parse(text)).Execute(&b, all); err != nil {
		tb.Fatal(err)
	}
	return b.Bytes()
}

// apply returns the formatted result of a hook, and its warnings as one text.
func apply(t *testing.T, hook hookFn, src []byte, off ...Hook) (out, warnings string) {
	t.Helper()
	on, err := NewSet(off...)
	if err != nil {
		t.Fatal(err)
	}
	edited, list, err := hook("thing.go", src, on)
	if err != nil {
		t.Fatal(err)
	}
	formatted, err := format.Source(edited)
	if err != nil {
		t.Fatalf("%v\n%s", err, edited)
	}
	return string(formatted), strings.Join(list, "\n")
}

func wantCount(t *testing.T, text string, n int, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if got := strings.Count(text, part); got != n {
			t.Errorf("%q occurs %d times, want %d, in:\n%s", part, got, n, text)
		}
	}
}

func TestEveryConnectorOfUpjetsTemplate(t *testing.T) {
	for constructor, vars := range map[string]map[string]any{
		"NewConnector":                              {"UseAsync": true},
		"NewTerraformPluginSDKConnector":            {"UseTerraformPluginSDKClient": true},
		"NewTerraformPluginSDKAsyncConnector":       {"UseTerraformPluginSDKClient": true, "UseAsync": true},
		"NewTerraformPluginFrameworkConnector":      {"UseTerraformPluginFrameworkClient": true},
		"NewTerraformPluginFrameworkAsyncConnector": {"UseTerraformPluginFrameworkClient": true, "UseAsync": true},
	} {
		out, warnings := apply(t, plainController, render(t, templates.ControllerTemplate, vars))
		wantCount(t, out, 1,
			"guard := exact.NewGuard(mgr, xpresource.ManagedKind(v1.Thing_GroupVersionKind))\n\tmgr = guard.Manager()", "Source(guard)")
		wantCount(t, out, 1, "DecimalNames: true, Guard: guard}."+constructor+"(",
			resolver, "WithInitializers("+initializer+", initializers)", exactPath, persistPath)
		again, more := apply(t, plainController, []byte(out))
		if warnings+more != "" || again != out {
			t.Errorf("%s: warnings %q, then %q and:\n%s", constructor, warnings, more, again)
		}
	}
}

func TestOnlyAKindOfSeveralVersionsGetsTheWebhook(t *testing.T) {
	const wired = "ctrl.NewWebhookManagedBy(exact.Converting(mgr), "
	converting := func(name string, src []byte, on Set) ([]byte, []string, error) {
		return Controller(name, src, on, Kind{Converts: true})
	}
	src := render(t, templates.ControllerTemplate, nil)
	out, _ := apply(t, converting, src)
	again, _ := apply(t, converting, []byte(out))
	wantCount(t, again, 1, wired)
	off, _ := apply(t, converting, src, ExactNumbers)
	single, _ := apply(t, plainController, src)
	wantCount(t, off+single, 0, wired)
	_, warnings := apply(t, converting, bytes.ReplaceAll(src, []byte("ctrl.NewWebhookManagedBy"), []byte("ours")))
	wantCount(t, warnings, 1, "exact.Converting(mgr)")
}

func TestOnlyAKindThatRefersToConfigMapsGetsTheirWatch(t *testing.T) {
	const wired = "mgr = guard.Manager()\n\tmgr = watch.WithConfigMaps(mgr)\n"
	referring := func(name string, src []byte, on Set) ([]byte, []string, error) {
		return Controller(name, src, on, Kind{ConfigMaps: true})
	}
	src := render(t, templates.ControllerTemplate, nil)
	out, _ := apply(t, referring, src)
	again, _ := apply(t, referring, []byte(out))
	wantCount(t, again, 1, wired, "WithConfigMaps")
	off, _ := apply(t, referring, src, WakeOnTarget)
	other, _ := apply(t, plainController, src)
	wantCount(t, off+other, 0, "WithConfigMaps")
	_, warnings := apply(t, referring, bytes.ReplaceAll(src, []byte("mgr ctrl.Manager"), []byte("mgr ourManager")))
	wantCount(t, warnings, 1, "watch.WithConfigMaps(mgr)")
}

func TestUpjetsTerraformedTemplate(t *testing.T) {
	out, warnings := apply(t, plainTerraformed, render(t, templates.TerraformedTemplate, nil))
	wantCount(t, out, 3, "return base, exactjson.Unmarshal(", "json.TFParser.Unmarshal(")
	wantCount(t, out, 1, exactJSONPath, "typedref/pkg")
	again, more := apply(t, plainTerraformed, []byte(out))
	if warnings+more != "" || again != out {
		t.Errorf("warnings %q, then %q and:\n%s", warnings, more, again)
	}
}

func TestAppendNeedsTheTemplatesMethods(t *testing.T) {
	_, _, err := Terraformed("thing.go", []byte("package p\nfunc (*T) GetParameters() {}\n"), Set{}, References{Appends: true})
	wantCount(t, fmt.Sprint(err), 1, "declare GetParameters with a named receiver")
}

func TestEachHookTurnsOff(t *testing.T) {
	controller, terraformed := render(t, templates.ControllerTemplate, nil), render(t, templates.TerraformedTemplate, nil)
	marks := map[Hook][]string{
		PersistReferences: {".NewResolver(mgr.GetClient())"},
		ReportReferences:  {resolver},
		WakeOnTarget:      {"WatchesRawSource(watch.Targets(mgr, xpresource.ManagedKind(v1.Thing_GroupVersionKind)))"},
		ExactNumbers:      {"Numbers: true", initializer, "exactjson.Unmarshal(o,"},
		Guard:             {"Guard: guard", "NewGuard("},
		NumericID:         {"NumericID: true"},
		DecimalNames:      {"DecimalNames: true"},
	}
	for _, off := range All() {
		c, _ := apply(t, plainController, controller, off)
		tf, _ := apply(t, plainTerraformed, terraformed, off)
		for hook, parts := range marks {
			gone := hook == off || (off == PersistReferences && (hook == ReportReferences || hook == WakeOnTarget))
			wantCount(t, c+tf, map[bool]int{true: 0, false: 1}[gone], parts...)
		}
	}

	none, _ := NewSet(All()...)
	for _, c := range []struct {
		hook hookFn
		src  []byte
	}{{plainController, controller}, {plainTerraformed, terraformed}} {
		if out, warnings, err := c.hook("thing.go", c.src, none); !bytes.Equal(out, c.src) || warnings != nil || err != nil {
			t.Errorf("with no hook on, got %v, %v and:\n%s", warnings, err, out)
		}
	}
}

func TestDeletionOrderIsOneValueInTwoPlaces(t *testing.T) {
	ordering := func(name string, src []byte, on Set) ([]byte, []string, error) {
		on.OrderDeletion = true
		return Controller(name, src, on, Kind{})
	}
	src := render(t, templates.ControllerTemplate, nil)
	out, warnings := apply(t, ordering, src)
	again, more := apply(t, ordering, []byte(out))
	wantCount(t, again+warnings+more, 1, "deletionOrder := watch.NewDeletionOrder(mgr, ",
		"initializers, deletionOrder)", "WatchesRawSource(deletionOrder)")
	_, warnings = apply(t, ordering, bytes.ReplaceAll(src, []byte("ctrl.NewControllerManagedBy"), []byte("ours")))
	wantCount(t, warnings, 1, "watch.NewDeletionOrder(mgr, kind)", "watch.Targets(mgr, kind)")
}

func TestATemplateThatWouldLoseAKindsValuesIsAnError(t *testing.T) {
	const fix = "exact.Hooks{Numbers: true}.NewConnector("
	src := render(t, templates.ControllerTemplate, nil)
	for says, kind := range map[string]Kind{"would never be sent": {Declares: true}, "would never be read": {NeedsConnector: true}} {
		own := bytes.ReplaceAll(src, []byte("tjcontroller.NewConnector("), []byte("ours("))
		_, _, err := Controller("thing.go", own, Set{}, kind)
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%+v: got %v", kind, err)
		}

		mended := bytes.ReplaceAll(own, []byte("ours("), []byte(fix))
		mended = bytes.Replace(mended, []byte("import (\n"), []byte("import (\n\""+exactPath+"\"\n"), 1)
		_, _, err = Controller("thing.go", mended, Set{}, kind)
		if err != nil {
			t.Errorf("%+v, with the fix: %v", kind, err)
		}
	}
}

func TestFollowingWithAnAuthorsResolverIsAWarning(t *testing.T) {
	src, err := os.ReadFile("testdata/ownresolver/ownresolver.go")
	if err != nil {
		t.Fatal(err)
	}
	_, warnings, _ := Controller("thing.go", src, Set{Follow: true}, Kind{})
	wantCount(t, strings.Join(warnings, "\n"), 1, "no reference is followed")
}

func TestUnknownHook(t *testing.T) {
	_, err := NewSet("exact")
	wantCount(t, fmt.Sprint(err), 1, `unknown hook "exact"`, "exact-numbers")
}

func TestBrokenTemplate(t *testing.T) {
	for _, hook := range []hookFn{plainController, plainTerraformed} {
		_, _, err := hook("thing.go", []byte("package p\nfunc {"), Set{})
		wantCount(t, fmt.Sprint(err), 1, "check the templates", "thing.go:2:6", "2  func {")
	}
}

// TestAuthorsTemplates hooks the files in testdata, and compiles the results.
func TestAuthorsTemplates(t *testing.T) {
	cases := map[string]struct {
		hook                   hookFn
		want, absent, warnings []string
	}{
		"inline": {hook: plainController, want: []string{
			"(trexact.Hooks{Numbers: true, NumericID: true, DecimalNames: true}).NewConnector(",
			"kind, xp.WithReferenceResolver(persist.NewResolver(m.GetClient())),",
			"xp.WithCriticalAnnotationUpdater(persist.NewAnnotationUpdater(m.GetClient())), xp.WithExternalConnector(c)",
			"append([]xp.Initializer{trexact.NewInitializer(m.GetClient())}, more...)...",
		}, warnings: []string{"watch.Targets(", "exact.NewGuard("}},
		"byhand": {hook: plainController, want: []string{
			"ManagedKind(gvk)\n\tguard := exact.NewGuard(mgr, kind)", "exact.Hooks{Guard: guard, Numbers: true}", "WatchesRawSource(guard)",
		}},
		"reassigned": {
			hook:     plainController,
			want:     []string{"append([]managed.ReconcilerOption{" + resolver + ",", "NewAnnotationUpdater(mgr.GetClient()))}, opts...)..."},
			warnings: []string{"first initializer", "exact.Hooks{", "watch.Targets("},
		},
		"ownresolver": {
			hook: plainController, want: []string{allHooks, initializer}, absent: []string{"persist"}, warnings: []string{"watch.Targets("},
		},
		"elsewhere": {
			hook:     plainController,
			absent:   []string{"typedref"},
			warnings: []string{resolver, "hook persist-references", initializer, "hook exact-numbers", allHooks},
		},
		"terraformed": {
			hook:     plainTerraformed,
			want:     []string{"exactjson.Unmarshal(data, &m)"},
			warnings: []string{"in GetObservation, GetInitParameters: decode there with exactjson.Unmarshal"},
		},
	}
	overlay, packages := map[string]string{}, []string{}
	for name, c := range cases {
		path, _ := filepath.Abs(filepath.Join("testdata", name, name+".go"))
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		out, warnings := apply(t, c.hook, src)
		wantCount(t, out, 1, c.want...)
		wantCount(t, out, 0, c.absent...)
		wantCount(t, warnings, 1, c.warnings...)
		if c.warnings == nil && warnings != "" {
			t.Errorf("%s: %s", name, warnings)
		}
		overlay[path], packages = write(t, []byte(out)), append(packages, "./testdata/"+name)
	}
	config, _ := json.Marshal(map[string]any{"Replace": overlay})
	args := append([]string{"build", "-overlay", write(t, config)}, packages...)
	if out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func write(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func BenchmarkOneResource(b *testing.B) {
	controller, terraformed := render(b, templates.ControllerTemplate, nil), render(b, templates.TerraformedTemplate, nil)
	for b.Loop() {
		if _, _, err := Controller("thing.go", controller, Set{}, Kind{Converts: true}); err != nil {
			b.Fatal(err)
		}
		if _, _, err := plainTerraformed("thing.go", terraformed, Set{}); err != nil {
			b.Fatal(err)
		}
	}
}
