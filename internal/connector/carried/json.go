package carried

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
	"github.com/typedref/typedref/internal/text/spell"
)

// AuthorsConversions leaves out upjet's own for dynamic values, whose work is done
// here. That one takes a list's type from its first element, and puts the type
// into the CLI's configuration, where it becomes part of the value.
func (f *Fields) AuthorsConversions(all []config.TerraformConversion) []config.TerraformConversion {
	if len(f.json) == 0 {
		return all
	}
	upjets := reflect.TypeOf(config.NewTFDynamicValueConversion())
	return slices.DeleteFunc(slices.Clone(all), func(t config.TerraformConversion) bool { return reflect.TypeOf(t) == upjets })
}

func (f *Fields) jsonPlaces(m map[string]any) iter.Seq[tfvalue.Place] {
	return func(yield func(tfvalue.Place) bool) {
		for _, attribute := range f.json {
			for place := range tfvalue.Places(m, f.block, attribute) {
				if !yield(place) {
					return
				}
			}
		}
	}
}

// hidden starts the key of a folded block while the author's conversions run.
const hidden = "#folded:"

// HideFolded keeps each folded block from the author's conversions. Those would embed its
// lists of one, and its JSON is to stay Terraform's.
func (f *Fields) HideFolded(m map[string]any) {
	for p := range f.jsonPlaces(m) {
		if tfschema.Block(p.Schema) != nil {
			p.Object[hidden+p.Name] = p.Value()
			delete(p.Object, p.Name)
		}
	}
}

// ShowFolded undoes HideFolded, wherever the conversions have moved the blocks.
func (f *Fields) ShowFolded(m map[string]any) {
	if len(f.json) > 0 {
		showFolded(m)
	}
}

func showFolded(v any) {
	list, _ := v.([]any)
	for _, element := range list {
		showFolded(element)
	}
	byName, _ := v.(map[string]any)
	for _, key := range slices.Collect(maps.Keys(byName)) {
		if name, isHidden := strings.CutPrefix(key, hidden); isHidden {
			byName[name] = byName[key]
			delete(byName, key)
		} else {
			showFolded(byName[key])
		}
	}
}

// Send gives the JSON fields the form that Terraform reads. A deletion whose spec
// is refused does without those that are wrong.
func (f *Fields) Send(parameters map[string]any, refused bool) {
	f.ShowFolded(parameters)
	for p := range f.jsonPlaces(parameters) {
		if refused && tfvalue.Check(p.Value(), p.Schema) != nil {
			delete(p.Object, p.Name)
		} else {
			p.Object[p.Name] = f.Sendable(p.Value(), p.Schema)
		}
	}
}

// Receive gives the JSON fields of a state the form that status has, and hides the folded ones.
// It returns the attributes with a dynamic value that the spec could hold only as a string.
func (f *Fields) Receive(state map[string]any) (untyped []string) {
	for p := range f.jsonPlaces(state) {
		plain := f.FromState(p.Value(), p.Schema)
		if tfvalue.HasUntypedPastInt64(plain, p.Schema) {
			untyped = append(untyped, p.Path[0].Name())
		}
		p.Object[p.Name] = tfvalue.Map(tfvalue.Shown(plain, p.Schema), quotePastInt64)
	}
	f.HideFolded(state)
	return untyped
}

func quotePastInt64(v any) any {
	if text, _ := number.LargeText(v); tfvalue.IsPastInt64(text) {
		return text
	}
	return v
}

// Check refuses a JSON field that does not have its Terraform type, which the
// API server knows nothing of.
func (f *Fields) Check(parameters map[string]any) error {
	for _, attribute := range f.json {
		err := f.check(parameters, attribute, tfvalue.Check)
		// Terraform gives the objects of a collection around it one type too.
		for i, letter := range attribute {
			if letter == '.' && err == nil {
				err = f.check(parameters, attribute[:i], tfvalue.CheckOneType)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Fields) check(parameters map[string]any, attribute string, find func(any, *schema.Schema) *tfvalue.Mismatch) error {
	for p := range tfvalue.Places(parameters, f.block, attribute) {
		if m := find(p.Value(), p.Schema); m != nil {
			return errors.Errorf("%s: %s is not %s: %s", p.Path.Then(m.Path...), spell.Brief(m.Value), m.Want, cmp.Or(m.Hint, m.Fix))
		}
	}
	return nil
}

// TrimLateInitialized leaves only arguments in the JSON of a field that late
// initialization has just copied from status.
func (f *Fields) TrimLateInitialized(field object.Node) {
	if len(f.json) == 0 {
		return
	}
	for n := range field.All() {
		if n.Kind() != object.JSON {
			continue
		}
		attribute := n.Path(object.InTerraform).Attribute()
		raw, _ := n.Value().Interface().(*extv1.JSON)
		if raw == nil || !slices.Contains(f.json, attribute) || f.Schema(attribute) == nil {
			continue
		}
		v, _ := number.Decode[any](raw.Raw) // It was encoded a moment ago.
		if arguments := tfvalue.Arguments(v, f.Schema(attribute)); arguments != nil {
			raw.Raw, _ = json.Marshal(arguments)
		}
	}
}
