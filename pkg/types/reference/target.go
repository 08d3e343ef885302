package reference

import (
	"cmp"
	"fmt"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"golang.org/x/mod/module"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/text/spell"
)

const (
	corePackage   = "k8s.io/api/core/v1"
	configMapKind = "ConfigMap"
)

// withKinds makes an anyOf of a lone ConfigMap, whose users then write the same
// before and after other kinds are added. One that names a target too stays.
func withKinds(ref config.Reference, spec refspec.Spec) refspec.Spec {
	if spec.ConfigMap && spec.AnyOf == nil && ref.TerraformName == "" && ref.Type == "" { //nolint:staticcheck // Still in wide use.
		spec.AnyOf, spec.Source = []refspec.Choice{{Source: spec.Source}}, refspec.Source{}
	}
	return spec
}

// choicesOf returns a reference's targets as it names them.
func choicesOf(at *site, ref config.Reference, spec refspec.Spec) []refspec.Choice {
	own := refspec.Choice{TerraformName: ref.TerraformName, Type: ref.Type, Source: spec.Source} //nolint:staticcheck // Still in wide use.
	switch {
	case spec.AnyOf == nil:
		return []refspec.Choice{own}
	case len(spec.AnyOf) == 0:
		at.fail("anyOf is empty: list at least one kind")
	case own.TerraformName != "" || own.Type != "" || own.Attributes != nil || own.Format != nil || own.Extractor != "" || own.ConfigMap:
		at.fail("with anyOf, each choice has its own target, attribute and format: move them into the choices")
	}
	for _, c := range spec.AnyOf {
		if len(c.Misplaced) > 0 {
			at.fail("a choice of anyOf cannot have %s: set that on the reference as a whole", strings.Join(c.Misplaced, " or "))
		}
	}
	return spec.AnyOf
}

// findTarget returns the kind that a choice names. to is nil for a kind that
// is not a configured resource, whose schema is unknown.
func (p *planner) findTarget(at *site, from *resource, c refspec.Choice) (target Target, to *resource, found bool) {
	switch {
	case c.ConfigMap && (c.Type != "" || c.TerraformName != ""):
		at.fail("the reference has both a target and configMap: keep one, or make each a choice of anyOf")
	case c.ConfigMap:
		return Target{GoType: corePackage + "." + configMapKind, Kind: configMapKind, ConfigMap: true}, nil, true
	case strings.HasPrefix(c.Type, corePackage+"."):
		at.fail("the target %q is no managed resource: use configMap for a ConfigMap's key; "+
			"a Secret is never a source, since resolved values are visible, so set sensitive on the field for that", c.Type)
	case c.Type != "": // As in upjet, Type wins over TerraformName.
		to, found = p.findGoType(at, from, c.Type)
	case c.TerraformName == "":
		at.fail("the reference has no target: set terraformName or configMap")
	default:
		to, found = p.resources[c.TerraformName]
		if !found {
			fix := "add it to the provider's resources"
			if near := spell.Nearest(c.TerraformName, p.names); near != "" {
				fix = fmt.Sprintf("did you mean %q? If not, %s", near, fix)
			}
			at.fail("the target %q is not a configured resource: %s", c.TerraformName, fix)
		}
	}
	target = Target{GoType: c.Type}
	_, target.Kind = layout.SplitType(c.Type)
	if to != nil {
		target.Resource, target.Group, target.Kind = to.name, to.group, to.Kind
	}
	return target, to, found
}

func (p *planner) findGoType(at *site, from *resource, typePath string) (*resource, bool) {
	pkg, kind := layout.SplitType(typePath)
	if !token.IsIdentifier(kind) || (pkg != "" && module.CheckImportPath(pkg) != nil) {
		at.fail("the target %q is not a Go type: write Kind, or example.com/apis/group/v1.Kind", typePath)
		return nil, false
	}
	if pkg != "" && !strings.HasPrefix(pkg, p.provider.ModulePath+"/"+layout.APIs+"/") {
		return nil, true // Another module's kind: the compiler checks it.
	}
	group, version := from.group, from.Version
	if pkg != "" {
		group, version = path.Base(path.Dir(pkg)), path.Base(pkg)
	}
	to := p.byKind[groupKind{group, kind}]
	exists := to != nil && (to.Version == version || slices.Contains(to.PreviousVersions, version))
	if p.goTypeExists != nil {
		exists = p.goTypeExists(from.Resource, typePath)
	}
	if !exists {
		at.fail("the target %q is not a kind of %s/%s: %s", typePath, group, version, p.kindHint(kind))
	}
	return to, exists
}

func (p *planner) kindHint(kind string) string {
	kinds := make([]string, len(p.names))
	for i, name := range p.names {
		kinds[i] = p.resources[name].Kind
	}
	if i := slices.Index(kinds, spell.Nearest(kind, kinds)); i >= 0 {
		return fmt.Sprintf("did you mean %q? Name it with TerraformName: %q", kinds[i], p.names[i])
	}
	return "name a configured resource with TerraformName"
}

// nameKinds makes the choices' names unique. An earlier choice keeps its name,
// so adding one never changes what stored objects mean.
func nameKinds(at *site, targets []Target) {
	for i := range targets {
		t, earlier := &targets[i], targets[:i]
		if slices.ContainsFunc(earlier, func(e Target) bool { return e.Name() == t.Name() && e.ConfigMap == t.ConfigMap }) {
			at.fail("anyOf lists %s twice, and users choose by kind: keep one", t.Name())
			continue
		}
		taken := func(e Target) bool { return e.Kind == t.Kind }
		if slices.ContainsFunc(earlier, taken) {
			pkg, _ := layout.SplitType(t.GoType)
			t.Kind += "." + cmp.Or(t.Group, path.Base(path.Dir(pkg)))
		}
		if slices.ContainsFunc(earlier, taken) {
			at.fail("two choices of anyOf would both be called %s: keep one", t.Kind)
		}
	}
}
