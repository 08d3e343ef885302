package adopt

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pkg/errors"
	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/typedref/typedref/internal/repo/gomod"
	"github.com/typedref/typedref/internal/repo/program"
)

const (
	upjetV0   = "github.com/upbound/upjet"
	upjetV1   = "github.com/crossplane/upjet"
	upjetV2   = upjetV1 + "/v2"
	runtimeV1 = "github.com/crossplane/crossplane-runtime"
	runtimeV2 = runtimeV1 + "/v2"
	coreAPIs  = "github.com/crossplane/crossplane/apis/v2"
	angryjet  = "github.com/crossplane/crossplane-tools"
)

// A module is a go.mod. It is edited by hand, before the go command sees it:
// that would first want every old version that it names.
type module struct{ *modfile.File }

func parseModule(text []byte) (module, error) {
	f, err := modfile.Parse("go.mod", bytes.TrimPrefix(text, []byte("\ufeff")), nil)
	if err == nil && f.Module == nil {
		err = errors.New("go.mod names no module")
	}
	return module{f}, err
}

func (m module) bytes() []byte {
	m.Cleanup()
	return modfile.Format(m.Syntax)
}

// version returns that of the first of some modules that is required, or "".
func (m module) version(paths ...string) string {
	for _, path := range paths {
		if i := slices.IndexFunc(m.Require, func(r *modfile.Require) bool { return r.Mod.Path == path }); i >= 0 {
			return m.Require[i].Mod.Version
		}
	}
	return ""
}

func (m module) isAdopted() bool {
	return m.version(gomod.Typedref) != "" && m.version(upjetV2) != ""
}

func (m module) checkSupported() error {
	switch {
	case m.version(upjetV2, upjetV1) != "" || m.renamedUpjet() != nil:
		return nil
	case m.version("github.com/crossplane/terrajet") != "":
		return errors.Errorf("go.mod requires terrajet: move to %s first", upjetV1)
	}
	return errors.Errorf("go.mod does not require upjet: run adopt in a provider that upjet generates")
}

// requireTypedref raises each requirement to typedref's, as the go command
// would. unused says which tools no go:generate line runs any more.
func (m module) requireTypedref(ctx context.Context, c Config, root string, unused func(pkg string) bool) error {
	typedref, ours, err := m.findTypedref(ctx, c, root)
	if err != nil {
		return err
	}
	// These methods fail only on a malformed version or path, and all have been parsed.
	for _, t := range slices.Clone(m.Tool) {
		if unused(t.Path) {
			_ = m.DropTool(t.Path)
		}
	}
	wanted, isAdopted := map[string]*modfile.Require{}, m.isAdopted()
	for _, r := range slices.Concat(ours.Require, []*modfile.Require{{Mod: typedref}}) {
		direct := slices.Contains([]string{gomod.Typedref, upjetV2, runtimeV2, coreAPIs}, r.Mod.Path)
		// What tidying has dropped since an earlier run stays out.
		if direct || !isAdopted || m.version(r.Mod.Path) != "" {
			wanted[r.Mod.Path] = &modfile.Require{Mod: r.Mod, Indirect: !direct}
		}
	}
	for _, r := range m.Require {
		own := &modfile.Require{Mod: r.Mod, Indirect: r.Indirect}
		if least := wanted[r.Mod.Path]; least != nil {
			own.Indirect = r.Indirect && least.Indirect
			if semver.Compare(r.Mod.Version, least.Mod.Version) < 0 {
				own.Mod = least.Mod
			}
		}
		wanted[r.Mod.Path] = own
	}
	delete(wanted, m.origin().Path)
	delete(wanted, upjetV1)
	delete(wanted, runtimeV1)
	if unused(angryjet + "/cmd/angryjet") {
		delete(wanted, angryjet)
	}
	m.SetRequireSeparateIndirect(slices.Collect(maps.Values(wanted)))
	if m.Go == nil || version.Compare("go"+m.Go.Version, "go"+ours.Go.Version) < 0 {
		_ = m.AddGoStmt(ours.Go.Version)
	}
	if m.Toolchain != nil && version.Compare(m.Toolchain.Name, "go"+m.Go.Version) <= 0 {
		m.DropToolchainStmt()
	}
	return nil
}

// findTypedref returns the version to require and its go.mod, and adds the
// replace for a checkout.
func (m module) findTypedref(ctx context.Context, c Config, root string) (typedref gomodule.Version, ours module, err error) {
	if c.Replace != "" {
		_ = m.AddReplace(gomod.Typedref, "", gomod.RelativeTo(root, c.Replace), "") // It never fails.
	}
	var file string
	typedref = gomodule.Version{Path: gomod.Typedref, Version: cmp.Or(m.version(gomod.Typedref), "v0.0.0")}
	if dir := m.checkoutOfTypedref(root); dir != "" {
		file = filepath.Join(dir, "go.mod")
	} else {
		typedref.Version = cmp.Or(c.Version, m.version(gomod.Typedref))
		file, err = download(ctx, typedref.Version)
		if err != nil {
			return typedref, ours, err
		}
	}
	text, err := os.ReadFile(file)
	if err != nil || modfile.ModulePath(text) != gomod.Typedref {
		return typedref, ours, errors.Errorf("%s is not a checkout of typedref: give --replace the folder that has its go.mod",
			filepath.Dir(file))
	}
	ours, err = parseModule(text)
	return typedref, ours, err
}

// checkoutOfTypedref returns the folder that go.mod replaces it with, or "".
func (m module) checkoutOfTypedref(root string) string {
	for _, r := range m.Replace {
		if r.Old.Path == gomod.Typedref && r.New.Version == "" {
			return anchored(root, r.New.Path)
		}
	}
	return ""
}

// download returns the path of a published version's go.mod.
func download(ctx context.Context, wanted string) (string, error) {
	const fix = "pass --replace with the folder of a checkout of typedref"
	if wanted == "" {
		return "", errors.New("this typedref was built from a checkout, and has no version that go.mod could require: " + fix)
	}
	out, err := program.Run(ctx, os.TempDir(), []string{"GOWORK=off"}, "go", "list", "-m", "-json", gomod.Typedref+"@"+wanted)
	var listed struct{ GoMod string }
	if err == nil {
		err = json.Unmarshal([]byte(out), &listed)
	}
	return listed.GoMod, errors.Wrapf(err, "cannot download typedref %s; %s", wanted, fix)
}

func anchored(root, dir string) string {
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(root, dir)
}

// mapFolders returns a go.mod with the folders of its replace lines changed.
func mapFolders(text []byte, f func(dir string) string) ([]byte, error) {
	m, err := parseModule(text)
	if err != nil {
		return nil, err
	}
	for _, r := range m.Replace {
		if r.New.Version == "" {
			r.Syntax.Token[len(r.Syntax.Token)-1] = modfile.AutoQuote(f(r.New.Path))
		}
	}
	return m.bytes(), nil
}
