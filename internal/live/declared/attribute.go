package declared

import (
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/text/spell"
)

// An attribute is what is read of a target.
type attribute struct {
	// path is Terraform's, and many is set when it goes through every element of a list.
	path object.Path
	many bool
	// secret is set instead for a sensitive one.
	secret lookup.SecretKey
}

// findAttribute takes the manifest's spelling, and Terraform's too.
func findAttribute(blank resource.Managed, text string) (a attribute, err error) {
	steps, err := object.ParseFieldPath(text)
	if err != nil || len(steps) == 0 {
		return a, errors.New("that is no path: write one such as name, ports[0] or tags[team]")
	}
	secrets := sensitivesOf(blank)
	for _, s := range secrets {
		a.secret, err = s.keyOf(steps)
		if err != nil || a.secret.Name != "" {
			return a, err
		}
	}

	n := object.Root(blank).AtProvider()
	for _, step := range steps {
		n, err = a.enter(n, step, secrets)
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

func (a *attribute) enter(n object.Node, step object.Step, secrets []sensitive) (object.Node, error) {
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
	for _, s := range secrets {
		if all := strings.Split(s.path.Attribute(), "."); strings.Join(all[:len(all)-1], ".") == a.path.Attribute() {
			names = append(names, all[len(all)-1])
		}
	}
	return n, errors.Errorf("it has no %q: %s", step.Name(),
		spell.Hint(step.Name(), names, "use a field of its status.atProvider, or leave attribute out for its external name"))
}
