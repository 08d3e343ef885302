package reference

import (
	gotypes "go/types"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types"
)

// bind checks one reference: its field, its options, its targets and their
// sources. It returns nil when any of them is unsound.
func (p *planner) bind(r *resource, key string) *draft {
	ref, path := r.References[key], types.Normalize(key)
	at := p.at(r.name, path)
	spec, err := refspec.Decode(ref.Extractor)
	if err != nil {
		at.fail("%v: build it with the helpers of pkg/config", err)
		return nil
	}
	spec = withKinds(ref, spec)
	d := &draft{field: fieldOf(at, r, path)}
	d.Binding = Binding{
		Resource: r.name, Group: r.group, Path: path, Type: d.field.Type, Go: d.field.Go,
		Required: d.field.Required, KeepFloat64: spec.KeepFloat64 || (p.keepFloat64 && !spec.Int64), Reference: ref, Options: spec,
	}
	if !at.failed {
		checkOptions(at, spec, d.field)
		if form := r.form(path); (spec.Int64 && form == fieldspec.Float64) || (spec.KeepFloat64 && form == fieldspec.Int64) {
			at.fail("the field's type contradicts its reference's int64 or keepFloat64: keep one")
		}
	}
	for _, choice := range choicesOf(at, ref, spec) {
		target, to, found := p.findTarget(at, r, choice)
		if !found {
			continue
		}
		src := readSource(at, to, choice.Source)
		checkConversion(at, d.field, src)
		checkLists(at, d.field, spec, src)
		target.Source = src.describe()
		d.Targets, d.sources = append(d.Targets, target), append(d.sources, src)
	}
	if spec.AnyOf != nil {
		nameKinds(at, d.Targets)
	}
	if at.failed {
		return nil
	}
	return d
}

// fieldOf returns the field to fill. It is zero when there is none.
func fieldOf(at *site, r *resource, path string) types.Field {
	f, err := r.schema.Lookup(path)
	switch {
	case err != nil:
		at.drop("%v", err)
	case f.Omitted:
		at.drop("the field is not in the CRD, as with any of ExternalName.OmittedFields: remove the reference, or stop omitting the field")
	case f.Computed:
		at.drop("the field is computed only, so nothing can set it: remove the reference")
	case f.Sensitive:
		at.drop("the field is sensitive, so its value comes from a Secret: remove the reference, or set sensitive to false on the field")
	case f.JSON:
		at.fail("the field is carried as JSON, in which references have no place: remove the reference, or stop folding the block")
	case f.Type == cty.DynamicPseudoType:
		at.fail("the field is dynamic, so there is no type to convert to: remove the reference")
	case f.Type.IsCollectionType() && f.Type.ElementType().IsCollectionType():
		at.fail("the field is a %s, and references cannot fill a list of lists or any other nested collection: remove the reference",
			typeexpr.TypeString(f.Type))
	case f.Go.Elem == "":
		at.fail("the field is a block, not a value: put the reference on a field inside it")
	case r.SchemaElementOptions.EmbeddedObject(path):
		at.fail("the field is a list of values that is marked as an embedded object: remove that mark or the reference")
	case hasOwnType(r, f):
		at.fail("OverrideScalarFieldType gives the field the type %s, which references cannot fill: "+
			"remove the override, and use Int64() if it was there for an integer",
			r.FieldTypeOverride(path).ParameterTypeOverride)
	default:
		f.Go.Elem, _ = generatedElem(r, f)
		return f
	}
	return types.Field{}
}

// generatedElem returns a field's element type after the author's override,
// and whether there is one. It is empty for a type of the author's own.
func generatedElem(r *resource, f types.Field) (elem types.Elem, overridden bool) {
	override, overridden := r.override(f.Path)
	if !overridden {
		return f.Go.Elem, false
	}
	if ptr, ok := override.(*gotypes.Pointer); ok {
		elem = types.Elem(ptr.Elem().String())
	}
	if !tfschema.Fillable(string(elem)) {
		elem = ""
	}
	return elem, true
}

func (r *resource) override(path string) (gotypes.Type, bool) {
	t := r.FieldTypeOverride(path).ParameterTypeOverride
	return t, t != nil
}

// hasOwnType reports whether the author gave a field a type that references cannot fill.
func hasOwnType(r *resource, f types.Field) bool {
	elem, overridden := generatedElem(r, f)
	return overridden && elem == ""
}

func checkOptions(at *site, spec refspec.Spec, f types.Field) {
	is := typeexpr.TypeString(f.Type)
	switch {
	case spec.Append && f.Go.Shape == types.Scalar:
		at.fail("append needs a list or a set, and the field is a %s: remove append", is)
	case spec.Append && f.Go.Shape == types.Map:
		at.add(Warning, "append changes nothing on a map, which always keeps its literal keys: remove append")
	}
	if spec.Join != nil && (f.Go.Shape != types.Scalar || f.Go.Elem != types.String) {
		at.fail("join makes one string, and the field is a %s: remove join", is)
	}
	switch {
	case spec.Int64 && spec.KeepFloat64:
		at.fail("int64 and keepFloat64 contradict each other: keep one")
	case spec.Int64 && !isNumber(f.Go.Elem):
		at.fail("int64 needs a number, and the field is a %s: remove int64", is)
	}
}

func isNumber(e types.Elem) bool {
	return e == types.Int64 || e == types.Float64
}
