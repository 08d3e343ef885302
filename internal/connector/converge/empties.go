package converge

import (
	"fmt"

	"github.com/crossplane/upjet/v2/pkg/resource"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfvalue"
	"github.com/typedref/typedref/internal/text/spell"
)

// An Empty is an empty collection in the spec, which has elements at the vendor.
type Empty struct {
	field object.Path
	have  any
	// certain is false below one of several blocks, which the vendor may have in another order.
	certain bool
}

func (e Empty) String() string {
	return fmt.Sprintf("%s is empty where the vendor has %s", e.field, spell.Brief(e.have))
}

// Unemptied goes by status, which has the spec's shape and no secrets.
func Unemptied(tr resource.Terraformed) (found []Empty) {
	// Connect has reported the errors of all three.
	spec, _ := tr.GetParameters()
	forProvider := object.Root(tr).ForProvider()
	if !forProvider.AddEmpties(spec, object.InTerraform) {
		return nil
	}
	initial, _ := tr.GetInitParameters()
	status, _ := tr.GetObservation()

	for at, v := range object.Values(spec) {
		have := at.Get(status)
		if v == nil || !tfvalue.IsEmpty(v) || tfvalue.IsEmpty(have) || at.Get(initial) != nil {
			continue
		}
		// A block that the CRD has as an object is no collection.
		if field, n := carried.Locate(forProvider, at); n.Kind() == object.List || n.Kind() == object.Map {
			found = append(found, Empty{field: field, have: have, certain: isOnlyOne(spec, at)})
		}
	}
	return found
}

// isOnlyOne reports whether each list on the way to a place has one element.
func isOnlyOne(spec map[string]any, at object.Path) bool {
	for i := range at {
		if list, _ := at[:i].Get(spec).([]any); len(list) > 1 {
			return false
		}
	}
	return true
}
