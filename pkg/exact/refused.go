package exact

import (
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// A resource whose spec is refused can still be deleted. But the spec may hold a rounded
// number, which is a neighbour's, so nothing of it may say which object that is.

func (c *connection) refuseUnlessDeleting(err error) error {
	if err != nil && c.deleting {
		c.specRefused = err
		return nil
	}
	return err
}

// idForDeletion returns an ID that is not made of the spec.
func (c *connection) idForDeletion(isName bool, name string) (string, error) {
	switch known := c.resource.GetID(); {
	case isName && (name != "" || known == ""):
		return name, nil
	case known != "":
		return known, nil
	}
	return "", c.unidentifiable()
}

// checkIdentifiable is for a resource that has no id, and so is found by its attributes.
func (c *connection) checkIdentifiable() error {
	if c.specRefused == nil || c.config.TerraformResource == nil || c.config.TerraformResource.Schema["id"] != nil || c.evaluatesCalls() {
		return nil
	}
	if status, _ := c.resource.GetObservation(); len(status) == 0 && len(largeFloatsInSpec(c.resource)) > 0 {
		return c.unidentifiable()
	}
	return nil
}

func (c *connection) unidentifiable() error {
	return errors.Wrap(c.specRefused, "deletion waits, since only the spec says which object this is, and it might name another: "+
		"correct it, or leave the object at the vendor by taking Delete out of managementPolicies")
}

// dropRefused keeps the large numbers of a refused spec out of a state that is made of it.
func (c *connection) dropRefused(parameters map[string]any) {
	if c.specRefused == nil {
		return
	}
	for name, v := range parameters {
		tfvalue.Map(v, func(leaf any) any {
			if _, isLarge := number.LargeText(leaf); isLarge {
				delete(parameters, name)
			}
			return leaf
		})
	}
}
