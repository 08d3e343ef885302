package declared

import (
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/text/spell"
)

// A sensitive is an attribute that is only in the connection Secret.
type sensitive struct {
	// path is Terraform's, with Every after each list.
	path   object.Path
	isJSON bool
}

func sensitivesOf(blank resource.Managed) (all []sensitive) {
	isJSON := map[string]bool{}
	if upjets, ok := blank.(interface{ GetConnectionDetailsMapping() map[string]string }); ok {
		for path := range upjets.GetConnectionDetailsMapping() {
			isJSON[path] = false
		}
	}
	if carrier, ok := blank.(interface{ TypedrefFields() map[string]string }); ok {
		carriages := carrier.TypedrefFields()
		for path, text := range carriages {
			if carriage, _ := fieldspec.Carriage(text).Split(); carriage.IsSecret() {
				isJSON[withEvery(path, carriages)] = carriage == fieldspec.CarrySecret
			}
		}
	}

	for _, text := range slices.Sorted(maps.Keys(isJSON)) {
		path, _ := object.ParseFieldPath(text) // It was generated.
		all = append(all, sensitive{path, isJSON[text]})
	}
	return all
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

// keyOf returns the key that upjet gives a place at or in the attribute, and none for any other.
func (s sensitive) keyOf(steps object.Path) (lookup.SecretKey, error) {
	name, inside, isHere := s.follow(steps)
	switch {
	case !isHere:
		return lookup.SecretKey{}, nil
	case len(inside) == 0:
		return lookup.SecretKey{Name: name, IsJSON: s.isJSON}, nil
	case s.isJSON || len(inside) > 1 || inside[0].IsEvery():
		return lookup.SecretKey{}, errors.New("it is sensitive, and its connection Secret has no key for that part: " +
			"name the attribute itself, or one element of a list or a map of strings")
	}

	element := object.KeyOf(inside[0])
	if !s.path.Last().IsEvery() {
		name = strings.TrimSuffix(name, "s")
	} else if strings.Contains(element, ".") {
		return lookup.SecretKey{Name: name + "..." + element + "..."}, nil
	}
	return lookup.SecretKey{Name: name + "." + element}, nil
}

// follow returns the attribute's own key, and the steps that go on inside it.
func (s sensitive) follow(steps object.Path) (key string, inside object.Path, isHere bool) {
	key = "attribute"
	for i, want := range s.path {
		switch {
		case want.IsEvery() && i == len(s.path)-1:
		case want.IsEvery() && (len(steps) == 0 || !steps[0].InList()):
			key += ".0" // The manifest has an object for the list of one.
		case want.IsEvery():
		default:
			for len(steps) > 0 && steps[0].InList() {
				key, steps = key+"."+object.KeyOf(steps[0]), steps[1:]
			}
			if len(steps) == 0 || spell.Fold(strings.TrimSuffix(steps[0].Name(), secretSuffix)) != spell.Fold(want.Name()) {
				return "", nil, false
			}
			key, steps = key+"."+want.Name(), steps[1:]
		}
	}
	return key, steps, true
}
