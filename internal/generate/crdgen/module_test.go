package crdgen

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/typedref/typedref/internal/repo/gomod"
	"github.com/typedref/typedref/internal/testkit/corpus"
)

// requireOnlyTypedref makes the module that `go mod init` and an edit leave.
func (p *provider) requireOnlyTypedref(t *testing.T) {
	t.Helper()
	p.write(t, "go.mod", fmt.Appendf(nil, "module %s\n\ngo 1.26.8\n\nrequire %s v0.0.0\n\nreplace %[2]s => %q\n",
		providerModule, gomod.Typedref, corpus.Checkout()))
	must(t, os.Remove(filepath.Join(p.cfg.Root, "go.sum")))
}

func TestModuleLayouts(t *testing.T) {
	// The modules are in the module cache already, and were verified then.
	t.Setenv("GOSUMDB", "off")
	whole := newProvider(t)
	whole.cfg.CompleteModule = true
	want := whole.mustGenerate(t)
	if want["go.mod"] != nil || want["go.sum"] != nil {
		t.Fatal("a whole module was completed")
	}

	t.Run("only typedref is required", func(t *testing.T) {
		p := newProvider(t)
		p.requireOnlyTypedref(t)
		wantSame(t, want, p.mustGenerate(t))

		p.cfg.CompleteModule = true
		for _, files := range []map[string][]byte{p.mustGenerate(t), p.apis} {
			for name, content := range files {
				p.write(t, name, content)
			}
		}
		p.goCommand(t, "build", "./...")
	})

	t.Run("go.sum is partial", func(t *testing.T) {
		p := newProvider(t)
		p.requireOnlyTypedref(t)
		p.write(t, "go.sum", bytes.Join(bytes.SplitAfterN(read(t, corpus.Checkout(), "go.sum"), []byte("\n"), 9)[:8], nil))
		p.cfg.CompleteModule = true
		if sums := p.mustGenerate(t)["go.sum"]; !bytes.Contains(sums, []byte("\nk8s.io/apimachinery ")) {
			t.Errorf("go.sum was not completed:\n%s", sums)
		}
	})

	t.Run("vendored", func(t *testing.T) {
		p := newProvider(t)
		for name, src := range p.apis {
			if name != "apis/generate.go" {
				p.write(t, name, src)
			}
		}
		p.goCommand(t, "mod", "vendor")
		t.Setenv("GOMODCACHE", t.TempDir())
		t.Setenv("GOPROXY", "off")
		p.cfg.CompleteModule = true
		wantSame(t, want, p.mustGenerate(t))
	})

	t.Run("in a workspace", func(t *testing.T) {
		p := newProvider(t)
		p.write(t, "go.mod", []byte("module "+providerModule+"\n\ngo 1.26.8\n"))
		must(t, os.Remove(filepath.Join(p.cfg.Root, "go.sum")))
		p.write(t, "go.work", fmt.Appendf(nil, "go 1.26.8\n\nuse (\n\t.\n\t%q\n)\n", corpus.Checkout()))
		p.cfg.CompleteModule = true
		wantSame(t, want, p.mustGenerate(t))
	})
}

func TestUnusableModules(t *testing.T) {
	p := newProvider(t)
	p.cfg.CompleteModule = true

	p.write(t, "go.mod", []byte("module "+providerModule+"\n\ngo 1.26.8\n"))
	_, err := p.generate(t)
	wantError(t, err, "does not require typedref", "go get "+gomod.Typedref)

	t.Run("no go command", func(t *testing.T) {
		t.Setenv("PATH", t.TempDir())
		_, err = p.generate(t)
		wantError(t, err, "not on PATH")
	})

	must(t, os.Remove(filepath.Join(p.cfg.Root, "go.mod")))
	_, err = p.generate(t)
	wantError(t, err, "has no go.mod", "go mod init", "go get "+gomod.Typedref)
}
