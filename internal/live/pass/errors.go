package pass

import (
	"fmt"
	"slices"
	"strings"
)

// maxErrorsShown bounds a condition's message, which is limited in size.
const maxErrorsShown = 5

// A fieldError says which field of the referring resource failed.
type fieldError struct {
	path string
	err  error
}

func (e *fieldError) Error() string { return e.path + ": " + e.err.Error() }

func (e *fieldError) Unwrap() error { return e.err }

// failures is the errors of several fields, on one line.
type failures []error

// joinErrors sorts, since maps are visited in any order and a message that
// changed from one reconcile to the next would be written each time.
func joinErrors(errs []error) error {
	slices.SortFunc(errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return failures(errs)
}

func (f failures) Error() string {
	var parts []string
	for _, err := range f[:min(len(f), maxErrorsShown)] {
		parts = append(parts, err.Error())
	}
	if more := len(f) - maxErrorsShown; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more fields", more))
	}
	return strings.Join(parts, "; ")
}

func (f failures) Unwrap() []error { return f }
