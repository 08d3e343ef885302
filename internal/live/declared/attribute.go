package declared

import (
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/text/spell"
)

// An attribute is what is read of a target.
type attribute struct {
	// path is Terraform's, and many is set when it goes through every element of a list.
	path object.Path
	many bool
	// secretKey is set instead for a sensitive one. It is a key of the connection Secret.
	secretKey string
}

// findAttribute takes the manifest's spelling, and Terraform's too.
func findAttribute(blank resource.Managed, text string) (a attribute, err error) {
	steps, err := object.ParseFieldPath(text)
	if err != nil || len(steps) == 0 {
		return a, errors.New("that is no path: write one such as name, ports[0] or tags[team]")
	}
	sensitive := sensitivePaths(blank)
	for _, pattern := range sensitive {
		a.secretKey = secretKey(pattern, steps)
		if a.secretKey != "" {
			return a, nil
		}
	}

	n := object.Root(blank).AtProvider()
	for _, step := range steps {
		n, err = a.enter(n, step, sensitive)
		if err != nil {
			return a, err
		}
	}
	if n.Kind() == object.List {
		n, _ = a.enter(n, object.Every(), nil)
	}
	if n.Kind() != object.Primitive {
		return a, errors.New("it is not a string, a number or a bool: name one that is")
	}
	return a, nil
}

func (a *attribute) enter(n object.Node, step object.Step, sensitive []object.Path) (object.Node, error) {
	switch kind := n.Kind(); {
	case kind == object.Map && !step.IsEvery():
		a.path = a.path.Then(object.Key(object.KeyOf(step)))
		return n.Element(a.path.Last()), nil
	case kind == object.List && step.InList():
		a.path, a.many = a.path.Then(step), a.many || step.IsEvery()
		return n.Element(object.Index(0)), nil
	case kind == object.List:
		return n, errors.Errorf("%s is in a list: put [0] or [*] before it", step.Name())
	case kind != object.Struct || step.InList():
		return n, errors.Errorf("status has nothing at %s: end the path before that", object.Path{step})
	}

	var names []string
	for f := range n.Fields() {
		if f.Name(object.InManifest) == step.Name() || f.Name(object.InTerraform) == step.Name() {
			a.path = a.path.Then(object.Field(f.Name(object.InTerraform)))
			return f, nil
		}
		names = append(names, f.Name(object.InManifest))
	}
	for _, pattern := range sensitive {
		if all := strings.Split(pattern.Attribute(), "."); strings.Join(all[:len(all)-1], ".") == a.path.Attribute() {
			names = append(names, all[len(all)-1])
		}
	}
	return n, errors.Errorf("it has no %q: %s", step.Name(),
		spell.Hint(step.Name(), names, "use a field of its status.atProvider, or leave attribute out for its external name"))
}

// sensitivePaths are Terraform's, with Every after each list.
func sensitivePaths(blank resource.Managed) (paths []object.Path) {
	texts := map[string]string{}
	if upjets, ok := blank.(interface{ GetConnectionDetailsMapping() map[string]string }); ok {
		maps.Copy(texts, upjets.GetConnectionDetailsMapping())
	}
	if carrier, ok := blank.(interface{ TypedrefFields() map[string]string }); ok {
		carriages := carrier.TypedrefFields()
		for path, carriage := range carriages {
			if fieldspec.Carriage(carriage).IsSecret() {
				texts[withEvery(path, carriages)] = carriage
			}
		}
	}

	for _, text := range slices.Sorted(maps.Keys(texts)) {
		path, _ := object.ParseFieldPath(text) // It was generated.
		paths = append(paths, path)
	}
	return paths
}

// withEvery spells a path as upjet's are.
func withEvery(path string, carriages map[string]string) string {
	names := strings.Split(path, ".")
	spelt := slices.Clone(names)
	for i := range names {
		if fieldspec.Carriage(carriages[strings.Join(names[:i+1], ".")]) == fieldspec.CarryList {
			spelt[i] += "[*]"
		}
	}
	return strings.Join(spelt, ".")
}

// secretKey spells a place at or in a sensitive field as upjet does, and returns "" for any other.
func secretKey(pattern, steps object.Path) string {
	key := "attribute"
	for i, want := range pattern {
		switch {
		case want.IsEvery() && i == len(pattern)-1:
		case want.IsEvery() && (len(steps) == 0 || !steps[0].InList()):
			key += ".0" // The manifest has an object for the list of one.
		case want.IsEvery():
		default:
			for len(steps) > 0 && steps[0].InList() {
				key, steps = key+"."+object.KeyOf(steps[0]), steps[1:]
			}
			if len(steps) == 0 || fold(strings.TrimSuffix(steps[0].Name(), secretSuffix)) != fold(want.Name()) {
				return ""
			}
			key, steps = key+"."+want.Name(), steps[1:]
		}
	}

	for _, step := range steps {
		if strings.Contains(step.Name(), ".") {
			key += "..." + step.Name() + "..."
		} else {
			key += "." + object.KeyOf(step)
		}
	}
	return key
}
