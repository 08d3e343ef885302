package converge

import (
	"fmt"

	"github.com/crossplane/upjet/v2/pkg/resource"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfvalue"
	"github.com/typedref/typedref/internal/text/spell"
)

// A Zero is a false, a 0 or a "" in forProvider, where initProvider has another value.
// upjet takes it for a field that is not set, and sends that value for ever.
type Zero struct {
	// At is Terraform's place.
	At    object.Path
	Value any

	field   object.Path
	initial any
}

func (z Zero) String() string {
	return fmt.Sprintf("%s is %s where initProvider has %s", z.field, spell.Brief(z.Value), spell.Brief(z.initial))
}

// Zeros returns those of a spec.
func Zeros(tr resource.Terraformed) (found []Zero) {
	// Connect reports the errors of both.
	initial, _ := tr.GetInitParameters()
	if len(initial) == 0 {
		return nil
	}
	spec, _ := tr.GetParameters()

	for at, v := range object.Values(spec) {
		if other := at.Get(initial); tfvalue.IsZeroPrimitive(v) && other != nil && !tfvalue.IsZeroPrimitive(other) {
			field, _ := carried.Locate(object.Root(tr).ForProvider(), at)
			found = append(found, Zero{At: at, Value: v, field: field, initial: other})
		}
	}
	return found
}
