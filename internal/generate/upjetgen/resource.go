package upjetgen

import (
	"cmp"
	gotypes "go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	upjet "github.com/crossplane/upjet/v2/pkg"
	"github.com/crossplane/upjet/v2/pkg/config"
	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/text/prose"
	"github.com/typedref/typedref/pkg/types/reference"
)

// types writes a resource's types and returns the name of its parameters' type.
func (g *Generator) types(out *Output, name string, r *config.Resource, pkg *gotypes.Package) (string, error) {
	gen, err := tjtypes.NewBuilder(pkg, g.Scope.CRDScope).Build(r)
	if err != nil {
		return "", errors.Wrap(err, "upjet cannot build its types; change that field in the schema, or remove the resource")
	}
	imports := gofile.NewImports(pkg.Path())
	all := newStructs(gen, imports)
	core := imports.Qualifier(tjtypes.PackagePathXPCommonAPIs)
	var added, decls strings.Builder
	for _, b := range g.bindings[name] {
		added.WriteString(g.editReference(all, gen, r, b, core))
	}
	g.editFields(all, gen, r, g.changes[name])
	editTraits(all, gen, r)
	rules, warnings := g.rules(all, gen, r, g.bindings[name])
	declared := ""
	if g.declares(r) {
		allowReferences(all, gen)
		declared = imports.Qualifier(refspec.SpecPackage)
	} else if g.ManifestReferences {
		warnings = append(warnings, "it gets no spec.references, since an older API version lacks them: remove that version to have them")
	}
	relaxInitialSecrets(all, gen)
	for _, w := range warnings {
		out.Diagnostics = append(out.Diagnostics, reference.Diagnostic{Severity: reference.Warning, Resource: name, Message: w})
	}
	all.print(&decls)

	crd := map[string]string{
		"APIVersion":         r.Version,
		"Group":              layout.Group(g.Scope.Provider, r),
		"Kind":               r.Kind,
		"Path":               r.Path,
		"Scope":              string(g.Scope.CRDScope),
		"ForProviderType":    gen.ForProviderType.Obj().Name(),
		"InitProviderType":   gen.InitProviderType.Obj().Name(),
		"AtProviderType":     gen.AtProviderType.Obj().Name(),
		"ValidationRules":    rules,
		"MarkStorageVersion": strconv.FormatBool(r.CRDStorageVersion() == r.Version),
		"MarkUnserved":       strconv.FormatBool(!slices.Contains(r.GetServedVersions(), r.Version)),
	}
	crd["DeprecationWarning"], crd["DeprecationNotice"] = deprecation(r, r.Version)
	if r.MetaResource != nil {
		description := upjet.FilterDescription(r.MetaResource.Description, upjet.TerraformKeyword)
		crd["Description"] = strings.ReplaceAll(prose.PastUpjet(prose.Legal(description)), "\n", " ")
	}
	file := g.typesFile(r, r.Version)
	err = g.emit(out, file, g.templates.types, r.Version, imports, vars{
		"Types":                      gofile.StandIn(all.importedTypes()) + added.String(),
		"CRD":                        crd,
		"Provider":                   map[string]string{"ShortName": g.Scope.Provider.ShortName},
		"XPCommonAPIsPackageAlias":   core,
		"XPV2CommonAPIsPackageAlias": imports.Qualifier(tjtypes.PackagePathXPV2CommonAPIs),
	})
	if err != nil {
		return "", err
	}

	emitted := &out.Files[len(out.Files)-1]
	emitted.Formatted = decls.String()
	if declared != "" {
		emitted.Content, err = withReferences(emitted.Content, declared)
	}
	return crd["ForProviderType"], err
}

// terraformed needs r after the builder, which finds what late initialization ignores.
func (g *Generator) terraformed(out *Output, r *config.Resource, parameters string, secrets map[string]string) error {
	src, err := g.render(g.templates.terraformed, r.Version, nil, vars{
		"APIVersion": r.Version,
		"CRD":        map[string]string{"Kind": r.Kind, "ParametersTypeName": parameters},
		"Terraform":  vars{"ResourceType": r.Name, "ResourceSchema": r.TerraformResource},
		"Sensitive":  vars{"Fields": secrets},
		"LateInitializer": vars{
			"IgnoredFields":            r.LateInitializer.GetIgnoredCanonicalFields(),
			"ConditionalIgnoredFields": r.LateInitializer.GetConditionalIgnoredCanonicalFields(),
		},
	})
	if err != nil {
		return err
	}
	out.add(path.Join(g.Scope.APIDir(r, r.Version), layout.KindFile(r.Kind, "terraformed")), src, Terraformed)
	return nil
}

func (g *Generator) controller(out *Output, name string) error {
	r := g.resource(name)
	dir := g.controllerDir(r)
	imports := gofile.NewImports(g.Scope.Import(dir))
	version := cmp.Or(r.ControllerReconcileVersion, r.Version) //nolint:staticcheck // Upjet still honours it.
	v := vars{
		"Package":                           path.Base(dir),
		"CRD":                               map[string]string{"Kind": r.Kind},
		"TypePackageAlias":                  imports.Qualifier(g.Scope.Import(g.Scope.APIDir(r, version))),
		"ResourceType":                      r.Name,
		"Initializers":                      r.InitializerFns,
		"DisableNameInitializer":            r.ExternalName.DisableNameInitializer,
		"UseAsync":                          r.UseAsync,
		"UseTerraformPluginSDKClient":       r.ShouldUseTerraformPluginSDKClient(),
		"UseTerraformPluginFrameworkClient": r.ShouldUseTerraformPluginFrameworkClient(),
	}
	if features := g.featuresPackage(); features != "" {
		v["FeaturesPackageAlias"] = imports.Qualifier(features)
	}
	src, err := g.render(g.templates.controller, path.Base(dir), imports, v)
	if err != nil {
		return err
	}
	out.add(path.Join(dir, "zz_controller.go"), src, Controller)
	return nil
}

func (g *Generator) controllerDir(r *config.Resource) string {
	return g.Scope.Dir(layout.Controllers, layout.GroupDir(g.Scope.Provider, r), strings.ToLower(r.Kind))
}

func (g *Generator) groupVersionInfo(out *Output, r *config.Resource) error {
	file := path.Join(g.Scope.APIDir(r, r.Version), layout.GroupVersionFile)
	return g.emit(out, file, g.templates.groupVersion, r.Version, nil, vars{
		"CRD": map[string]string{"Version": r.Version, "Group": layout.Group(g.Scope.Provider, r)},
	})
}
