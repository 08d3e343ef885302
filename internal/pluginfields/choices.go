// Package pluginfields finds the settings of a Terraform provider that need care in a
// ProviderConfig: credentials that the schema does not mark, and settings that name a
// file or a command in the provider's pod.
//
// These are guesses, so generation never acts on them: a better guess in a later release
// would change a published CRD. `new` writes them into typedref.yaml, and [Check] warns
// of those that the file leaves open.
package pluginfields

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types/reference"
)

// A Key is one that an entry of plugin.fields can set to true or false.
type Key string

// The keys that a Choice is about.
const (
	Sensitive   Key = "sensitive"
	ClusterOnly Key = "clusterOnly"
)

// Effect says what becomes of a setting for which the key is true.
func (k Key) Effect() string {
	if k == Sensitive {
		return "it comes from a Secret"
	}
	return "a namespace's ProviderConfig refuses it"
}

// A Choice is a key that should be true for a setting.
type Choice struct {
	Path string
	// Spelt is the path as plugin.fields has it, or else Path.
	Spelt string
	Key   Key
	// Reason continues a sentence that starts with the setting.
	Reason string
}

// Open returns the choices that a config has not made, in the schema's order.
// settings is of [definition.Settings], and plan is its Plan.
func Open(c definition.Config, settings *config.Provider, plan *reference.Plan) []Choice {
	return newBlock(c, settings, plan).open()
}

// A block is the provider block, with what is settled of it.
type block struct {
	schema  *schema.Resource
	changes fieldspec.Changes
	fields  map[string]definition.PluginField
	spelt   map[string]string
	// namespaced is set when a namespace can have a ProviderConfig.
	namespaced bool
}

func newBlock(c definition.Config, settings *config.Provider, plan *reference.Plan) block {
	b := block{
		schema: &schema.Resource{}, changes: plan.Changes(definition.SettingsName),
		fields: c.Plugin.FieldsByPath(), spelt: map[string]string{},
		namespaced: slices.Contains(c.Scopes, definition.ScopeNamespaced),
	}
	for spelt := range c.Plugin.Fields {
		b.spelt[tfschema.Normalize(spelt)] = spelt
	}
	// A block that cannot be read is missing, and is reported as that.
	if r := settings.Resources[definition.SettingsName]; r != nil {
		b.schema = r.TerraformResource
	}
	return b
}

func (b block) open() (choices []Choice) {
	add := func(key Key, cause, path, reason string) {
		if slices.ContainsFunc(choices, func(c Choice) bool { return c.Key == key && c.Path == path }) {
			return
		}
		if cause != path {
			reason = "has " + strings.TrimPrefix(cause, path+".") + ", which " + reason
		}
		choices = append(choices, Choice{Path: path, Spelt: cmp.Or(b.spelt[path], path), Key: key, Reason: reason})
	}
	_ = tfschema.Walk(b.schema, tfschema.Generated, func(n tfschema.Node) bool { // The file's depth is checked.
		if n.IsElement {
			return true
		}
		if n.Schema == nil || n.Path == "id" || b.changes[n.Path].Form == fieldspec.Omitted {
			return false
		}
		if b.isPlainCredential(n) {
			add(Sensitive, n.Path, b.crdField(n.Path), "is named as a secret")
		}
		reason := b.reach(n)
		if reason != "" && b.namespaced && !b.scopeIsSettled(n.Path) {
			add(ClusterOnly, n.Path, b.holder(n.Path), reason)
		}
		return true
	})
	return outermost(choices)
}

// outermost drops the choices that one about a block around them covers.
func outermost(choices []Choice) []Choice {
	return slices.DeleteFunc(slices.Clone(choices), func(c Choice) bool {
		return slices.ContainsFunc(choices, func(outer Choice) bool {
			return outer.Key == c.Key && strings.HasPrefix(c.Path, outer.Path+".")
		})
	})
}

func (b block) isPlainCredential(n tfschema.Node) bool {
	if !holdsText(n.Schema) || !fieldspec.NamesCredential(n.Path) {
		return false
	}
	for path := n.Path; path != ""; path = parent(path) {
		if b.isSensitive(path) {
			return false
		}
	}
	return b.fields[n.Path].Sensitive == nil && b.fields[b.crdField(n.Path)].Sensitive == nil
}

// scopeIsSettled reports whether the author has chosen for a setting, or for a block around it.
func (b block) scopeIsSettled(path string) bool {
	for ; path != ""; path = parent(path) {
		if b.fields[path].ClusterOnly != nil {
			return true
		}
	}
	return false
}

// holder returns what to refuse for a setting. A block is of no use without a field that it requires.
func (b block) holder(path string) string {
	path = b.crdField(path)
	for parent(path) != "" && b.find(path).Required {
		path = parent(path)
	}
	return path
}

// crdField returns a setting, or the block around it that is one JSON field or one Secret.
func (b block) crdField(path string) string {
	for b.changes.Hides(parent(path)) {
		path = parent(path)
	}
	return path
}

func (b block) isSensitive(path string) bool {
	return b.fields[path].IsSensitive(b.find(path).Sensitive)
}

// find returns an empty field for a path that the schema does not have.
func (b block) find(path string) *schema.Schema {
	field := &schema.Schema{Elem: b.schema}
	for name := range strings.SplitSeq(path, ".") {
		fields := tfschema.Block(tfschema.Leaf(field))
		if fields == nil || fields.Schema[name] == nil {
			return &schema.Schema{}
		}
		field = fields.Schema[name]
	}
	return field
}

func holdsText(field *schema.Schema) bool {
	t := tfschema.LeafType(field)
	return t == schema.TypeString || t == tfjson.SchemaTypeDynamic
}

func parent(path string) string {
	return path[:max(strings.LastIndex(path, "."), 0)]
}
