package config

import "github.com/typedref/typedref/internal/schema/refspec"

// An Option changes how a reference is typed or resolved.
type Option struct {
	apply func(*refspec.Spec)
}

// Attribute reads a Terraform attribute of the target in place of its external
// name: from its status, or else from its spec. The path may be nested, as in
// "network.id", "ports[0]" or "tags.team". With a wildcard, as in
// "name_servers[*]" or "checks[*].name", it gives every element, to a list, a set
// or a Join.
func Attribute(path string) Option {
	return Attributes(path)
}

// Attributes reads several attributes, which Format makes into one value,
// or into one for each element of a list that some of them go through.
func Attributes(paths ...string) Option {
	return Option{func(s *refspec.Spec) { s.Attributes = paths }}
}

// Format passes the exact text of each attribute, or of the external name when
// there is none, through a format such as "%s:%s". The result is converted to
// the field's type.
func Format(format string) Option {
	return Option{func(s *refspec.Spec) { s.Format = &format }}
}

// Join fills a string field from a list of references, with the separator
// between their values.
func Join(separator string) Option {
	return Option{func(s *refspec.Spec) { s.Join = &separator }}
}

// Append adds the values of a list's references after its literal values.
// Without it, a list that has literals ignores its references.
func Append() Option {
	return Option{func(s *refspec.Spec) { s.Append = true }}
}

// WaitReady takes no value from a target until its condition Ready is True. It
// is for a target that has its name before it exists at the vendor.
func WaitReady() Option {
	return Option{func(s *refspec.Spec) { s.WaitReady = true }}
}

// KeepFloat64 keeps the Go type that upjet gives the field and its source.
func KeepFloat64() Option {
	return Option{func(s *refspec.Spec) { s.KeepFloat64 = true }}
}

// Int64 makes a number field an int64 when nothing else shows that it holds
// integers, as with a custom extractor.
func Int64() Option {
	return Option{func(s *refspec.Spec) { s.Int64 = true }}
}
