package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/testkit/corpus"
)

const (
	typedrefModule = "github.com/typedref/typedref"
	headerFile     = "hack/boilerplate.go.txt"
	noAngryjet     = "The baseline is incomplete: angryjet is not on PATH, so the stock chain made no methodsets and no resolvers."
)

// A workshop is a scratch folder with the tools of both sides.
type workshop struct {
	dir string
	// angryjet is empty when it is not on PATH.
	angryjet string
	// build makes the other tools, once.
	build func() error
}

func newWorkshop() (*workshop, error) {
	dir, err := os.MkdirTemp("", "typedref-bench-")
	if err != nil {
		return nil, err
	}
	w := &workshop{dir: dir}
	w.angryjet, _ = exec.LookPath("angryjet")
	w.build = sync.OnceValue(w.buildTools)
	return w, nil
}

func (w *workshop) close() {
	if err := os.RemoveAll(w.dir); err != nil {
		log.Print(err)
	}
}

// buildTools uses a copy of go.mod: the stock commands need a few modules that
// typedref does not.
func (w *workshop) buildTools() error {
	log.Print("building the tools")
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(corpus.Checkout(), name))
		if err == nil {
			err = write(w.dir, "tools/"+name, data)
		}
		if err != nil {
			return err
		}
	}
	return execute(w.command(corpus.Checkout(), "go", "build", "-ldflags=-s -w",
		"-mod=mod", "-modfile="+filepath.Join(w.dir, "tools", "go.mod"), "-o", w.tool("")+"/",
		"./cmd/typedref", "./tools/bench/stockgen", "golang.org/x/tools/cmd/goimports",
		"sigs.k8s.io/controller-tools/cmd/controller-gen", "github.com/crossplane/upjet/v2/cmd/resolver"))
}

func (w *workshop) tool(name string) string {
	return filepath.Join(w.dir, "bin", name)
}

func (w *workshop) command(dir, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	// Upjet looks for goimports on PATH.
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "PATH="+w.tool("")+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}

// A module is where one side generates, with a cache of its own.
type module struct {
	*workshop
	root string
}

// newModule makes a module that has no generated file, and requires all that
// either side's output imports. It replaces the last one of that name.
func (w *workshop) newModule(name string, in input) (module, error) {
	m := module{w, filepath.Join(w.dir, name, "provider")}
	if err := w.build(); err != nil {
		return m, err
	}
	if err := os.RemoveAll(filepath.Dir(m.root)); err != nil {
		return m, err
	}
	goMod, err := os.ReadFile(filepath.Join(corpus.Checkout(), "go.mod"))
	if err != nil {
		return m, err
	}
	goSum, err := os.ReadFile(filepath.Join(corpus.Checkout(), "go.sum"))
	if err != nil {
		return m, err
	}
	goMod = bytes.Replace(goMod, []byte(typedrefModule), []byte(in.config.Module), 1)
	goMod = fmt.Appendf(goMod, "\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", typedrefModule, corpus.Checkout())
	files := map[string][]byte{"go.mod": goMod, "go.sum": goSum, headerFile: []byte("// SPDX-License-Identifier: Apache-2.0\n")}
	for name, content := range files {
		if err := write(m.root, name, content); err != nil {
			return m, err
		}
	}
	return m, m.configure(in.config)
}

func (m module) configure(c config) error {
	text, err := c.marshal()
	if err != nil {
		return err
	}
	return write(m.root, "typedref.yaml", text)
}

func (m module) typedref(verb string, in input, flags ...string) *exec.Cmd {
	cmd := m.command(m.root, m.tool("typedref"), slices.Concat([]string{verb, "--schema", in.schema, "--config", "typedref.yaml"}, flags)...)
	cmd.Env = append(cmd.Env, cache.Env+"="+filepath.Join(m.root, "..", "cache"))
	return cmd
}

func (m module) generate(in input, flags ...string) *exec.Cmd {
	return m.typedref("generate", in, append(flags, "--out", m.root)...)
}

// stockChain is what the go:generate lines of upjet's provider template run.
func (m module) stockChain(in input) []*exec.Cmd {
	return slices.Concat([]*exec.Cmd{m.upjet(in), m.controllerGen()}, m.methodsets())
}

func (m module) upjet(in input) *exec.Cmd {
	return m.command(m.root, m.tool("stockgen"), in.schema, "typedref.yaml", m.root)
}

func (m module) controllerGen() *exec.Cmd {
	return m.command(m.root, m.tool("controller-gen"), "object:headerFile="+headerFile, "paths=./apis/...",
		"crd:allowDangerousTypes=true,crdVersions=v1", "output:artifacts:config=package/crds")
}

// methodsets is angryjet, if there is one.
func (m module) methodsets() []*exec.Cmd {
	if m.angryjet == "" {
		return nil
	}
	return []*exec.Cmd{m.command(m.root, m.angryjet, "generate-methodsets", "--header-file="+headerFile, "./apis/...")}
}

// each visits the files whose slash paths below the root are wanted.
func (m module) each(wanted func(name string) bool, visit func(name string, content []byte)) error {
	root := os.DirFS(m.root)
	return fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || !wanted(name) {
			return err
		}
		content, err := fs.ReadFile(root, name)
		visit(name, content)
		return err
	})
}

func write(dir, name string, content []byte) error {
	name = filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return errors.WithStack(err)
	}
	return errors.WithStack(os.WriteFile(name, content, 0o600))
}
