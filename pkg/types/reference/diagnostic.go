package reference

import (
	"cmp"
	"slices"
	"strings"
)

// Severity says whether a diagnostic stops generation.
type Severity string

// An Error stops generation, and a Warning does not.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Diagnostic is one mistake and its fix. Path is empty when it is about a
// whole resource, and Resource when it is about the provider.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Resource string   `json:"resource"`
	Path     string   `json:"path"`
	Message  string   `json:"message"`
}

// String returns the diagnostic as one line.
func (d Diagnostic) String() string {
	parts := []string{string(d.Severity), d.Resource, d.Path, d.Message}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
}

// Diagnostics is a list that can serve as an error, a line each.
type Diagnostics []Diagnostic

// Error returns a line for each diagnostic.
func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// Err returns the diagnostics of severity Error, or nil when there is none.
func (ds Diagnostics) Err() error {
	errs := slices.DeleteFunc(ds.Sorted(), func(d Diagnostic) bool { return d.Severity != Error })
	if len(errs) == 0 {
		return nil
	}
	return errs
}

// Sorted returns a copy ordered by resource and path, without repeats.
func (ds Diagnostics) Sorted() Diagnostics {
	out := append(Diagnostics{}, ds...)
	slices.SortFunc(out, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(out)
}
