package controllergen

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
	"golang.org/x/mod/modfile"
)

const typedrefModule = "github.com/typedref/typedref"

// listed is what `go list` says of a package on disk.
type listed struct {
	ImportPath, Name, Dir string
	GoFiles, CgoFiles     []string
	Imports               []string
	ImportMap             map[string]string
	Error                 *struct{ Err string }
}

const listedFields = "ImportPath,Name,Dir,GoFiles,CgoFiles,Imports,ImportMap,Error"

// module is the provider's Go module. The go command likes to update go.mod,
// go.sum and go.work.sum, so it is only ever allowed to write to copies.
type module struct {
	root  string
	goMod string
	// goWork is empty outside a workspace.
	goWork string
	// completed holds go.mod and go.sum when those on disk lack something.
	completed map[string][]byte
	// detached is set when packages are found through a copy of go.mod.
	detached bool
	// packages are Config.Imports and all that they import.
	packages map[string]*listed
}

func openModule(ctx context.Context, cfg Config) (*module, error) {
	m, err := findModule(ctx, cfg)
	if err != nil {
		return nil, err
	}
	m.packages, err = m.list(ctx, cfg.Imports)
	if err = firstError(m.packages, err); err == nil {
		return m, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err := m.requiresTypedref(); err != nil {
		return nil, err
	}
	if m.goWork == "" {
		err = m.complete(ctx, cfg.Imports)
	}
	if err != nil {
		return nil, errors.Errorf("cannot find the packages that generated code imports: %v\nIn %s, run:\n  go get %s\n  go mod download", err, m.root, typedrefModule)
	}
	return m, nil
}

func findModule(ctx context.Context, cfg Config) (*module, error) {
	root, err := filepath.Abs(cfg.Root)
	if err != nil {
		return nil, errors.Wrap(err, "cannot find the provider's folder")
	}
	noModule := errors.Errorf("%s has no go.mod. In that folder, run:\n  go mod init <module path>\n  go get %s", root, typedrefModule)
	if _, err := os.Stat(root); err != nil {
		return nil, noModule
	}
	if _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil && cfg.CompleteModule {
		return nil, noModule
	}
	m := &module{root: root}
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
func (m *module) requiresTypedref() error {
	data, err := os.ReadFile(m.goMod)
	if err != nil {
		return errors.Wrap(err, "cannot read go.mod")
	}
	f, err := modfile.ParseLax(m.goMod, data, nil)
	if err != nil {
		return errors.Wrap(err, "cannot read go.mod")
	}
	if modfile.ModulePath(data) == typedrefModule || slices.ContainsFunc(f.Require, func(r *modfile.Require) bool { return r.Mod.Path == typedrefModule }) {
		return nil
	}
	return errors.Errorf("%s does not require typedref, which generated code imports. In %s, run:\n  go get %s", m.goMod, m.root, typedrefModule)
}

// complete lists the imports again, and lets go add to a copy of go.mod.
func (m *module) complete(ctx context.Context, imports []string) error {
	dir := filepath.Dir(m.goMod)
	before, err := readModFiles(dir)
	if err != nil {
		return err
	}
	return inTempDir(before, func(tmp string) error {
		m.packages, err = m.goList(ctx, "off", imports, "-mod=mod", "-modfile="+filepath.Join(tmp, "go.mod"))
		if err = firstError(m.packages, err); err != nil {
			return err
		}
		after, err := readModFiles(tmp)
		if !maps.EqualFunc(before, after, bytes.Equal) {
			m.completed = after
		}
		m.detached = true
		return err
	})
}

// list returns some packages and all that they import.
func (m *module) list(ctx context.Context, imports []string) (pkgs map[string]*listed, err error) {
	var copies map[string][]byte
	switch {
	case len(imports) == 0:
		return map[string]*listed{}, nil
	case m.goWork != "" && vendored(m.goWork):
		return m.goList(ctx, m.goWork, imports, "-mod=vendor")
	case m.goWork != "":
		if copies, err = movableWorkspace(m.goWork); err != nil {
			return nil, err
		}
		err = inTempDir(copies, func(tmp string) error {
			pkgs, err = m.goList(ctx, filepath.Join(tmp, "go.work"), imports, "-mod=readonly")
			return err
		})
	case m.completed != nil:
		err = inTempDir(m.completed, func(tmp string) error {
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
func (m *module) goList(ctx context.Context, goWork string, imports []string, flags ...string) (map[string]*listed, error) {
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
	pkgs := map[string]*listed{}
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		p := &listed{}
		if err := dec.Decode(p); err != nil {
			return nil, errors.Wrap(err, "cannot read the output of go list")
		}
		pkgs[p.ImportPath] = p
	}
	return pkgs, nil
}

func (m *module) run(ctx context.Context, env []string, args ...string) ([]byte, error) {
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

func firstError(pkgs map[string]*listed, err error) error {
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
