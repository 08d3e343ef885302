package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/testkit/testmod"
)

func TestGenerateStopsAtABreakAndTakesEachWayOn(t *testing.T) {
	w := newWorkspace(t, sloConfig+"  t_pin:\n")
	w.run("generate FILES --out @", 0)
	next := strings.NewReplacer(`"t_pin"`, `"t_nail"`, `{"name":`, `{"title":`)
	testmod.Write(t, w.dir, "schema.json", next.Replace(sloSchema))

	before := testmod.Files(t, w.dir)
	w.run("generate FILES --out @", 1, "t_pin: the schema has no such resource", "t_pin: left the schema", "t_monitor.name: removed",
		"for t_monitor: version: v1alpha2", "renamed: {name: title}")
	if diff := cmp.Diff(before, testmod.Files(t, w.dir)); diff != "" {
		t.Errorf("the tree has changed:\n%s", diff)
	}

	const raised = "t_monitor: {version: v1alpha2, renamed: {name: title}}\n"
	testmod.Write(t, w.dir, "typedref.yaml", strings.Replace(sloConfig, "t_monitor:\n", raised, 1))
	w.run("generate FILES --out @ --check", 1, "TYPEDREF_ACCEPT=t_pin")
	t.Setenv("TYPEDREF_ACCEPT", "t_pin")
	w.run("generate FILES --out @", 0, "`Pin`: left the schema", "`Monitor` is now `v1alpha2`")
	t.Setenv("TYPEDREF_ACCEPT", "")
	w.run("generate FILES --out @ --check", 0)
}

func TestUpgradeNeedsAReleaseAndAProviderFromNew(t *testing.T) {
	w := newWorkspace(t, sloConfig)
	w.run("upgrade --dir @", 2, "make upgrade VERSION=1.2.3")
	w.run("upgrade --dir @ --to 1.2.3", 1, "run this in a provider from typedref new")

	testmod.Write(t, w.dir, "typedref.yaml", sloConfig+"plugin: {source: local/t}\n")
	testmod.Write(t, w.dir, "config/schema.json", sloSchema)
	w.run("upgrade --dir @ --to 1.2.3", 1, "run `make generate` first")
	testmod.Write(t, w.dir, "typedref.lock", "")
	before := testmod.Files(t, w.dir)
	w.run("upgrade --dir @ --to latest", 1, `the plugin's version is "latest"`)
	w.run("upgrade --dir @ --to v1.2.3", 1, "PLUGIN=PATH")
	w.run("upgrade --dir @ --to 1.2.3 --from @/none", 1, "cannot find the plugin")
	if diff := cmp.Diff(before, testmod.Files(t, w.dir)); diff != "" {
		t.Errorf("the tree has changed:\n%s", diff)
	}
}
