package upjetgen

import (
	"maps"
	"path"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/layout"
)

// Shared generates what belongs to no one group: the scheme's registration,
// the controllers' setup, the examples and, if asked, the main programs.
func (g *Generator) Shared(mains bool) Output {
	out := Output{}
	out.attempt("", func() error { return g.register(&out) })
	out.attempt("", func() error { return g.setup(&out, mains) })
	g.examples(&out)
	if g.Direct != nil {
		out.attempt("", func() error { return g.pluginSchema(&out) })
	}
	if g.Whole != nil {
		out.attempt("", func() error { return g.providerConfig(&out) })
	}
	return out
}

// wanted leaves out those of upjet's default base packages that the provider
// does not have, so that it compiles with no hand-written file. They are spelt
// out, since providers add to the map of config.DefaultBasePackages.
func (g *Generator) wanted(dir, base string, defaults ...string) bool {
	return !slices.Contains(defaults, base) || g.HasHandWritten(dir)
}

func (g *Generator) register(out *Output) error {
	var dirs []string
	for _, base := range g.Scope.Provider.BasePackages.APIVersion {
		if dir := g.Scope.Dir(layout.APIs, base); g.wanted(dir, base, "v1alpha1", "v1beta1") {
			dirs = append(dirs, dir)
		}
	}
	if g.Whole != nil {
		dirs = append(dirs, g.Scope.Dir(layout.APIs, ConfigVersion))
	}
	for _, r := range g.Scope.Provider.Resources {
		for _, version := range g.versionsOf(r) {
			dirs = append(dirs, g.Scope.APIDir(r, version))
		}
	}
	dir := g.Scope.Dir(layout.APIs)
	imports := gofile.NewImports(g.Scope.Import(dir), "runtime")
	return g.emit(out, path.Join(dir, "zz_register.go"), g.templates.register, path.Base(dir), imports,
		vars{"Package": path.Base(dir), "Aliases": g.qualifiers(imports, dirs)})
}

// controllerSets maps each provider of a family to its controllers' folders.
func (g *Generator) controllerSets() map[string][]string {
	base := g.Scope.Provider.BasePackages
	sets := map[string][]string{config.PackageNameMonolith: nil}
	add := func(set, dir string) {
		sets[set] = append(sets[set], dir)
		sets[config.PackageNameMonolith] = append(sets[config.PackageNameMonolith], dir)
	}
	addBase := func(set, pkg string) {
		if dir := g.Scope.Dir(layout.Controllers, pkg); g.wanted(dir, pkg, "providerconfig") {
			add(set, dir)
		}
	}
	for pkg, set := range base.ControllerMap {
		addBase(set, pkg)
	}
	for _, pkg := range base.Controller { //nolint:staticcheck // Upjet still honours it.
		addBase(config.PackageNameConfig, pkg)
	}
	for group, names := range g.groups {
		for _, name := range names {
			add(group, g.controllerDir(g.resource(name)))
		}
	}
	return sets
}

func (g *Generator) setup(out *Output, mains bool) error {
	sets := g.controllerSets()
	if g.Scope.Provider.MainTemplate == "" {
		return g.setupFile(out, "", sets[config.PackageNameMonolith])
	}
	for _, set := range slices.Sorted(maps.Keys(sets)) {
		if err := g.setupFile(out, "_"+set, sets[set]); err != nil {
			return err
		}
		if !mains {
			continue
		}
		if err := g.emit(out, path.Join(layout.Mains, set, "zz_main.go"), g.templates.main, "main", nil, vars{"Group": set}); err != nil {
			return err
		}
	}
	return nil
}

func (g *Generator) setupFile(out *Output, suffix string, dirs []string) error {
	// A kind's package must not hide what the template itself uses.
	imports := gofile.NewImports("", "controller", "ctrl", "error", "nil", "mgr", "o", "pluginSchema")
	src, err := g.render(g.templates.setup, path.Base(g.Scope.Dir(layout.APIs)), imports,
		vars{"Group": suffix, "Aliases": g.qualifiers(imports, dirs)})
	if err != nil {
		return err
	}

	role := Source
	if g.Direct != nil {
		role = DirectSetup
	}
	out.add(g.Scope.Dir(layout.Controllers, "zz"+suffix+"_setup.go"), src, role)
	return nil
}

func (g *Generator) qualifiers(imports *gofile.Imports, dirs []string) []string {
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	qualifiers := make([]string, len(dirs))
	for i, dir := range dirs {
		qualifiers[i] = imports.Qualifier(g.Scope.Import(dir))
	}
	return qualifiers
}
