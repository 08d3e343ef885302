package referenced

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/spell"
)

// inside follows a path into a field that has no Go type of its own, where names and shapes are Terraform's.
func inside(s *schema.Schema, path object.Path) (*schema.Schema, error) {
	for _, step := range path {
		block := tfschema.Block(s)
		isList := s.Type == schema.TypeList || s.Type == schema.TypeSet
		switch {
		case s.Type == tfjson.SchemaTypeDynamic || tfschema.IsAny(block):
			return &schema.Schema{Type: tfjson.SchemaTypeDynamic}, nil
		case step.IsEvery() || step.Index() > mostElements:
			return nil, errors.Errorf("%s is no place that a reference can fill: write an index of at most %d", object.Path{step}, mostElements)
		case isList && (!step.InList() || block == nil):
			return nil, errors.New("there is a list on the way: fill it whole, or if it has blocks, choose one by its index")
		case tfschema.IsCollection(s.Type):
			s = cmp.Or(tfschema.Elem(s), &schema.Schema{Type: tfjson.SchemaTypeObject, Elem: block})
		case block == nil:
			return nil, errors.Errorf("there is nothing at %s, inside a value: end the path before that", object.Path{step})
		case tfschema.Referable(block)[step.Name()] == nil:
			names := slices.Collect(maps.Keys(tfschema.Referable(block)))
			return nil, errors.Errorf("there is no field %q: %s", object.KeyOf(step), spell.Hint(step.Name(), names, "use Terraform's name"))
		default:
			s = tfschema.Referable(block)[step.Name()]
		}
	}
	return s, nil
}

// mostElements bounds the blocks that an index makes on its way.
const mostElements = 1000

// typed returns nil when there is no value. With shows, an error may quote one.
func (r resolved) typed(texts []string, shows bool) (any, error) {
	element, isList := r.leaf, r.leaf.Type == schema.TypeList || r.leaf.Type == schema.TypeSet
	if isList {
		element = tfschema.Elem(r.leaf)
	}
	isDynamic := element != nil && element.Type == tfjson.SchemaTypeDynamic
	switch {
	case r.IsUntyped && !isDynamic && (element == nil || tfschema.GoType(element.Type) == ""):
		return nil, errors.New("the field is not a value or a list of values: name one inside it")
	case r.IsUntyped && r.Many && !isList && !isDynamic:
		return nil, errors.New("the field takes one value, and from has several targets: keep one, or add a format")
	}

	values := []any{}
	for _, text := range texts {
		v, err := convert(text, r.typeOf(element, text))
		switch {
		case err != nil && shows:
			return nil, errors.Wrapf(err, "cannot use %s as %s", decide.Quote(text), r.typeOf(element, text))
		case err != nil:
			return nil, errors.Errorf("cannot use the value, which is not shown, as %s: refer to another", r.typeOf(element, text))
		}
		values = append(values, v)
	}

	switch {
	case r.Many || isList:
		return values, nil
	case len(values) == 0:
		return nil, nil
	}
	return values[0], nil
}

// typeOf asks the schema where there is no Go type. Any number that is exact will do there.
func (r resolved) typeOf(element *schema.Schema, text string) lookup.Type {
	switch {
	case !r.IsUntyped:
		return r.Type
	case element.Type == schema.TypeBool:
		return lookup.Bool
	case element.Type == schema.TypeInt || (element.Type == schema.TypeFloat && number.IsInteger(text)):
		return lookup.Int64
	case element.Type == schema.TypeFloat:
		return lookup.Float64
	}
	return lookup.String
}

func convert(text string, to lookup.Type) (any, error) {
	s, err := lookup.Convert(text, to)
	switch {
	case err != nil:
		return nil, err
	case to == lookup.String:
		return s.Text, nil
	case to == lookup.Bool:
		return s.Text == "true", nil
	}
	return number.Native(json.Number(s.Text)), nil
}
