package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	upjet "github.com/crossplane/upjet/v2/pkg/pipeline"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/imports"

	"github.com/typedref/typedref/internal/testkit/testmod"
	trconfig "github.com/typedref/typedref/pkg/config"
	"github.com/typedref/typedref/pkg/pipeline"
)

const (
	parityResources = `
t_target:
  attributes:
    name: {type: string, required: true}
    password: {type: string, optional: true, sensitive: true, description: "Two\n\nparagraphs."}
    anything: {type: dynamic, optional: true}
t_net_user:
  attributes:
    ids: {type: [set, number], required: true}
    size: {type: number, required: true}
  block_types:
    rule: {nesting_mode: list, max_items: 1, block: {attributes: {id: {type: string, optional: true}}}}
    empty: {nesting_mode: list, block: {}}
t_net_user_set:
  block_types:
    rule: {nesting_mode: list, block: {attributes: {on: {type: bool, optional: true}}}}
`
	parityMetadata = `
resources:
  t_net_user:
    description: A user.
    argumentDocs: {size: "- (Required) How large."}
    examples:
    - {name: example, manifest: '{"ids": ["${t_target.one.id}"], "size": 3}'}
`
)

// release returns one scope of a provider that uses much of upjet. In the
// second release a kind has a new version, and the old one is retired.
func release(t *testing.T, schema, rootGroup string, second bool) *config.Provider {
	t.Helper()
	p := config.NewProvider([]byte(schema), "t", "example.com/t", []byte(parityMetadata), config.WithRootGroup(rootGroup),
		config.WithFeaturesPackage("internal/features"),
		config.WithBasePackages(config.BasePackages{ControllerMap: map[string]string{"net/user": "extra"}}))
	user := p.Resources["t_net_user"]
	user.References = config.References{"ids": trconfig.To("t_target"), "rule.id": extracting(upjetExtractors + "ExtractResourceID()")}
	user.LateInitializer.IgnoredFields = []string{"size"}
	user.AddSingletonListConversion("rule", "rule")
	if second {
		p.MainTemplate = "package main\n\nconst group = \"{{ .Group }}\"\n"
		user.Version, user.PreviousVersions = "v1beta1", []string{"v1alpha1"}
		if err := user.SetServedVersions([]string{"v1beta1"}); err != nil {
			t.Fatal(err)
		}
		err := user.SetDeprecatedVersion("v1alpha1",
			config.VersionDeprecation{Warning: "Move on.", DeprecationRelease: "v1", PlannedRemovalRelease: "v2"})
		if err != nil {
			t.Fatal(err)
		}
	}
	return p
}

// We render upjet's templates ourselves, so this holds us to what it writes.
func TestWithEverythingOffTheFilesAreUpjets(t *testing.T) {
	// Upjet runs goimports, through bash. Its library does that work below.
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "goimports"), []byte("#!/bin/sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))

	schema, ours, theirs := schemaOf(t, parityResources), t.TempDir(), t.TempDir()
	for _, second := range []bool{false, true} {
		for _, dir := range []string{ours, theirs} {
			testmod.Write(t, dir, "hack/boilerplate.go.txt", "/*\nA licence.\n*/\n")
		}
		// Upjet leaves its stale files to the provider's Makefile.
		for _, stale := range []string{"internal", "examples-generated"} {
			if err := os.RemoveAll(filepath.Join(theirs, stale)); err != nil {
				t.Fatal(err)
			}
		}
		upjet.Run(release(t, schema, "t.io", second), release(t, schema, "t.m.io", second), theirs)
		pipeline.Run(release(t, schema, "t.io", second), release(t, schema, "t.m.io", second), ours, pipeline.KeepFloat64(),
			pipeline.WithoutHooks(pipeline.PersistReferences, pipeline.ExactNumbers, pipeline.Guard, pipeline.NumericID, pipeline.DecimalNames))

		got := testmod.Files(t, ours)
		for name, want := range testmod.Files(t, theirs) {
			if strings.HasSuffix(name, ".go") {
				formatted, err := imports.Process(filepath.Join(theirs, name), []byte(want), nil)
				if err != nil {
					t.Fatal(err)
				}
				want = string(formatted)
				testmod.Write(t, theirs, name, want)
			}
			// We mark the setup and main files, which upjet does not.
			if diff := cmp.Diff(want, strings.TrimPrefix(got[name], upjet.GenStatement+"\n\n")); diff != "" {
				t.Errorf("%s, second release %v (-upjet +ours):\n%s", name, second, diff)
			}
		}
	}
}
