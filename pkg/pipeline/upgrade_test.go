package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/config/conversion"

	"github.com/typedref/typedref/internal/testkit/testmod"
	trconfig "github.com/typedref/typedref/pkg/config"
	"github.com/typedref/typedref/pkg/pipeline"
	"github.com/typedref/typedref/pkg/pipeline/snapshot"
)

const (
	kiln = `
t_kiln:
  attributes:
    heat: {type: string, optional: true}
    fuel: {type: string, optional: true}
    key: {type: string, optional: true}
    tags: {type: [list, string], optional: true}
    age: {type: number, computed: true}
    label: {type: string, optional: true}
  block_types:
    vent: {nesting_mode: list, block: {attributes: {width: {type: number, optional: true}}}}
t_far_rack: {attributes: {name: {type: string, optional: true}}}`
	kilnPairs = "apis/t/v1alpha2/zz_generated.typedref_conversions.go"
	kilnCRD   = "package/crds/t.t.upbound.io_kilns.yaml"
)

// A pottery is a provider in Go, as upjet's template has it.
type pottery struct {
	*testing.T
	root    string
	options []pipeline.Option
}

func newPottery(t *testing.T, options ...pipeline.Option) pottery {
	t.Helper()
	p := pottery{T: t, root: testmod.New(t, casesModule+"/pottery"), options: options}
	mustGenerate(t, p.with(nil), pipeline.WithCRDs())
	return p
}

// with writes the schema, after some replacements in it.
func (p pottery) with(configure func(*config.Resource), oldNew ...string) snapshot.Provider {
	p.Helper()
	schema := schemaOf(p.T, strings.NewReplacer(oldNew...).Replace(kiln))
	testmod.Write(p.T, p.root, "config/schema.json", schema)
	provider := config.NewProvider([]byte(schema), "t", casesModule+"/pottery", nil)
	if configure != nil {
		provider.AddResourceConfigurator("t_kiln", configure)
	}
	provider.ConfigureResources()
	return snapshot.Provider{Cluster: provider, RootDir: p.root, Options: p.options}
}

func (p pottery) says(provider snapshot.Provider, parts ...string) {
	p.Helper()
	wantIn(p.T, printed(p.T, provider, provider.Options...), parts...)
}

func breakingEdits() []string {
	return []string{
		"heat: {type: string", "heat: {type: number", "width:", "span:", "[list, string]", "[set, string]",
		"key: {", "key: {sensitive: true, ", "fuel: {type: string, optional", "fuel: {type: string, required", "    age:", "    years:",
	}
}

func TestABreakingSchemaStopsTheRun(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]pipeline.Option{
		"with CRDs": {pipeline.WithCRDs()}, "before controller-gen": nil, "CRDs deleted": nil,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPottery(t, options...)
			if name == "CRDs deleted" {
				must(t, os.RemoveAll(filepath.Join(p.root, "package")))
			}
			next := p.with(nil, append(breakingEdits(), "t_far_rack", "t_shelf")...)
			wantUntouched(t, next, "nothing was generated")
			wantIn(t, generate(next).Error(),
				"t_kiln.heat: was string, is number, so stored objects cannot be read (Kiln, spec.forProvider.heat)",
				"t_kiln.vent.width: removed, so stored values are lost", "t_kiln.tags: was list(string), is set(string)",
				"t_kiln.key: turned sensitive", "t_kiln.fuel: is now required, so manifests are refused", "t_kiln.age: removed, so clients",
				"t_far_rack: left the schema",
				`for t_kiln: r.Version = "v1alpha2"`, `trconfig.Renamed(r, "vent.width", "vent.span")`, "TYPEDREF_ACCEPT=t_far_rack,t_kiln")
		})
	}
}

func TestABlockThatTurnsBetweenObjectAndListIsABreak(t *testing.T) {
	t.Parallel()
	asList := func(p pottery) snapshot.Provider { return p.with(nil) }
	asObject := func(p pottery) snapshot.Provider {
		embed := func(r *config.Resource) { r.AddSingletonListConversion("vent", "vent") }
		return p.with(embed, "nesting_mode: list,", "nesting_mode: list, max_items: 1,")
	}
	for change, c := range map[string]struct {
		before, after func(pottery) snapshot.Provider
	}{
		"an object into a list": {asObject, asList},
		"a list into an object": {asList, asObject},
	} {
		t.Run(change, func(t *testing.T) {
			t.Parallel()
			p := pottery{T: t, root: testmod.New(t, casesModule+"/pottery")}
			mustGenerate(t, c.before(p), pipeline.WithCRDs())
			says := "turned from " + change + ", so stored objects cannot be read"
			wantUntouched(t, c.after(p), says)

			must(t, os.RemoveAll(filepath.Join(p.root, "package")))
			wantUntouched(t, c.after(p), says)
		})
	}
}

func TestARaisedVersionIsConverted(t *testing.T) {
	t.Parallel()
	p := newPottery(t, pipeline.WithCRDs())
	raised := func(from, to string, more ...conversion.Conversion) snapshot.Provider {
		return p.with(func(r *config.Resource) {
			r.Version, r.Conversions = "v1alpha2", append(r.Conversions, more...)
			trconfig.Renamed(r, from, to)
			trconfig.Field(r, "label", trconfig.Named("title"))
		}, breakingEdits()...)
	}
	wantUntouched(t, raised("vent.width", "heat"), "vent.width cannot have been renamed to heat")
	wantUntouched(t, raised("vent.width", "vent.span", conversion.NewFieldRenameConversion("a", "b", "c", "d")),
		"set the resource's Conversions to nil")
	wantUntouched(t, p.with(func(r *config.Resource) { trconfig.Renamed(r, "a", "b") }), "raise the resource's version")

	next := raised("vent.width", "vent.span")
	p.says(next, "`Kiln` is now `v1alpha2`", "  - `spec.forProvider.heat`: was string, is number", "must call SetupWebhookWithManager")
	wantIn(t, testmod.Read(t, p.root, kilnPairs),
		`{"spec.forProvider.heat", "string", "spec.forProvider.heat", "number"}`,
		`{"spec.initProvider.vent.width", "number", "spec.initProvider.vent.span", "number"}`,
		`{"spec.forProvider.tags", "list(string)", "spec.forProvider.tags", "set(string)"}`,
		`{"spec.forProvider.key", "string", "spec.forProvider.keySecretRef", "SecretKeySelector"}`,
		`{"spec.forProvider.label", "string", "spec.forProvider.title", "string"}`,
		`{"status.atProvider.key", "string", "", "sensitive"}`, `{"status.atProvider.age", "number", "", ""}`,
		`{"", "", "status.atProvider.years", "number"}`)
	wantIn(t, testmod.Read(t, p.root, kilnCRD), "strategy: Webhook", "name: v1alpha1", "name: v1alpha2")
	if stale, err := pipeline.Check(next.Cluster, nil, p.root, p.options...); len(stale) > 0 || err != nil {
		t.Errorf("the next run finds %v, %v", stale, err)
	}
}

func TestAdditionsAndTheAuthorsChangesGoAhead(t *testing.T) {
	t.Parallel()
	p := newPottery(t, pipeline.WithCRDs())
	p.says(p.with(func(r *config.Resource) {
		r.TerraformResource.Schema["key"].Sensitive = true
		trconfig.Field(r, "vent", trconfig.Omit())
		trconfig.Field(r, "heat", trconfig.Named("warmth"))
	}, "width: {type: number", "width: {type: string", "    age:", "    lid: {type: bool, optional: true}\n    age:",
		"t_far_rack:", "t_bin: {attributes: {a: {type: bool}}}\nt_far_rack:"),
		"### New resources\n\n- `Bin`, for `t_bin`", "- `Kiln` `spec.forProvider.lid`: added",
		"### Changed by the provider's configuration", "`spec.forProvider.key`: removed, so stored values are lost",
		"`spec.forProvider.heat`: removed")
}

func TestAnOverrideCanHoldAFieldsShape(t *testing.T) {
	t.Parallel()
	p := newPottery(t, pipeline.WithCRDs())
	plain := func(r *config.Resource) { trconfig.Field(r, "key", trconfig.Sensitive(false)) }
	mustGenerate(t, p.with(plain, "key: {", "key: {sensitive: true, "))
	wantIn(t, testmod.Read(t, p.root, kilnCRD), "key:\n")
}

func TestABreakIsAcceptedOnce(t *testing.T) {
	p := newPottery(t, pipeline.WithCRDs())
	t.Setenv("TYPEDREF_ACCEPT", "t_far_rack")
	wantUntouched(t, p.with(nil, breakingEdits()...), "TYPEDREF_ACCEPT=t_far_rack,t_kiln")
	t.Setenv("TYPEDREF_ACCEPT", "t_far_rack,t_kiln")
	p.says(p.with(nil, breakingEdits()...), "### Breaking changes\n\n- `Kiln` `spec.forProvider.heat`: was string, is number")

	t.Setenv("TYPEDREF_ACCEPT", "")
	mustGenerate(t, p.with(nil, breakingEdits()...))
	wantUntouched(t, p.with(nil), "t_kiln.heat: was number, is string")
}

func TestWithoutALockTheCRDsTell(t *testing.T) {
	t.Parallel()
	p := newPottery(t, pipeline.WithCRDs())
	lock := testmod.Read(t, p.root, "typedref.lock")
	testmod.Write(t, p.root, "typedref.lock", lock+"<<<<<<< HEAD\n")
	wantUntouched(t, p.with(nil), "is damaged, perhaps by a merge")
	testmod.Write(t, p.root, "typedref.lock", "\ufeff"+strings.ReplaceAll(lock, "\n", "\r\n"))
	wantUntouched(t, p.with(nil, breakingEdits()...), "t_kiln.heat: was string")

	must(t, os.Remove(filepath.Join(p.root, "typedref.lock")))
	wantUntouched(t, p.with(nil, breakingEdits()...),
		"t_kiln: was string, is number, so stored objects cannot be read (Kiln, spec.forProvider.heat)")
	mustGenerate(t, p.with(nil))
	if got := testmod.Read(t, p.root, "typedref.lock"); got != lock {
		t.Errorf("the lock became:\n%s", got)
	}
}

func TestGoGenerateOutlivesTheLastKindOfAGroup(t *testing.T) {
	t.Parallel()
	p := newPottery(t)
	testmod.Write(t, p.root, "apis/generate.go", "package apis\n\n//go:"+"generate go run -ldflags=-s ../cmd/generator\n")
	testmod.Write(t, p.root, "cmd/generator/main.go", `package main

import (
	"os"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/typedref/typedref/pkg/pipeline"
)

func main() {
	schema, _ := os.ReadFile("../config/schema.json")
	p := config.NewProvider(schema, "t", "`+casesModule+`/pottery", nil, config.WithIncludeList([]string{"t_kiln"}))
	pipeline.Run(p, nil, "..", pipeline.WithCRDs())
}
`)
	wantIn(t, testmod.Go(t, p.root, "generate", "./..."), "`Rack`: is no longer generated")
	for name := range testmod.Files(t, p.root) {
		if strings.Contains(name, "far") && !strings.HasSuffix(name, "/") {
			t.Errorf("%s is left", name)
		}
	}
}

func TestTheOlderPolicyIsNotDroppedByAccident(t *testing.T) {
	t.Parallel()
	const fix = "pass pipeline.KeepManagementPolicy()"
	p, raise := newPottery(t, pipeline.WithCRDs()), func(r *config.Resource) { r.Version = "v1alpha2" }
	mustGenerate(t, p.with(nil), pipeline.KeepManagementPolicy())
	wantUntouched(t, p.with(nil), fix)
	wantUntouched(t, p.with(raise), "v1alpha1 has spec.managementPolicy")

	mustGenerate(t, p.with(raise), pipeline.KeepManagementPolicy())
	if pairs := testmod.Read(t, p.root, kilnPairs); strings.Contains(pairs, "managementPolicy") {
		t.Errorf("the field is not simply copied:\n%s", pairs)
	}
}
