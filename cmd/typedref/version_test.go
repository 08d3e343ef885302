package main

import (
	"runtime/debug"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/testmod"
)

func TestVersion(t *testing.T) {
	w := workspace{t, "."}
	required := strings.Fields(testmod.Go(t, ".", "list", "-m", "-f", "{{.Version}}",
		"github.com/crossplane/upjet/v2", "github.com/crossplane/crossplane-runtime/v2"))
	w.run("version", 0, "typedref ", "\nupjet "+required[0]+"\ncrossplane-runtime "+required[1]+"\n")
	w.run("--version", 0, "\nupjet "+required[0])
	w.run("version now", 2, `unexpected argument "now"`)
}

func TestVersionShowsAReplacement(t *testing.T) {
	got := versions(&debug.BuildInfo{
		Main: debug.Module{Path: "github.com/typedref/typedref", Version: "v1.2.3"},
		Deps: []*debug.Module{
			{Path: "github.com/crossplane/upjet/v2", Version: "v2.5.1", Replace: &debug.Module{Path: "example.com/fork", Version: "v2.0.1"}},
		},
	})
	if want := "typedref v1.2.3\nupjet v2.5.1 => example.com/fork v2.0.1\ncrossplane-runtime unknown\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
