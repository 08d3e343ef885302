package lifecycle

import (
	"maps"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// fixtures is a plugin's file in testdata. Its text may have these variables:
//
//	${name}         the object's name, which is the resource's with hyphens
//	${self.field}   a field of its status.atProvider, in a look
//	${other.field}  one of a given object, which it then waits for
//	${word}         a value of the vendor's, or a PEM of newPEMs
type fixtures struct {
	Version, SDK string
	// Given objects are there for the kinds to use. They are never edited or deleted, so each kind fails alone.
	Given map[string]given
	Kinds map[string]fixture

	// Cannot lists the resources that cannot run here, and Unwritten those that could and have no fixture.
	Cannot, Unwritten reasons
	// These list by whose fault it is. They keep their fixtures, for -only.
	TypedrefFails, PluginFails reasons
}

// reasons lists resources by a sentence of the docs' page.
type reasons map[string][]string

func (r reasons) resources() []string {
	return slices.Concat(slices.Collect(maps.Values(r))...)
}

type given struct {
	Resource    string
	ForProvider fields
}

// fields is part of a manifest. In place of a …SecretRef it has what the Secret holds: a key's text, or a map for a whole Secret.
type fields = map[string]any

type fixture struct {
	ForProvider fields
	// Edit is a merge patch of ForProvider.
	Edit fields
	// Replace allows a replacement, for an edit that the plugin cannot make in place.
	Replace bool
	// Shows is what status.atProvider has after the edit, if that is not the edit itself.
	Shows fields

	// Look asks the vendor about the object, in the vendor's own terms. Unseen says why there is no way to.
	Look, Unseen string
	// Has is part of the answer after the edit.
	Has    string
	Leaves remains
}

// remains is what the plugin's deletion leaves at the vendor.
type remains string

const (
	leavesNothing remains = ""
	// leavesRest is for a part of another object, and for settings that go back to their defaults.
	leavesRest remains = "rest"
	// leavesAll is for a plugin that only forgets the object.
	leavesAll remains = "all"
)

func readFixtures(t *testing.T, plugin string) (f fixtures) {
	t.Helper()
	// In two steps, since a strict reading takes a key that overrides a merged one for a duplicate.
	text, err := yaml.YAMLToJSON([]byte(testmod.Read(t, "testdata", plugin+".yaml")))
	rig.Must(t, err)
	rig.Must(t, yaml.UnmarshalStrict(text, &f))
	return f
}

func (f fixtures) failing() []string {
	return slices.Concat(f.TypedrefFails.resources(), f.PluginFails.resources())
}

// passing returns the resources that must pass.
func (f fixtures) passing() []string {
	failing := f.failing()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.Kinds)), func(name string) bool { return slices.Contains(failing, name) })
}

// resources has a name twice if it has two reasons, or a fixture and a reason not to run.
func (f fixtures) resources() []string {
	return slices.Sorted(slices.Values(slices.Concat(f.passing(), f.failing(), f.Cannot.resources(), f.Unwritten.resources())))
}
