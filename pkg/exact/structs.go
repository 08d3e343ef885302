package exact

import (
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// A specPlace is where a struct of the spec is, for Terraform and in the CRD.
type specPlace struct {
	terraform, crd fieldpath.Segments
}

func (p specPlace) step(terraform, crd fieldpath.Segment) specPlace {
	return specPlace{tfvalue.Step(p.terraform, terraform), tfvalue.Step(p.crd, crd)}
}

// eachStruct calls f for every element of the blocks that some Terraform names lead to.
func eachStruct(v reflect.Value, block *schema.Resource, names []string, at specPlace, f func(reflect.Value, specPlace)) {
	if v.Kind() != reflect.Struct || block == nil {
		return
	}
	if len(names) == 0 {
		f(v, at)
		return
	}
	goField, ok := byTerraformName(v, names[0])
	s := tfschema.Referable(block)[names[0]]
	if !ok || s == nil {
		return
	}
	at = at.step(fieldpath.Field(names[0]), fieldpath.Field(tagName(goField, "json")))
	below := func(v reflect.Value, at specPlace) {
		eachStruct(reflect.Indirect(v), tfschema.Block(s), names[1:], at, f)
	}
	switch v = v.FieldByIndex(goField.Index); {
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			below(v.Index(i), at.step(tfvalue.Index(i), tfvalue.Index(i)))
		}
	case v.Kind() == reflect.Map:
		for _, key := range sortedKeys(v) {
			below(v.MapIndex(key), at.step(fieldpath.Field(key.String()), fieldpath.Field(key.String())))
		}
	case tfschema.IsCollection(s.Type): // An embedded list of one.
		below(v, specPlace{tfvalue.Step(at.terraform, tfvalue.Index(0)), at.crd})
	default:
		below(v, at)
	}
}

func sortedKeys(m reflect.Value) []reflect.Value {
	return slices.SortedFunc(slices.Values(m.MapKeys()), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
}

func byTerraformName(v reflect.Value, name string) (reflect.StructField, bool) {
	if v.Kind() == reflect.Struct {
		for f := range v.Type().Fields() {
			if tagName(f, "tf") == name {
				return f, true
			}
		}
	}
	return reflect.StructField{}, false
}

// field returns a nested Go field of mg, or the zero Value when it has none.
func field(mg xpresource.Managed, names ...string) reflect.Value {
	v := reflect.ValueOf(mg)
	for _, name := range names {
		if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
			return reflect.Value{}
		}
		v = v.FieldByName(name)
	}
	return v
}

func tagName(f reflect.StructField, key string) string {
	name, _, _ := strings.Cut(f.Tag.Get(key), ",")
	return name
}
