package generate

import (
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

func TestAnEditOfGoModDuringARunIsNotLost(t *testing.T) {
	dir := t.TempDir()
	mod := "module example.com/t\n\ngo 1.26.8\n\nrequire github.com/typedref/typedref v0.0.0\n\nreplace github.com/typedref/typedref => " +
		corpus.Checkout() + "\n"
	testmod.Write(t, dir, "go.mod", mod)
	testmod.Write(t, dir, "go.sum", testmod.Read(t, corpus.Checkout(), "go.sum"))
	testmod.Write(t, dir, "schema.json", `{"format_version":"1.0",`+
		`"provider_schemas":{"t":{"resource_schemas":{"t_a":{"block":{"attributes":{"name":{"type":"string","optional":true}}}}}}}}`)
	testmod.Write(t, dir, "typedref.yaml", "prefix: t\nmodule: example.com/t\nresources:\n  t_a:\n")
	p, err := project.Load(dir+"/schema.json", dir+"/typedref.yaml")
	if err != nil {
		t.Fatal(err)
	}
	c := Config{Cluster: p.Cluster, Root: dir, CRDs: true, Standalone: true, AfterAll: []Step{func(map[string][]byte) error {
		testmod.Write(t, dir, "go.mod", "// Edited.\n"+mod)
		return nil
	}}}
	if _, err := Run(t.Context(), c); err == nil || !strings.Contains(err.Error(), "go.mod was changed while generation ran") {
		t.Errorf("got %v", err)
	}
	c.AfterAll = nil
	if _, err := Run(t.Context(), c); err != nil {
		t.Fatal(err)
	}
	if got := testmod.Read(t, dir, "go.mod"); !strings.HasPrefix(got, "// Edited.") || !strings.Contains(got, "upjet") {
		t.Errorf("go.mod is:\n%s", got)
	}
}
