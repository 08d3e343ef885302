package declared

import (
	"reflect"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/text/spell"
)

const secretSuffix = "SecretRef"

// A Field is the place that a reference fills.
type Field struct {
	// At is its path in the object, as the record spells one.
	At string
	// Path leads there from forProvider. Inside ends it, if it goes on into JSON or into a secret.
	Path, Inside object.Path

	Type lookup.Type
	// Many is set for a list, and IsUntyped where the Go type does not say what Terraform takes.
	Many, IsSensitive, IsUntyped bool
}

// Own returns the path of the Go field.
func (f *Field) Own() object.Path {
	return f.Path[:len(f.Path)-len(f.Inside)]
}

func findField(mg resource.Managed, text string) (f Field, err error) {
	steps, err := object.ParseFieldPath(text)
	if err != nil || len(steps) == 0 {
		return f, errors.New("that is no path: write one such as port, rule[0].port or labels[team]")
	}

	n := object.Root(mg).ForProvider()
	for len(steps) > 0 && !f.IsUntyped {
		n, err = enter(n, steps[0])
		if err != nil {
			return f, err
		}
		steps = steps[1:]
		f.IsSensitive = isSecretRef(n)
		f.IsUntyped = f.IsSensitive || n.Kind() == object.JSON
	}

	whole := n.Path(object.InManifest).Then(steps...)
	f.At, f.Path, f.Inside = whole.Quoted(), whole[len(object.Root(mg).ForProvider().Path(object.InManifest)):], steps
	return f, f.readType(n)
}

func enter(n object.Node, step object.Step) (object.Node, error) {
	here := n.Path(object.InManifest).Last().Name()
	switch kind := n.Kind(); {
	case step.IsEvery():
		return n, errors.New("a reference fills one place: write an index or a key for *")
	case kind == object.Map:
		return n.Element(object.Key(object.KeyOf(step))), nil
	case kind == object.List && n.Element(object.Index(0)).Kind() == object.Primitive:
		return n, errors.Errorf("%s is a list of values, which is filled whole: end the path there, and give from their targets", here)
	case kind == object.List && !step.InList():
		return n, errors.Errorf("%s is a list: choose an element, as in %[1]s[0].%[2]s", here, step.Name())
	case kind == object.List && step.Index() > n.Elem().Len():
		return n, errors.Errorf("%s has %s in forProvider: add those before this one, if only as {}",
			here, spell.Count(n.Elem().Len(), "element"))
	case kind == object.List:
		return n.Element(step), nil
	case kind == object.Struct && step.InList():
		return n, errors.Errorf("%s is no list: remove the index", here)
	case kind == object.Struct:
		return argument(n, step.Name())
	}
	return n, errors.Errorf("%s is a value, with nothing inside: end the path there", here)
}

// argument finds a sensitive one with or without its suffix.
func argument(block object.Node, name string) (object.Node, error) {
	var names []string
	for f := range block.Fields() {
		if f.Name(object.InTerraform) == "" && !isSecretRef(f) {
			continue // A reference or a selector.
		}
		spelt := f.Name(object.InManifest)
		if spelt == name || (isSecretRef(f) && spelt == name+secretSuffix) {
			return f, nil
		}
		names = append(names, strings.TrimSuffix(spelt, secretSuffix))
	}
	return block, errors.Errorf("the kind has no argument %q there: %s",
		name, spell.Hint(name, names, "use one of "+strings.Join(spell.Few(names), ", ")))
}

func isSecretRef(n object.Node) bool {
	return n.Name(object.InTerraform) == "" && strings.HasSuffix(n.StructField().Name, secretSuffix)
}

func (f *Field) readType(n object.Node) error {
	f.Many = n.Kind() == object.List && len(f.Inside) == 0
	if f.IsUntyped {
		return nil
	}
	if f.Many {
		n = n.Element(object.Index(0))
	}

	const noValue = "the field is %s, and not a value or a list of values: name one inside it"
	switch kind := n.Elem().Kind(); {
	case kind == reflect.String:
		f.Type = lookup.String
	case kind == reflect.Bool:
		f.Type = lookup.Bool
	case kind == reflect.Int64:
		f.Type = lookup.Int64
	case kind == reflect.Float64:
		f.Type = lookup.Float64
	case n.Kind() == object.Map && !f.Many:
		return errors.Errorf("the field is a map: name a key, as in %s[team]", f.Path)
	case n.Kind() == object.Struct:
		return errors.Errorf(noValue, "a block")
	default:
		return errors.Errorf(noValue, "a nested collection")
	}
	return nil
}
