// Package upjetgen produces the files that upjet's pipeline would: types,
// terraformed methods, controllers, conversions, registration and examples.
//
// It uses upjet's type builder and templates but not its pipeline.Run, which
// edits the provider's live schema, writes as it goes, needs bash and goimports
// and panics. Everything here works on copies and returns its files. A
// test holds the output equal to upjet's own.
package upjetgen

import (
	"cmp"
	"fmt"
	"go/token"
	gotypes "go/types"
	"maps"
	"path"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/pkg/types/reference"
)

// Config is what one scope is generated from.
type Config struct {
	Scope  layout.Scope
	Plan   *reference.Plan
	Header string
	// AtomicSets makes sets of integers atomic lists.
	AtomicSets bool
	// TypedValues says that the connector will carry what upjet cannot.
	TypedValues bool
	// RequireReferences adds a rule for each required field that has a reference.
	RequireReferences bool
	// ManifestReferences adds spec.references.
	ManifestReferences bool
	// Whole, if set, adds a ProviderConfig and an example of each kind.
	Whole *Whole
	// Direct, if set, has the provider talk to its plugin itself.
	Direct *Direct
	// FeaturesPackage is imported when the provider names none.
	FeaturesPackage string
	// Kept has the Go files that stay in the tree: hand-written ones, and the
	// types of older versions.
	Kept tree.Files
	// FrozenVersions returns those in which Kept has a resource's kind.
	FrozenVersions func(layout.Scope, *config.Resource) []string
	// Declared returns the names that a folder's kept files declare.
	Declared func(dir string) []string
	// HasHandWritten reports whether a folder holds hand-written Go files.
	HasHandWritten func(dir string) bool
}

// A Generator generates one scope. Its groups can be generated concurrently.
type Generator struct {
	Config
	templates *templateSet
	bindings  map[string][]binding
	changes   map[string]fieldspec.Changes
	retypes   map[string][]reference.Retype
	// groups maps a group's folder name to its resources' names, in order.
	groups map[string][]string
}

type binding struct {
	reference.Binding
	// aliased is the Path as the builder sees it.
	aliased string
}

// Output is generated files and what there is to say about them.
type Output struct {
	Files       []File
	Diagnostics reference.Diagnostics
}

// A File is as its template gave it: Go source is neither wired nor formatted.
type File struct {
	Name    string
	Content []byte
	// Formatted is declarations that need no formatting. Content has a stand-in for them.
	Formatted string
	Role      Role
	// Resource and Kind are empty for a file that belongs to no one resource.
	Resource, Kind string
	// Converts is set for the files of a kind that has several versions.
	Converts bool
	// Carried is what the connector must know of the kind's fields, by path.
	Carried map[string]fieldspec.Carriage
	// Secrets is set when the kind has a sensitive field.
	Secrets bool
	// ConfigMaps is set when it can refer to one.
	ConfigMaps bool
	// Declares is set when it has spec.references.
	Declares bool
}

// Role tells apart the files that later stages treat differently.
type Role int

// Source is any Go file that has no other role.
const (
	Source Role = iota
	Controller
	Terraformed
	Example
	// DirectSetup sets up controllers that are to talk to the plugin.
	DirectSetup
)

// New checks the provider's templates.
func New(c Config) (*Generator, error) {
	templates, err := parseTemplates(c.Scope.Provider)
	if err != nil {
		return nil, err
	}
	g := &Generator{
		Config: c, templates: templates, groups: map[string][]string{},
		bindings: map[string][]binding{}, retypes: map[string][]reference.Retype{}, changes: map[string]fieldspec.Changes{},
	}
	for name := range c.Scope.Provider.Resources {
		g.changes[name] = c.Plan.Changes(name)
	}
	for _, b := range c.Plan.Bindings() {
		g.bindings[b.Resource] = append(g.bindings[b.Resource], binding{b, g.changes[b.Resource].Aliased(b.Path)})
	}
	for _, r := range c.Plan.Retypes() {
		g.retypes[r.Resource] = append(g.retypes[r.Resource], r)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Scope.Provider.Resources)) {
		dir := layout.GroupDir(c.Scope.Provider, g.resource(name))
		g.groups[dir] = append(g.groups[dir], name)
	}
	return g, nil
}

// Groups returns the folder names of the scope's API groups.
func (g *Generator) Groups() []string {
	return slices.Sorted(maps.Keys(g.groups))
}

// Group generates the API packages and controllers of one group.
func (g *Generator) Group(dir string) Output {
	out := Output{}
	// The types of one package get their names from one scope, in turn.
	packages := map[string]*gotypes.Package{}
	for _, name := range g.groups[dir] {
		r, first := g.resource(name), len(out.Files)
		out.attempt(name, func() error {
			if packages[r.Version] == nil {
				packages[r.Version] = g.newPackage(r, g.groups[dir])
				if err := g.groupVersionInfo(&out, r); err != nil {
					return err
				}
			}
			return g.generateResource(&out, name, packages[r.Version])
		})
		for i := first; i < len(out.Files); i++ {
			out.Files[i].Resource, out.Files[i].Kind, out.Files[i].Converts = name, r.Kind, len(g.FrozenVersions(g.Scope, r)) > 0
		}
	}
	out.attempt("", func() error { return g.conversions(&out, dir) })
	return out
}

func (g *Generator) generateResource(out *Output, name string, pkg *gotypes.Package) error {
	r, err := g.prepare(name)
	if err != nil {
		return err
	}
	parameters, err := g.types(out, name, r, pkg)
	if err != nil {
		return err
	}
	first, secrets := len(out.Files), len(r.Sensitive.GetFieldPaths()) > 0
	carried := g.carried(name, r)
	if err := g.terraformed(out, r, parameters, upjetsSecrets(r, g.changes[name], carried)); err != nil {
		return err
	}
	if err := g.controller(out, name); err != nil {
		return err
	}
	configMaps := slices.ContainsFunc(g.bindings[name], func(b binding) bool { return slices.ContainsFunc(b.Targets, isConfigMap) })
	for i := first; i < len(out.Files); i++ {
		out.Files[i].Carried, out.Files[i].Secrets, out.Files[i].ConfigMaps = carried, secrets, configMaps
		out.Files[i].Declares = g.declares(r)
	}
	g.sample(out, name)
	return g.olderVersions(out, r)
}

// newPackage has the names that a block's type must not take.
func (g *Generator) newPackage(r *config.Resource, group []string) *gotypes.Package {
	dir := g.Scope.APIDir(r, r.Version)
	pkg := gotypes.NewPackage(g.Scope.Import(dir), r.Version)
	names := slices.Clone(g.Declared(dir))
	for _, name := range group {
		if other := g.resource(name); other.Version == r.Version {
			names = append(names, other.Kind)
		}
	}
	for _, name := range names {
		pkg.Scope().Insert(gotypes.NewTypeName(token.NoPos, pkg, name, nil))
	}
	return pkg
}

// resource returns the author's own configuration, which must not be changed.
func (g *Generator) resource(name string) *config.Resource {
	return g.Scope.Provider.Resources[name]
}

func (g *Generator) featuresPackage() string {
	if p := g.Scope.Provider; p.FeaturesPackage != "" {
		return path.Join(p.ModulePath, p.FeaturesPackage)
	}
	return g.FeaturesPackage
}

// attempt turns an error, or one of upjet's panics, into a diagnostic.
func (out *Output) attempt(resource string, step func() error) {
	defer func() {
		if p := recover(); p != nil {
			out.fail(resource, fmt.Sprintf("upjet panicked: %v: check the configuration of %s", p, cmp.Or(resource, "the provider")))
		}
	}()
	if err := step(); err != nil {
		out.fail(resource, err.Error())
	}
}

func (out *Output) fail(resource, message string) {
	out.Diagnostics = append(out.Diagnostics, reference.Diagnostic{Severity: reference.Error, Resource: resource, Message: message})
}
