package discover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/comments"
	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
	"github.com/typedref/typedref/pkg/types"
)

// A field is a Terraform field as upjet's type builder puts it in the CRD.
type field struct {
	terraform, json string
	shape           types.Shape
	// embedded is a list of at most one element that the CRD has as that element.
	embedded bool
	// An element is a block of fields, a collection, a primitive, or with none of
	// them set, dynamic.
	block     []field
	inner     *field
	primitive types.Elem
	// folded is set instead for a field that the CRD has as JSON.
	folded *schema.Schema

	// identifies is set when a wrong value would point at another object, and
	// mandatory when the CRD wants a value even under Observe.
	identifies, mandatory bool
}

// specFields returns the top-level fields that manifests get: those that
// identify the object, and the required primitives, which providers assume.
func (k *Kind) specFields() ([]field, error) {
	r := k.resource
	var fields []field
	for _, tf := range slices.Sorted(maps.Keys(r.TerraformResource.Schema)) {
		s := r.TerraformResource.Schema[tf]
		if s == nil {
			continue
		}
		_, inIdentity := k.identity[tf]
		// The template of an external name can read below a field.
		identifies := inIdentity || slices.ContainsFunc(r.ExternalName.IdentifierFields, func(path string) bool {
			return path == tf || strings.HasPrefix(path, tf+".")
		})
		required := !s.Optional && !s.Computed || slices.Contains(r.RequiredFields(), tf)
		_, referenced := r.References[tf]
		mandatory := required && !referenced && slices.Contains(r.ExternalName.IdentifierFields, tf)
		if mandatory && k.isSensitive(tf) && !slices.Contains(r.ExternalName.OmittedFields, tf) {
			return nil, errors.Errorf("the CRD requires a Secret for the sensitive identifier %s, which discovery never writes: "+
				"write these manifests by hand", tf)
		}
		isOutput := tf == "id" && !fieldspec.TraitsOf(r).IDIsArgument
		if isOutput || !k.inSpec(tf, s) || !identifies && (!required || tfschema.GoType(s.Type) == "") {
			continue
		}
		f, err := tfschema.Fold(tfschema.Node{Name: tf, Path: tf, Schema: s}, tfschema.Generated, k.field)
		if err != nil {
			return nil, err
		}
		f.identifies, f.mandatory = identifies, mandatory
		fields = append(fields, f)
	}
	return fields, nil
}

func (k *Kind) inSpec(path string, s *schema.Schema) bool {
	return s != nil && !k.sensitiveAt(path, s) && k.changes[path].Form != fieldspec.Omitted &&
		(s.Optional || !s.Computed) && !slices.Contains(k.resource.ExternalName.OmittedFields, path)
}

func (k *Kind) field(n tfschema.Node, children []tfschema.Child[field]) field {
	s, f := n.Schema, field{terraform: n.Path[strings.LastIndex(n.Path, ".")+1:]}
	if s == nil {
		return f
	}
	f.json = name.NewFromSnake(cmp.Or(k.changes[n.Path].Alias, f.terraform)).LowerCamelComputed
	if c, err := comments.New(s.Description); err == nil && c.FieldJSONTag != nil && c.FieldJSONTag.Name() != "" {
		f.json = c.FieldJSONTag.Name()
	}
	if k.changes[n.Path].Form == fieldspec.JSON && !n.IsElement {
		f.folded = s
		return f
	}
	switch s.Type {
	case schema.TypeList, schema.TypeSet:
		f.shape, f.embedded = types.List, k.resource.SchemaElementOptions.EmbeddedObject(n.Path)
	case schema.TypeMap:
		f.shape = types.Map
	case tfjson.SchemaTypeObject:
	default:
		f.primitive = k.retyped(n.Path, types.Elem(tfschema.GoType(s.Type)))
		return f
	}
	if tfschema.Block(s) != nil {
		f.block = []field{}
	}
	for _, c := range children {
		if c.IsElement {
			f.inner = &c.Value
		} else if k.inSpec(c.Path, c.Schema) {
			f.block = append(f.block, c.Value)
		}
	}
	return f
}

// retyped returns the type that the author or the Plan gives a field.
func (k *Kind) retyped(path string, t types.Elem) types.Elem {
	if override := k.resource.FieldTypeOverride(path).ParameterTypeOverride; override != nil {
		if goType := strings.TrimPrefix(override.String(), "*"); tfschema.Fillable(goType) {
			return types.Elem(goType)
		}
	}
	for _, r := range k.builder.retypes {
		if r.Resource == k.resource.Name && r.Path == path {
			return r.To.Elem
		}
	}
	return t
}

func (k *Kind) forProvider(o Object) (map[string]any, error) {
	out := map[string]any{}
	for _, f := range k.fields {
		var v any
		var err error
		if in := o.attribute(f.terraform); !isEmpty(in) {
			v, err = f.convert(in)
		}
		switch {
		case err != nil && f.identifies:
			return nil, errors.Wrapf(err, "cannot write spec.forProvider.%s", f.json)
		case err == nil && v != nil:
			out[f.json] = v
		case f.mandatory:
			return nil, errors.Errorf("the CRD requires spec.forProvider.%s and the result has no %s: have the list resource return it",
				f.json, f.terraform)
		}
	}
	return out, nil
}

// convert returns a Terraform value in the CRD's form, or nil for none.
func (f field) convert(v any) (any, error) {
	list, isList := v.([]any)
	object, isObject := v.(map[string]any)
	switch {
	case v == nil, f.embedded && isList && len(list) == 0:
		return nil, nil
	case f.folded != nil:
		return withNumbers(tfvalue.Arguments(v, f.folded), frameworkNumber), nil
	case f.shape == types.Scalar:
		return f.element(v)
	case f.embedded && len(list) == 1:
		return f.element(list[0])
	case f.shape == types.List && isList && !f.embedded:
		out := make([]any, 0, len(list))
		for _, e := range list {
			e, err := f.element(e)
			if err != nil {
				return nil, err
			}
			if e != nil {
				out = append(out, e)
			}
		}
		return out, nil
	case f.shape == types.Map && isObject:
		out := make(map[string]any, len(object))
		for key, e := range object {
			e, err := f.element(e)
			if err != nil {
				return nil, err
			}
			if e != nil {
				out[key] = e
			}
		}
		return out, nil
	}
	return nil, f.misshapen()
}

// misshapen shows no value, which could have a sensitive one inside.
func (f field) misshapen() error {
	return errors.Errorf("%s does not have the schema's shape: use the schema of the provider that ran the list", f.terraform)
}

func (f field) element(v any) (any, error) {
	switch {
	case v == nil:
		return nil, nil
	case f.inner != nil:
		return f.inner.convert(v)
	case f.primitive != "":
		return primitive(v, f.primitive)
	case f.block == nil:
		return nil, errors.Errorf("%s is dynamic, so the schema does not say what it holds: write this manifest by hand", f.terraform)
	}
	object, ok := v.(map[string]any)
	if !ok {
		return nil, f.misshapen()
	}
	out := map[string]any{}
	for _, child := range f.block {
		v, err := child.convert(object[child.terraform])
		if err != nil {
			return nil, errors.Wrap(err, child.json)
		}
		if v != nil {
			out[child.json] = v
		}
	}
	return out, nil
}

func primitive(v any, goType types.Elem) (any, error) {
	t := cty.Number
	switch goType {
	case types.String:
		t = cty.String
	case types.Bool:
		t = cty.Bool
	}
	text, err := primitiveText(v, t)
	if err != nil {
		return nil, errors.Errorf("%v: use the schema of the provider that ran the list", err)
	}
	if t == cty.String {
		return text, nil
	}
	if t == cty.Bool {
		return text == "true", nil
	}
	n, notInt64 := number.Int64(text)
	if goType == types.Int64 {
		if notInt64 != nil {
			return nil, errors.Errorf("%s does not fit the field's int64: "+
				"change the field's type in the provider, or leave the object out of the list", text)
		}
		return n, nil
	}
	f, err := number.Float64(text)
	switch {
	case err != nil:
		return nil, errors.Errorf("%s does not fit the field's float64, since %v: "+
			"set the type of the field to int64, or leave the object out of the list", text, err)
	case notInt64 == nil:
		return n, nil // As an unstructured object has a whole number.
	}
	return f, nil
}
