package carried

import (
	"cmp"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// The manifest and Terraform disagree on more than names: a list of one block may be
// embedded, a sensitive field is a SecretRef, and JSON has no Go fields.

// Locate returns where the manifest has a place of Terraform's, below forProvider or
// initProvider. There is no node for one inside JSON.
func Locate(part object.Node, terraform object.Path) (manifest object.Path, n object.Node) {
	manifest, n = part.Path(object.InManifest), part
	for _, step := range terraform {
		switch {
		case n.Kind() == object.Struct && step.InList(): // An embedded list of one.
		case n.Kind() == object.Struct:
			n = fieldFor(n, step.Name())
			manifest = manifest.Then(object.Field(cmp.Or(n.Name(object.InManifest), step.Name())))
		case step.InList():
			manifest, n = manifest.Then(step), n.Element(step)
		default:
			manifest, n = manifest.Then(object.Key(step.Name())), n.Element(step)
		}
	}
	return manifest, n
}

func fieldFor(holder object.Node, attribute string) object.Node {
	if f := holder.Field(object.InTerraform, attribute); f.Kind() != object.None {
		return f
	}
	return holder.GoField(name.NewFromSnake(attribute).Camel + "SecretRef")
}

// InTerraform returns the place of a field of the spec, with Terraform's names and the CRD's shape.
func (f *Fields) InTerraform(field object.Node) object.Path {
	at := field.Path(object.InTerraform)
	if field.Name(object.InTerraform) != "" || !strings.HasSuffix(field.StructField().Name, "SecretRef") {
		return at
	}

	for _, attribute := range f.sensitive {
		n := tfschema.At(attribute)
		if n.Parent() == at.Attribute() && strings.EqualFold(f.secretRefOf(attribute), field.StructField().Name) {
			return at.Then(object.Field(n.Name))
		}
	}
	return at.Then(object.Field(field.Name(object.InManifest)))
}

// secretRefOf returns the name of a sensitive attribute's field, in Go or in the manifest.
func (f *Fields) secretRefOf(attribute string) string {
	for _, s := range f.secrets {
		if s.Attribute == attribute {
			return s.GoField
		}
	}
	for pattern, field := range f.mapping {
		if tfschema.Normalize(pattern) == attribute {
			return tfschema.At(tfschema.Normalize(field)).Name
		}
	}
	return ""
}

// A Holder is one block of the spec.
type Holder struct {
	object.Node
	// At is its place for Terraform.
	At object.Path
}

// Holders returns each block that the spec has around an attribute.
func (f *Fields) Holders(part object.Node, attribute string) []Holder {
	if part.IsNil() {
		return nil
	}
	holders, names := []Holder{{Node: part}}, strings.Split(attribute, ".")
	for i, blockName := range names[:len(names)-1] {
		s := f.Schema(strings.Join(names[:i+1], "."))
		var below []Holder
		for _, h := range holders {
			below = append(below, h.blocks(blockName, s)...)
		}
		holders = below
	}
	return holders
}

func (h Holder) blocks(blockName string, s *schema.Schema) (found []Holder) {
	field, at := h.Field(object.InTerraform, blockName), h.At.Then(object.Field(blockName))
	switch {
	case s == nil || field.IsNil():
		return nil
	case field.Kind() == object.Struct && tfschema.IsCollection(s.Type):
		return []Holder{{field, at.Then(object.Index(0))}}
	case field.Kind() == object.Struct:
		return []Holder{{field, at}}
	}
	for element := range field.Children() {
		step, _ := element.Step(object.InTerraform)
		if !step.InList() {
			step = object.Field(step.Name()) // As upjet spells a key, and as the record of secrets has it.
		}
		if !element.IsNil() {
			found = append(found, Holder{element, at.Then(step)})
		}
	}
	return found
}
