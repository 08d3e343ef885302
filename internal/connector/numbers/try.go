package numbers

import (
	"runtime"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// Try calls a function of the author's, and turns its failed .(float64) on a large
// integer of its inputs into an error. Any other panic goes on.
func Try(function string, inputs map[string]any, fields *carried.Fields, call func()) (refused error) {
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		_, isAssertion := r.(*runtime.TypeAssertionError)
		found := largeIntegers(inputs, fields)
		if !isAssertion || len(found) == 0 {
			panic(r)
		}
		refused = errors.Errorf("%s cannot be carried exactly: the provider's %s takes only a float64 (%v); "+
			"use a number below 2^53, or have the provider's author accept an int there", strings.Join(found, ", "), function, r)
	}()
	call()
	return nil
}

func largeIntegers(m map[string]any, fields *carried.Fields) (found []string) {
	for at, v := range object.Values(m) {
		_, isFloat := v.(float64)
		if text, isLarge := number.LargeText(v); isLarge && !isFloat {
			at, text = fields.Shown(at, text)
			found = append(found, at.String()+": "+text)
		}
	}
	return found
}
