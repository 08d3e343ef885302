// Package gomod asks the go command about a provider's module. That command
// likes to update go.mod, go.sum and go.work.sum, so it is only ever allowed to
// write to copies.
package gomod

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pkg/errors"
	"golang.org/x/mod/modfile"
)

// Typedref is the module that generated code imports.
const Typedref = "github.com/typedref/typedref"

// Module is the provider's Go module.
type Module struct {
	// Packages are the imports that Open was given, and all that they import.
	Packages map[string]*Package
	// Completed holds go.mod and go.sum when those on disk lack something.
	Completed map[string][]byte

	root  string
	goMod string
	// goWork is empty outside a workspace.
	goWork string
	// detached is set when packages are found through a copy of go.mod.
	detached bool
}

// Open finds the module that holds dir, and looks up some imports in it. With
// atRoot, dir itself must have the go.mod.
func Open(ctx context.Context, dir string, atRoot bool, imports []string) (*Module, error) {
	m, err := find(ctx, dir, atRoot)
	if err != nil {
		return nil, err
	}
	m.Packages, err = m.List(ctx, imports)
	err = firstError(m.Packages, err)
	if err == nil {
		return m, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err := m.requiresTypedref(); err != nil {
		return nil, err
	}
	if m.goWork == "" {
		err = m.complete(ctx, imports)
	}
	if err != nil {
		return nil, errors.Errorf("cannot find the packages that generated code imports: %v\nIn %s, run:\n  go get %s\n  go mod download",
			err, m.root, Typedref)
	}
	return m, nil
}

func find(ctx context.Context, dir string, atRoot bool) (*Module, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, errors.Wrap(err, "cannot find the provider's folder")
	}
	noModule := errors.Errorf("%s has no go.mod. In that folder, run:\n  go mod init <module path>\n  go get %s", root, Typedref)
	if _, err := os.Stat(root); err != nil {
		return nil, noModule
	}
	if _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil && atRoot {
		return nil, noModule
	}
	m := &Module{root: root}
	out, err := m.run(ctx, nil, "env", "-json", "GOMOD", "GOWORK")
	if err != nil {
		return nil, err
	}
	var env struct{ GOMOD, GOWORK string }
	if err := json.Unmarshal(out, &env); err != nil {
		return nil, errors.Wrap(err, "cannot read the output of go env")
	}
	if env.GOMOD == "" || env.GOMOD == os.DevNull {
		return nil, noModule
	}
	m.goMod = env.GOMOD
	if env.GOWORK != "" && env.GOWORK != "off" {
		used, err := workspaceUses(env.GOWORK, filepath.Dir(m.goMod))
		if err != nil {
			return nil, err
		}
		if used {
			m.goWork = env.GOWORK
		}
	}
	return m, nil
}

// requiresTypedref keeps the go command from choosing a version by itself.
func (m *Module) requiresTypedref() error {
	data, err := os.ReadFile(m.goMod)
	if err != nil {
		return errors.Wrap(err, "cannot read go.mod")
	}
	f, err := modfile.ParseLax(m.goMod, data, nil)
	if err != nil {
		return errors.Wrap(err, "cannot read go.mod")
	}
	if modfile.ModulePath(data) == Typedref ||
		slices.ContainsFunc(f.Require, func(r *modfile.Require) bool { return r.Mod.Path == Typedref }) {
		return nil
	}
	return errors.Errorf("%s does not require typedref, which generated code imports. In %s, run:\n  go get %s", m.goMod, m.root, Typedref)
}

// complete lists the imports again, and lets go add to a copy of go.mod.
func (m *Module) complete(ctx context.Context, imports []string) error {
	dir := filepath.Dir(m.goMod)
	before, err := readModFiles(dir)
	if err != nil {
		return err
	}
	return inTempDir(before, func(tmp string) error {
		m.Packages, err = m.goList(ctx, "off", imports, "-mod=mod", "-modfile="+filepath.Join(tmp, "go.mod"))
		err = firstError(m.Packages, err)
		if err != nil {
			return err
		}
		after, err := readModFiles(tmp)
		if !maps.EqualFunc(before, after, bytes.Equal) {
			m.Completed = after
		}
		m.detached = true
		return err
	})
}

// readModFiles reads a missing go.sum as an empty one.
func readModFiles(dir string) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil && !os.IsNotExist(err) {
			return nil, errors.Wrapf(err, "cannot read %s", name)
		}
		files[name] = data
	}
	return files, nil
}

func inTempDir(files map[string][]byte, do func(dir string) error) error {
	dir, err := os.MkdirTemp("", "typedref-")
	if err != nil {
		return errors.Wrap(err, "cannot make a temporary folder")
	}
	defer os.RemoveAll(dir) //nolint:errcheck // A leftover does no harm.
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return errors.Wrapf(err, "cannot copy %s", name)
		}
	}
	return do(dir)
}

// CheckPath makes sure that dir holds the module that a config names.
func CheckPath(dir, want string) error {
	file := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.Errorf("%s is not a Go module: make the folder, and in it run `go mod init %s && go get %s`", dir, want, Typedref)
	} else if err != nil {
		return err
	}
	if got := modfile.ModulePath(text); got != want {
		return errors.Errorf("%s names the module %q, and the config %q: make them the same", file, got, want)
	}
	return nil
}

// RelativeTo spells a folder of the command line as go.mod must: a relative one
// stays so, and starts with a dot.
func RelativeTo(root, dir string) string {
	abs, _ := filepath.Abs(dir) // The working folder has been found.
	rel, err := filepath.Rel(root, abs)
	switch {
	case filepath.IsAbs(dir) || err != nil:
		return abs
	case filepath.IsLocal(rel):
		return "./" + filepath.ToSlash(rel)
	}
	return filepath.ToSlash(rel)
}
