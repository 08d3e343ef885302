package apisrc

import (
	"go/ast"
	"maps"
	"slices"

	tjtypes "github.com/crossplane/upjet/v2/pkg/types"

	"github.com/typedref/typedref/internal/schema/refspec"
)

const (
	corePackage = tjtypes.PackagePathXPCommonAPIs
	metaPackage = "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Role is what a type is to Crossplane, which decides the methods it needs.
type Role int

// A role is known by the Crossplane structs that a type embeds.
const (
	noRole Role = iota
	ClusterManaged
	NamespacedManaged
	ManagedList
	ProviderConfig
	ClusterUsage
	NamespacedUsage
	UsageList
)

// Kind is a type that has a Role.
type Kind struct {
	Name string
	Role Role
	// Skipped is set when the author has turned generated methods off.
	Skipped bool
	// Declares is set when it has spec.references.
	Declares bool
}

// Kinds returns the package's kinds and their lists, in order.
func (p *Package) Kinds() []Kind {
	var kinds []Kind
	for _, name := range slices.Sorted(maps.Keys(p.types)) {
		if role := p.roleOf(p.types[name]); role != noRole {
			kinds = append(kinds, Kind{Name: name, Role: role, Skipped: p.types[name].skipped, Declares: p.declares(p.types[name])})
		}
	}
	return kinds
}

func (p *Package) declares(t *typeDecl) bool {
	spec := p.local(t.fieldType("Spec"))
	list, isList := spec.fieldType("References").(*ast.ArrayType)
	if !isList {
		return false
	}
	element, isImported := list.Elt.(*ast.SelectorExpr)
	return isImported && imports(spec.file, typeName(element.X), refspec.SpecPackage)
}

func (p *Package) roleOf(t *typeDecl) Role {
	if !t.embeds(metaPackage, "TypeMeta") {
		return noRole
	}
	if items, ok := t.fieldType("Items").(*ast.ArrayType); ok {
		switch p.objectRole(p.local(items.Elt)) {
		case ClusterManaged, NamespacedManaged:
			return ManagedList
		case ClusterUsage, NamespacedUsage:
			return UsageList
		default:
		}
	}
	return p.objectRole(t)
}

func (p *Package) objectRole(t *typeDecl) Role {
	if !t.embeds(metaPackage, "ObjectMeta") {
		return noRole
	}
	spec, status := p.local(t.fieldType("Spec")), p.local(t.fieldType("Status"))
	managed := status.embeds(corePackage, "ManagedResourceStatus")
	switch {
	case managed && spec.embeds(corePackage, "ClusterManagedResourceSpec"):
		return ClusterManaged
	case managed && spec.embeds(corePackage, "ManagedResourceSpec"):
		return NamespacedManaged
	case t.fieldType("Spec") != nil && status.embeds(corePackage, "ProviderConfigStatus"):
		return ProviderConfig
	case t.embeds(corePackage, "ProviderConfigUsage"):
		return ClusterUsage
	case t.embeds(corePackage, "TypedProviderConfigUsage"):
		return NamespacedUsage
	}
	return noRole
}

// Outdated returns the files whose types embed the structs of a
// crossplane-runtime before v2.3, and so would have no Role.
func (p *Package) Outdated() (files []string) {
	for _, t := range p.types {
		embedded := []string{
			"ResourceSpec", "ManagedResourceSpec", "ResourceStatus", "ProviderConfigStatus", "ProviderConfigUsage", "TypedProviderConfigUsage",
		}
		for _, old := range []string{"/apis/common/v1", "/v2/apis/common/v1", "/v2/apis/common/v2"} {
			for _, name := range embedded {
				if t.embeds("github.com/crossplane/crossplane-runtime"+old, name) {
					files = append(files, p.fset.File(t.file.Pos()).Name())
				}
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// local returns the package's own type that expr names, or nil.
func (p *Package) local(expr ast.Expr) *typeDecl {
	if id, ok := expr.(*ast.Ident); ok {
		return p.types[id.Name]
	}
	return nil
}

func (t *typeDecl) fields() []*ast.Field {
	if t != nil {
		if s, ok := t.expr.(*ast.StructType); ok {
			return s.Fields.List
		}
	}
	return nil
}

func (t *typeDecl) fieldType(name string) ast.Expr {
	for _, f := range t.fields() {
		if slices.ContainsFunc(f.Names, func(n *ast.Ident) bool { return n.Name == name }) {
			return f.Type
		}
	}
	return nil
}

func (t *typeDecl) embeds(importPath, name string) bool {
	return slices.ContainsFunc(t.fields(), func(f *ast.Field) bool {
		sel, ok := f.Type.(*ast.SelectorExpr)
		return ok && f.Names == nil && sel.Sel.Name == name && imports(t.file, typeName(sel.X), importPath)
	})
}
