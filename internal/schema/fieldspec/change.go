package fieldspec

import (
	"cmp"
	"strings"
)

// A Form is how a field is generated.
type Form int

const (
	// Stock is whatever upjet makes of the field.
	Stock Form = iota
	// Int64 and Float64 apply to a number, or to the numbers of a collection.
	Int64
	Float64
	// Dynamic is JSON in upjet too, and JSON is so only here.
	Dynamic
	JSON
	// Secret is one key of a Secret, which holds the value as JSON.
	Secret
	// SecretKeys is a whole Secret that fills a map inside a list of blocks.
	SecretKeys
	// Published is a sensitive value that only the vendor sets and that upjet
	// cannot put into the connection Secret.
	Published
	Omitted
)

// A Change is how one field differs from its schema.
type Change struct {
	Form Form
	// Sensitive is what the field is after any setting.
	Sensitive bool
	// StaysSet keeps an Int64 set from becoming an atomic list.
	StaysSet bool
	// Alias, if set, is the snake-case name that Go and the CRD go by.
	Alias string
}

// Changes are those of one resource, by Terraform path.
type Changes map[string]Change

// Aliased returns a path with each name replaced by its alias.
func (c Changes) Aliased(path string) string {
	if len(c) == 0 {
		return path
	}
	names := strings.Split(path, ".")
	aliased := make([]string, len(names))
	for i, name := range names {
		aliased[i] = cmp.Or(c[strings.Join(names[:i+1], ".")].Alias, name)
	}
	return strings.Join(aliased, ".")
}

// Whole reports whether nothing below such a field is generated.
func (f Form) Whole() bool {
	return f == JSON || f == Secret || f == Published || f == Omitted
}

// Hides reports whether a path leads to or through a field that is Whole.
func (c Changes) Hides(path string) bool {
	for {
		if c[path].Form.Whole() {
			return true
		}
		dot := strings.LastIndex(path, ".")
		if dot < 0 {
			return false
		}
		path = path[:dot]
	}
}

// IsSensitive returns whether a field is sensitive, given what its schema says.
func (c Changes) IsSensitive(path string, inSchema bool) bool {
	if change, changed := c[path]; changed {
		return change.Sensitive
	}
	return inSchema
}
