// Package layout knows where upjet puts things in a provider's tree.
package layout

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
)

// The folders that generation writes to, below the provider's root.
const (
	APIs        = "apis"
	Controllers = "internal/controller"
	Examples    = "examples-generated"
	Mains       = "cmd/provider"
	CRDs        = "package/crds"
	Header      = "hack/boilerplate.go.txt"
)

// Lock is the one generated file outside those folders.
const Lock = "typedref.lock"

// Written returns the folders above.
func Written() []string {
	return []string{APIs, Controllers, Examples, Mains, CRDs}
}

// IsWritten reports whether a path is one of those folders, or below one.
func IsWritten(name string) bool {
	return slices.ContainsFunc(Written(), func(dir string) bool { return strings.HasPrefix(name+"/", dir+"/") })
}

// IsCRD reports whether a path is that of a CRD's manifest.
func IsCRD(name string) bool {
	return path.Dir(name) == CRDs && path.Ext(name) == ".yaml"
}

// Scope is one of a provider's two halves, and its place in the tree.
type Scope struct {
	Provider *config.Provider
	CRDScope tjtypes.CRDScope
	// Subdir is "cluster" or "namespaced", or empty for a provider that has
	// only the cluster scope.
	Subdir string
}

// Scopes returns the scopes that are not nil.
func Scopes(cluster, namespaced *config.Provider) []Scope {
	var scopes []Scope
	if cluster != nil {
		scopes = append(scopes, Scope{Provider: cluster, CRDScope: tjtypes.CRDScopeCluster})
	}
	if namespaced != nil {
		if cluster != nil {
			scopes[0].Subdir = "cluster"
		}
		scopes = append(scopes, Scope{Provider: namespaced, CRDScope: tjtypes.CRDScopeNamespaced, Subdir: "namespaced"})
	}
	return scopes
}

// Dir returns the scope's part of one of the folders above, and below it.
func (s Scope) Dir(folder string, below ...string) string {
	return path.Join(folder, s.Subdir, path.Join(below...))
}

// APIDir returns the folder of one version of a resource's types.
func (s Scope) APIDir(r *config.Resource, version string) string {
	return s.Dir(APIs, GroupDir(s.Provider, r), version)
}

// Import returns a folder's import path.
func (s Scope) Import(dir string) string {
	return path.Join(s.Provider.ModulePath, dir)
}

// TypePath returns a resource's Go type as config.Reference.Type spells it.
func (s Scope) TypePath(r *config.Resource) string {
	return s.Import(s.APIDir(r, r.Version)) + "." + r.Kind
}

// Group returns a resource's API group.
func Group(p *config.Provider, r *config.Resource) string {
	if r.ShortGroup == "" {
		return p.RootGroup
	}
	return strings.ToLower(r.ShortGroup) + "." + p.RootGroup
}

// GroupDir returns the name of the folder of a resource's API group.
func GroupDir(p *config.Provider, r *config.Resource) string {
	first, _, _ := strings.Cut(Group(p, r), ".")
	return strings.ToLower(first)
}

// KindFile returns the name of a kind's "types" or "terraformed" file.
func KindFile(kind, part string) string {
	return "zz_" + strings.ToLower(kind) + "_" + part + ".go"
}

// SplitType splits example.com/apis/g/v1.Kind. pkg is empty for a bare Kind.
func SplitType(typePath string) (pkg, kind string) {
	dot := strings.LastIndex(typePath, ".")
	return typePath[:max(dot, 0)], typePath[dot+1:]
}

// The generated files of an API package that belong to no one kind.
const (
	GroupVersionFile = "zz_groupversion_info.go"
	HubsFile         = "zz_generated.conversion_hubs.go"
	SpokesFile       = "zz_generated.conversion_spokes.go"
	ConversionsFile  = "zz_generated.typedref_conversions.go"
	DeepCopyFile     = "zz_generated.deepcopy.go"
	// ResolversFile is not angryjet's name, which angryjet and upjet's cmd/resolver
	// would rewrite. angryjet skips a method that another file has.
	ResolversFile = "zz_generated.typedref.go"
)

var methodsFile = regexp.MustCompile(`^zz_generated\.(managed|managedlist|pc|pcu|pculist|resolvers|typedref)\.go$`)

// IsMethodsFile reports whether a path is that of a generated file of methodsets or resolvers, ours or angryjet's.
func IsMethodsFile(name string) bool {
	return methodsFile.MatchString(path.Base(name))
}
