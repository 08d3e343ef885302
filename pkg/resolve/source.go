package resolve

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/typedref/typedref/internal/live/lookup"
)

// A Source is a kind of target and the way to read a value from one: its
// external name, unless a method says otherwise. Methods return copies, and a
// Source is safe for concurrent use.
type Source struct {
	source *lookup.Source
}

// Kind is a kind whose Go type is taken from the client's scheme, so that API
// groups need not import each other.
func Kind(group, version, kind string) *Source {
	return &Source{lookup.Kind(group, version, kind)}
}

// Type is a kind of another module, given by an empty object and list.
func Type(object resource.Managed, list resource.ManagedList) *Source {
	return &Source{lookup.OfType(object, list)}
}

// ConfigMap is the key of a ConfigMap that a reference names.
func ConfigMap() *Source {
	return &Source{lookup.ConfigMap()}
}

// AnyOf lets each reference choose among Named sources. The first is the default.
func AnyOf(first *Source, rest ...*Source) *Source {
	choices := []*lookup.Source{first.source}
	for _, s := range rest {
		choices = append(choices, s.source)
	}
	return &Source{lookup.AnyOf(choices)}
}

// Named sets the kind by which users choose a source of an AnyOf.
func (s *Source) Named(kind string) *Source {
	return &Source{s.source.Named(kind)}
}

// Attributes reads Terraform attributes from the status, or else from the spec. A
// path such as servers[*] gives every element, and the other paths go with each.
func (s *Source) Attributes(paths ...string) *Source {
	return &Source{s.source.Attributes(paths...)}
}

// Status reads a Terraform attribute from the status alone.
func (s *Source) Status(path string) *Source {
	return &Source{s.source.Status(path)}
}

// Spec reads a Terraform argument from the spec alone.
func (s *Source) Spec(path string) *Source {
	return &Source{s.source.Spec(path)}
}

// Extractor reads with a function, which is given its own copy of the target.
func (s *Source) Extractor(extract func(resource.Managed) string) *Source {
	return &Source{s.source.Extractor(extract)}
}

// Format passes what is read through a format that has one %s for each value.
func (s *Source) Format(format string) *Source {
	return &Source{s.source.Format(format)}
}

// WaitReady takes a value only from a target whose condition Ready is True.
func (s *Source) WaitReady() *Source {
	return &Source{s.source.WaitReady()}
}
