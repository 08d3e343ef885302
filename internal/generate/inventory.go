package generate

import (
	"bytes"
	"cmp"
	"go/build"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate/apisrc"
	"github.com/typedref/typedref/internal/generate/emit"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
)

// An inventory is what the API packages will hold before anything is
// generated: the configured kinds, and the files on disk that stay.
type inventory struct {
	module string
	// kept has hand-written files and the frozen files of older versions.
	kept   tree.Files
	parsed map[string]*apisrc.Package
	// versions has the folders of those, in order, by their group's.
	versions map[string][]string
	// groups and kinds are keyed by folder, and by folder and kind.
	groups map[string]string
	kinds  map[kindAt]bool
}

type kindAt struct{ dir, kind string }

func takeInventory(disk *tree.Tree, scopes []layout.Scope) (*inventory, error) {
	inv := &inventory{
		module: scopes[0].Provider.ModulePath, kept: tree.Files{}, versions: map[string][]string{},
		parsed: map[string]*apisrc.Package{}, groups: map[string]string{}, kinds: map[kindAt]bool{},
	}
	// Maps a kind's files, without their version, to its current version.
	current := map[string]string{}
	for _, s := range scopes {
		for _, r := range s.Provider.Resources {
			if r == nil {
				continue // The Plan reports it.
			}
			dir := s.APIDir(r, r.Version)
			inv.groups[dir], inv.kinds[kindAt{dir, r.Kind}] = layout.Group(s.Provider, r), true
			for _, part := range []string{"types", "terraformed"} {
				current[path.Join(path.Dir(dir), layout.KindFile(r.Kind, part))] = r.Version
			}
		}
	}
	if err := inv.readKept(disk, current); err != nil {
		return nil, err
	}
	for dir, files := range inv.kept.ByDir() {
		pkg, err := apisrc.Parse(dir, files)
		if err != nil {
			return nil, err
		}
		inv.parsed[dir] = pkg
	}
	for _, dir := range slices.Sorted(maps.Keys(inv.parsed)) {
		inv.versions[path.Dir(dir)] = append(inv.versions[path.Dir(dir)], dir)
	}
	return inv, nil
}

// checkRuntime refuses types that generation would leave without their methods.
func (inv *inventory) checkRuntime() error {
	var files []string
	for _, dir := range slices.Sorted(maps.Keys(inv.parsed)) {
		files = append(files, inv.parsed[dir].Outdated()...)
	}
	if len(files) == 0 {
		return nil
	}
	return errors.Errorf("these files embed the types of a crossplane-runtime before v2.3, and would lose their generated methods; "+
		"run `typedref adopt`, which moves them:\n  %s",
		strings.Join(files, "\n  "))
}

func (inv *inventory) readKept(disk *tree.Tree, current map[string]string) error {
	groupInfo := tree.Files{}
	for _, name := range disk.Names() {
		dir, base := path.Dir(name), path.Base(name)
		version, ofKind := current[path.Join(path.Dir(dir), base)]
		if !strings.HasPrefix(name, layout.APIs+"/") || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") ||
			base == layout.DeepCopyFile || (ofKind && version == path.Base(dir)) {
			continue
		}
		src, err := disk.Read(name)
		if err != nil {
			return errors.Wrap(err, "cannot read the provider's Go source")
		}
		switch generated := tree.IsGenerated(name, src); {
		case len(src) == 0 || !isBuilt(base, src):
		case !generated || ofKind:
			inv.kept[name] = src
		case base == layout.GroupVersionFile && inv.groups[dir] == "":
			groupInfo[name] = src
		}
	}
	// A package with no current kind keeps its group for as long as it has files.
	dirs := inv.kept.ByDir()
	for name, src := range groupInfo {
		if dirs[path.Dir(name)] != nil {
			inv.kept[name] = src
		}
	}
	return nil
}

// isBuilt leaves out a file such as generate.go, which a build tag hides.
func isBuilt(base string, src []byte) bool {
	ctx := build.Default
	ctx.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(src)), nil }
	built, err := ctx.MatchFile("", base)
	return built || err != nil // The parser explains an error better.
}

// packagesWith returns the source of each package below apis/, kept and generated.
func (inv *inventory) packagesWith(generated tree.Files) map[string]tree.Files {
	all := maps.Clone(inv.kept)
	for file, src := range generated {
		if strings.HasPrefix(file, layout.APIs+"/") {
			all[file] = src
		}
	}
	return all.ByDir()
}

// frozenVersions returns those in which the disk has a resource's kind, beside its current one.
func (inv *inventory) frozenVersions(s layout.Scope, r *config.Resource) (versions []string) {
	own := s.APIDir(r, r.Version)
	for _, dir := range inv.versions[path.Dir(own)] {
		if dir != own && inv.kept[path.Join(dir, layout.KindFile(r.Kind, "types"))] != nil {
			versions = append(versions, path.Base(dir))
		}
	}
	return versions
}

func (inv *inventory) declared(dir string) []string {
	if pkg := inv.parsed[dir]; pkg != nil {
		return pkg.Declared()
	}
	return nil
}

// locate finds the group of a kind of the provider's own API packages.
func (inv *inventory) locate(importPath, kind string) emit.Location {
	dir, own := strings.CutPrefix(importPath, inv.module+"/")
	if !own || !strings.HasPrefix(dir, layout.APIs+"/") {
		return emit.Location{}
	}
	if inv.kinds[kindAt{dir, kind}] {
		return emit.Location{Group: inv.groups[dir], Version: path.Base(dir)}
	}
	pkg := inv.parsed[dir]
	if pkg == nil || !pkg.Declares(kind) {
		return emit.Location{Missing: true}
	}
	return emit.Location{Group: cmp.Or(inv.groups[dir], pkg.Group), Version: pkg.Version}
}

// hasGoType answers the Plan's question about a Reference.Type.
func (inv *inventory) hasGoType(s layout.Scope) func(*config.Resource, string) bool {
	return func(from *config.Resource, typePath string) bool {
		pkg, kind := layout.SplitType(typePath)
		return !inv.locate(cmp.Or(pkg, s.Import(s.APIDir(from, from.Version))), kind).Missing
	}
}
