package exact

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// addInitialEmpties is for a creation alone: upjet would not ignore a later change to such a field.
func (c *connection) addInitialEmpties(parameters map[string]any) (added bool) {
	return object.AddEmpties(parameters, field(c.resource, "Spec", "InitProvider"), object.TerraformTag)
}

func (c *connection) hasInitialEmpties() bool {
	initial, _ := c.resource.GetInitParameters() // Connect has reported any error.
	return c.addInitialEmpties(initial)
}

// An unemptied field is an empty collection in the spec, and has elements at the vendor.
type unemptied struct {
	field string
	have  any
	// certain is false below one of several blocks, which the vendor may have in another order.
	certain bool
}

func (u unemptied) String() string {
	return fmt.Sprintf("%s is empty where the vendor has %s", u.field, brief(u.have))
}

// unemptied goes by status, which has the spec's shape and no secrets.
func (c *connection) unemptied() (found []unemptied) {
	// Connect has reported the errors of all three.
	spec, _ := c.resource.GetParameters()
	if !object.AddEmpties(spec, field(c.resource, "Spec", "ForProvider"), object.TerraformTag) {
		return nil
	}
	initial, _ := c.resource.GetInitParameters()
	status, _ := c.resource.GetObservation()

	var walk func(v any, at fieldpath.Segments, certain bool)
	walk = func(v any, at fieldpath.Segments, certain bool) {
		have := valueAt(status, at)
		if v != nil && tfvalue.IsEmpty(v) && !tfvalue.IsEmpty(have) && valueAt(initial, at) == nil && c.isCollection(at) {
			found = append(found, unemptied{field: c.specPath(at), have: have, certain: certain})
		}
		list, _ := v.([]any)
		for i, e := range list {
			walk(e, tfvalue.Step(at, tfvalue.Index(i)), certain && len(list) == 1)
		}
		byName, _ := v.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			walk(byName[name], tfvalue.Step(at, fieldpath.Field(name)), certain)
		}
	}
	walk(spec, nil, true)
	return found
}
