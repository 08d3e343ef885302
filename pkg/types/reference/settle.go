package reference

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// A settler decides the form of each field of one resource, with or without a
// reference. It is the table of docs/reference/types.md.
type settler struct {
	*planner
	r        *resource
	settings map[string]fieldspec.Setting
	// repeated has the blocks that are, or lie in, a list, a set or a map.
	repeated map[string]bool
}

func (p *planner) settle(r *resource) {
	s := settler{planner: p, r: r, settings: fieldspec.Settings(r.Resource), repeated: map[string]bool{}}
	unused := maps.Clone(s.settings)
	idIsArgument := fieldspec.TraitsOf(r.Resource).IDIsArgument
	blocks := []tfschema.Node{tfschema.Root(r.TerraformResource)}
	err := tfschema.Walk(r.TerraformResource, tfschema.Generated, func(n tfschema.Node) bool {
		if n.IsElement {
			return true
		}
		if (n.Path == "id" && !idIsArgument) || slices.Contains(r.ExternalName.OmittedFields, n.Path) {
			return false
		}
		delete(unused, n.Path)
		if !s.field(n) {
			return false
		}
		if leaf := tfschema.Leaf(n.Schema); tfschema.Block(leaf) != nil {
			s.repeated[n.Path] = s.repeated[n.Parent()] || tfschema.IsCollection(n.Schema.Type)
			blocks = append(blocks, tfschema.Node{Path: n.Path, Schema: leaf})
		}
		return true
	})
	if err != nil {
		p.at(r.name, "").fail("%v: remove the deepest block from the schema", err)
		return
	}
	for _, block := range blocks {
		s.nameFields(block)
	}
	for path, setting := range unused {
		s.explainUnused(path, setting)
	}
}

// field reports whether what is below the field is generated too.
func (s settler) field(n tfschema.Node) bool {
	at, setting := s.at(s.r.name, n.Path), s.settings[n.Path]
	if n.Schema == nil {
		at.fail("the field's schema is nil: delete its key")
		return false
	}
	s.checkSetting(at, n, setting)
	change := fieldspec.Change{Sensitive: setting.IsSensitive(n.Schema.Sensitive)}
	var reason string
	change.Form, reason = s.form(n, setting, change.Sensitive)
	switch {
	case change.Form == fieldspec.JSON:
		s.checkFolded(at, n)
	case change.Form != fieldspec.Omitted && !taggable.MatchString(n.Name):
		at.fail("no Go struct tag can hold the name %q: set omit on the field, or the type of a block around it to json", n.Name)
	case change.Form == fieldspec.Stock && change.Sensitive != n.Schema.Sensitive:
		reason = "sensitive is set on the field"
	}
	if reason != "" {
		s.r.settled[n.Path] = &settled{Change: change, field: n.Schema, reason: reason}
	}
	return !change.Form.Whole() && !at.failed
}

func (s settler) form(n tfschema.Node, setting fieldspec.Setting, sensitive bool) (form fieldspec.Form, reason string) {
	switch _, overridden := s.r.override(n.Path); {
	case setting.Omit:
		return fieldspec.Omitted, "omit is set on the field"
	case overridden:
		return fieldspec.Stock, ""
	case sensitive:
		return s.secretForm(n)
	case tfschema.NeedsJSON(n.Schema):
		return fieldspec.JSON, "no Go type holds it"
	case n.Schema.Type == tfjson.SchemaTypeDynamic:
		return fieldspec.Dynamic, "the schema says dynamic"
	case setting.Type == fieldspec.TypeJSON:
		return fieldspec.JSON, "the type is set on the field"
	case !tfschema.IsNumber(tfschema.LeafType(n.Schema)):
		return fieldspec.Stock, ""
	case setting.Type == fieldspec.TypeInt64:
		return fieldspec.Int64, "the type is set on the field"
	case setting.Type == fieldspec.TypeFloat64:
		return fieldspec.Float64, "the type is set on the field"
	case n.Path == "id" && fieldspec.IsDataSource(s.r.name):
		return fieldspec.Int64, "the ID that a data source looks for"
	}
	return s.integerForm(s.r, n)
}

// secretForm leaves to upjet the shapes that work there.
func (s settler) secretForm(n tfschema.Node) (fieldspec.Form, string) {
	isText := func(field *schema.Schema) bool { return field != nil && field.Type == schema.TypeString }
	field, block := n.Schema, tfschema.Block(n.Schema)
	text := tfschema.IsText(field)
	switch {
	case tjtypes.IsObservation(field):
		isOther := func(f *schema.Schema) bool { return !isText(f) }
		if text || (block != nil && !slices.ContainsFunc(slices.Collect(maps.Values(block.Schema)), isOther)) {
			return fieldspec.Stock, ""
		}
		return fieldspec.Published, "sensitive, so it goes to the connection Secret as JSON"
	case !text:
		return fieldspec.Secret, "sensitive, so a Secret's key holds it as JSON"
	case field.Type == schema.TypeMap && s.repeated[n.Parent()]:
		return fieldspec.SecretKeys, "sensitive, so a Secret's keys fill it"
	}
	return fieldspec.Stock, ""
}

func (s settler) checkSetting(at *site, n tfschema.Node, setting fieldspec.Setting) {
	_, overridden := s.r.override(n.Path)
	isNumber := setting.Type == fieldspec.TypeInt64 || setting.Type == fieldspec.TypeFloat64
	switch {
	case setting.Type != "" && !isNumber && setting.Type != fieldspec.TypeJSON:
		at.fail("the type is %q: use int64, float64 or json", setting.Type)
	case n.Path == "id" && (setting != fieldspec.Setting{Type: setting.Type} || setting.Type == fieldspec.TypeJSON):
		at.fail("id is also in status and in the external name, so only the type of a number can be set on it: remove the other settings")
	case setting.Omit && setting != (fieldspec.Setting{Omit: true}):
		at.fail("the field is omitted and has another setting too: keep one")
	case setting.Omit && n.Schema.Required:
		at.add(Warning, "the field is required, so nothing can be created unless the provider's own code sets it: remove omit")
	case setting.Type != "" && overridden:
		at.fail("both its type and OverrideScalarFieldType are set: keep one")
	case isNumber && !tfschema.IsNumber(tfschema.LeafType(n.Schema)):
		at.fail("the type %s needs a number, and the field is a %s: remove the type", setting.Type, s.r.describe(n.Path))
	case setting.Name != "" && !goable.MatchString(setting.Name):
		at.fail("the name is %q: use a snake-case one that starts with a letter", setting.Name)
	}
}

func (s settler) checkFolded(at *site, n tfschema.Node) {
	if !taggable.MatchString(n.Name) {
		at.fail("no Go struct tag can hold the name %q: set omit on the field", n.Name)
	}
	switch path, err := secretBelow(n, s.settings); {
	case err != nil:
		at.fail("%v: remove the deepest block from the schema", err)
	case path != "":
		at.fail("as JSON, the field would show %s, which is sensitive: set sensitive on %s, so that all of it comes from a Secret", path, n.Path)
	}
}

// secretBelow returns the path of a sensitive field inside a block, if it has one.
func secretBelow(n tfschema.Node, settings map[string]fieldspec.Setting) (string, error) {
	return tfschema.Fold(n, tfschema.Referable, func(below tfschema.Node, children []tfschema.Child[string]) (path string) {
		if below.Path != n.Path && below.Schema != nil && !below.IsElement && settings[below.Path].IsSensitive(below.Schema.Sensitive) {
			return below.Path
		}
		for _, c := range children {
			path = cmp.Or(path, c.Value)
		}
		return path
	})
}

// explainUnused says why a setting has met no field.
func (s settler) explainUnused(path string, setting fieldspec.Setting) {
	at := s.at(s.r.name, path)
	f, err := s.r.schema.Lookup(path)
	outer := path
	for outer != "" && (outer == path || s.r.settled[outer] == nil || !s.r.settled[outer].Form.Whole()) {
		outer = outer[:max(strings.LastIndex(outer, "."), 0)]
	}
	onlySensitive := setting == fieldspec.Setting{Sensitive: setting.Sensitive}
	switch {
	case err != nil:
		at.fail("%v", err)
	case outer != "" && s.r.settled[outer].Form == fieldspec.JSON && onlySensitive: // checkFolded has read it.
	case outer != "":
		at.fail("the field lies inside %s, which is generated as a whole or not at all: remove the field's settings", outer)
	case path == "id":
		at.fail("upjet makes every id a string in status: remove the field's settings")
	case f.Omitted:
		at.fail("the field is not in the CRD: remove its settings")
	default:
		at.fail("upjet generates nothing of a block that has only a SchemaFunc: set the block's Schema, or remove the field's settings")
	}
}
