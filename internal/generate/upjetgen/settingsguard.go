package upjetgen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// A settingsGuard makes one kind of ProviderConfig refuse settings. They stay in its CRD:
// the API server drops a field that it does not know, from a manifest and from a stored
// object, and the plugin would then fall back on other credentials.
type settingsGuard struct {
	all     structs
	spec    string
	r       *config.Resource
	changes fieldspec.Changes
	fields  map[string]definition.PluginField
	// local is set for the kind that lives in a namespace.
	local bool
}

func (g settingsGuard) refuses(path string) bool {
	return g.local && g.fields[path].IsClusterOnly()
}

// refusesAll reports whether the kind requires a setting that it refuses.
func (g settingsGuard) refusesAll() bool {
	for path := range g.fields {
		if g.refuses(path) && tfschema.AlwaysRequired(g.r.TerraformResource, path) {
			return true
		}
	}
	return false
}

func (g settingsGuard) apply() {
	for _, path := range slices.Sorted(maps.Keys(g.fields)) {
		names := GoNames(g.changes.Aliased(path))
		holder, goName := g.all.holder(g.spec, names[:len(names)-1]), names[len(names)-1]
		plain, secret := holder.field(goName), holder.field(goName+"SecretRef")
		if plain != nil {
			secret = nil // It is another setting's.
		}

		keepsPlain := g.fields[path].KeepPlain && secret != nil
		if keepsPlain {
			plain = g.plainField(path, goName)
			holder.fields = append(holder.fields, plain)
			omitWhenUnset(secret) // A stored object has none, even if it is required.
		}

		// A CRD cannot have the same rule twice on a field.
		switch {
		case g.refuses(path):
			refuseInNamespace(plain)
			refuseInNamespace(secret)
		case keepsPlain:
			refuse(plain, fmt.Sprintf("%s is a credential: put it in a Secret, and name that in %s", plain.jsonName(), secret.jsonName()))
		}
	}
}

// plainField returns the field that a sensitive setting had before it was marked so.
func (g settingsGuard) plainField(path, goName string) *fieldDecl {
	setting := tfschema.At(path)
	setting.Schema = tfschema.Find(g.r.TerraformResource, tfschema.Generated, path)
	containers := map[schema.ValueType]string{schema.TypeList: "[]", schema.TypeSet: "[]", schema.TypeMap: "map[string]"}
	jsonName := name.NewFromSnake(cmp.Or(g.changes[path].Alias, setting.Name)).LowerCamelComputed

	// As in upjet: Terraform wants each attribute of an object that is no block.
	tfTag := setting.Name + ",omitempty"
	outer := tfschema.Find(g.r.TerraformResource, tfschema.Generated, setting.Parent())
	if outer != nil && outer.ConfigMode == schema.SchemaConfigModeAttr {
		tfTag = setting.Name
	}
	return &fieldDecl{
		name: goName, goType: containers[setting.Schema.Type] + "*string", comment: optionalLine,
		tag: fmt.Sprintf(`json:"%s,omitempty" tf:"%s"`, jsonName, tfTag),
	}
}

func refuseInNamespace(f *fieldDecl) {
	if f == nil {
		return
	}
	refuse(f, f.jsonName()+" can reach files or commands in the provider's pod, so a namespace's ProviderConfig cannot set it: "+
		"remove it, or use a ClusterProviderConfig")
}

// refuse has the API server reject any new value of a field. The rule is the field's own,
// so the server lets an unchanged value pass, and a stored object can still lose its finalizer.
func refuse(f *fieldDecl, message string) {
	marker := fmt.Sprintf(ruleMarker, "false", message)
	if f.inner == "JSON" {
		// A field with no type can have no rule. The server's error quotes its one allowed value.
		marker = fmt.Sprintf("// +kubebuilder:validation:Enum=%q", message)
	}
	f.comment = "// " + message + ".\n" + f.comment
	f.addMarker(marker)
}
