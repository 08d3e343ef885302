package upjetgen

import (
	"fmt"
	gotypes "go/types"
	"maps"
	"path"
	"strings"
	"text/template"

	"github.com/crossplane/upjet/v2/pkg/config"
	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// ConfigVersion is the API version of a generated ProviderConfig.
const ConfigVersion = "v1beta1"

// A configKind is a kind that holds the settings of the Terraform provider.
type configKind struct {
	Kind, Serves, Spec string
	Scope              tjtypes.CRDScope
}

// providerConfig writes the kinds that configure the scope's resources. upjet's
// builder makes their specs, as it would a resource's forProvider.
func (g *Generator) providerConfig(out *Output) error {
	kinds := []configKind{{Kind: "ProviderConfig", Scope: tjtypes.CRDScopeCluster}}
	if g.Scope.CRDScope == tjtypes.CRDScopeNamespaced {
		kinds = []configKind{
			{Kind: "ProviderConfig", Scope: tjtypes.CRDScopeNamespaced, Serves: ", for the resources and with the Secrets of its own namespace"},
			{Kind: "ClusterProviderConfig", Scope: tjtypes.CRDScopeCluster, Serves: ", for the resources of every namespace"},
		}
	}
	settings, err := New(Config{Scope: layout.Scope{Provider: g.Whole.Settings}, Plan: g.Whole.SettingsPlan})
	if err != nil {
		return err
	}
	dir, p := g.Scope.Dir(layout.APIs, ConfigVersion), g.Scope.Provider
	pkg, imports := gotypes.NewPackage(g.Scope.Import(dir), ConfigVersion), gofile.NewImports(g.Scope.Import(dir), "runtime", "schema")
	all := structs{}
	for name, original := range g.Whole.Settings.Resources {
		for i, kind := range kinds {
			r, err := settings.prepare(name)
			if err != nil {
				return err
			}
			r.Kind = kind.Kind
			gen, err := tjtypes.NewBuilder(pkg, kind.Scope).Build(r)
			if err != nil {
				return errors.Wrap(err, "upjet cannot build the types of the provider block; omit that field under plugin")
			}
			built, spec := newStructs(gen, imports), gen.ForProviderType.Obj().Name()
			settings.editFields(built, gen, r, settings.changes[name])
			editTraits(built, gen, r)
			markSettings(built, spec, original, settings.changes[name])
			local := kind.Scope == tjtypes.CRDScopeNamespaced
			guard := settingsGuard{
				all: built, spec: spec, r: original, changes: settings.changes[name], fields: g.Whole.Fields, local: local,
			}
			guard.apply()
			if g.Whole.NamespaceSelector && kind.Kind == "ClusterProviderConfig" {
				if err := addNamespaceSelector(built[spec]); err != nil {
					return err
				}
			}
			maps.Copy(all, built.reachable(spec))
			kinds[i].Spec = spec

			if guard.refusesAll() {
				continue // No example would be valid.
			}
			sample := sampler{r: original, changes: settings.changes[name], local: local, secrets: true, refused: guard.refuses}
			g.addSample(out, name, path.Join(g.Scope.Dir(layout.Examples), strings.ToLower(kind.Kind)+".yaml"), manifest{
				APIVersion: p.RootGroup + "/" + ConfigVersion, Kind: kind.Kind, Metadata: metadata{Name: "default"},
				Spec: sample.block(tfschema.Root(original.TerraformResource)),
			}, kind.Scope)
		}
	}
	var decls strings.Builder
	all.print(&decls)
	return g.emit(out, path.Join(dir, "zz_providerconfig_types.go"),
		template.Must(template.New("providerconfig").Parse(providerConfigTemplate)), ConfigVersion, imports, vars{
			"Group": p.RootGroup, "ShortName": p.ShortName, "Scope": string(g.Scope.CRDScope), "Kinds": kinds,
			"Types": decls.String(), "Core": imports.Qualifier(tjtypes.PackagePathXPCommonAPIs),
		})
}

func addNamespaceSelector(spec *structDecl) error {
	if spec.field(fieldspec.NamespaceSelector) != nil {
		return errors.New("the plugin has a setting with the name of the ClusterProviderConfig's namespaceSelector: " +
			"give the setting another name under plugin.fields")
	}
	spec.fields = append(spec.fields, &fieldDecl{
		name: fieldspec.NamespaceSelector, goType: "*metav1.LabelSelector", tag: `json:"namespaceSelector,omitempty" tf:"-"`,
		comment: "// Only resources in the namespaces that match may use this configuration. Without it, all may.\n" + optionalLine,
	})
	return nil
}

// markSettings requires what the schema does, and tags each SecretRef with the
// setting that it fills, which is how pkg/provider reads a spec.
func markSettings(all structs, spec string, r *config.Resource, changes fieldspec.Changes) {
	_ = tfschema.Walk(r.TerraformResource, tfschema.Generated, func(n tfschema.Node) bool { // The Plan has checked the depth.
		if n.IsElement {
			return true
		}
		names := GoNames(changes.Aliased(n.Path))
		holder, goName := all.holder(spec, names[:len(names)-1]), names[len(names)-1]
		f := holder.field(goName)
		if secret := holder.field(goName + "SecretRef"); changes.IsSensitive(n.Path, n.Schema.Sensitive) && secret != nil {
			f = secret
			f.tag += fmt.Sprintf(` %s:"%s"`,
				map[bool]string{false: fieldspec.SecretTag, true: fieldspec.JSONSecretTag}[changes[n.Path].Form == fieldspec.Secret], n.Name)
			if !n.Schema.Required {
				omitWhenUnset(f)
			}
		}
		if f != nil && n.Schema.Required {
			f.comment = strings.Replace(f.comment, optionalLine, "// +kubebuilder:validation:Required\n", 1)
		}
		return !changes[n.Path].Form.Whole()
	})
}

func omitWhenUnset(secretRef *fieldDecl) {
	if !strings.HasPrefix(secretRef.goType, "*") {
		secretRef.goType = "*" + secretRef.goType
		secretRef.tag = strings.Replace(secretRef.tag, `" tf:`, `,omitempty" tf:`, 1)
	}
}
