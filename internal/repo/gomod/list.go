package gomod

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pkg/errors"
)

// Package is what `go list` says of a package on disk.
type Package struct {
	ImportPath, Name, Dir string
	GoFiles, CgoFiles     []string
	Imports               []string
	ImportMap             map[string]string
	Error                 *struct{ Err string }
}

const listedFields = "ImportPath,Name,Dir,GoFiles,CgoFiles,Imports,ImportMap,Error"

// List returns some packages and all that they import.
func (m *Module) List(ctx context.Context, imports []string) (pkgs map[string]*Package, err error) {
	var copies map[string][]byte
	switch {
	case len(imports) == 0:
		return map[string]*Package{}, nil
	case m.goWork != "" && vendored(m.goWork):
		return m.goList(ctx, m.goWork, imports, "-mod=vendor")
	case m.goWork != "":
		copies, err = movableWorkspace(m.goWork)
		if err != nil {
			return nil, err
		}
		err = inTempDir(copies, func(tmp string) error {
			pkgs, err = m.goList(ctx, filepath.Join(tmp, "go.work"), imports, "-mod=readonly")
			return err
		})
	case m.Completed != nil:
		err = inTempDir(m.Completed, func(tmp string) error {
			pkgs, err = m.goList(ctx, "off", imports, "-mod=readonly", "-modfile="+filepath.Join(tmp, "go.mod"))
			return err
		})
	case vendored(m.goMod) && !m.detached:
		return m.goList(ctx, "off", imports, "-mod=vendor")
	default:
		return m.goList(ctx, "off", imports, "-mod=readonly")
	}
	return pkgs, err
}

// goList lists an imaginary package of the module that has the imports. Only
// for such a package does go hold go.mod to what `go build` will need.
func (m *Module) goList(ctx context.Context, goWork string, imports []string, flags ...string) (map[string]*Package, error) {
	const probe = "./zz_typedref_imports"
	src := []byte("package probe\n")
	for _, importPath := range imports {
		src = fmt.Appendf(src, "import _ %q\n", importPath)
	}
	var out []byte
	err := inTempDir(map[string][]byte{"probe.go": src}, func(tmp string) error {
		overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{probe + "/probe.go": filepath.Join(tmp, "probe.go")}})
		if err == nil {
			err = os.WriteFile(filepath.Join(tmp, "overlay.json"), overlay, 0o600)
		}
		if err != nil {
			return errors.Wrap(err, "cannot write a temporary file")
		}
		args := []string{"list", "-e", "-deps", "-json=" + listedFields, "-overlay=" + filepath.Join(tmp, "overlay.json")}
		out, err = m.run(ctx, []string{"GOWORK=" + goWork}, slices.Concat(args, flags, []string{probe})...)
		return err
	})
	if err != nil {
		return nil, err
	}
	pkgs := map[string]*Package{}
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		p := &Package{}
		if err := dec.Decode(p); err != nil {
			return nil, errors.Wrap(err, "cannot read the output of go list")
		}
		pkgs[p.ImportPath] = p
	}
	return pkgs, nil
}

func (m *Module) run(ctx context.Context, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = m.root
	cmd.Env = append(cmd.Environ(), env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("the go command is not on PATH: install Go, which is needed to find the packages that CRDs are made from")
	case err != nil:
		return nil, errors.Wrapf(err, "go %s: %s", args[0], strings.TrimSpace(stderr.String()))
	}
	return out, nil
}

func firstError(pkgs map[string]*Package, err error) error {
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(pkgs)) {
		if e := pkgs[path].Error; e != nil {
			return errors.New(e.Err)
		}
	}
	return nil
}

func vendored(modOrWorkFile string) bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(modOrWorkFile), "vendor", "modules.txt"))
	return err == nil
}
