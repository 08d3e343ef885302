package exact

import (
	"context"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
)

// useNumericID makes the resource's id a decimal string wherever upjet handles
// it. Terraform reads such a string as a number. missing gives the id of a
// resource that has none yet.
func (c *connection) useNumericID(missing func() string) {
	c.numericID = true
	get := c.config.ExternalName.GetIDFn
	c.config.ExternalName.GetIDFn = func(ctx context.Context, name string, params, setup map[string]any) (string, error) {
		id, err := get(ctx, name, params, setup)
		switch {
		case err != nil || number.IsInteger(id):
			return id, err
		case id == "" || c.deleting:
			return missing(), nil
		}
		return "", errors.Errorf("id: %q is not a whole number, and the id of %s is one; set the annotation crossplane.io/external-name to the vendor's ID, or remove it to create a new resource", id, c.config.Name)
	}
}

func idToString(state map[string]any) {
	if text, ok := number.Text(state["id"]); ok {
		state["id"] = text
	}
}

// afterID adds a step at the last point where upjet shows the parameters.
func (c *connection) afterID(edit func(parameters map[string]any)) {
	get := c.config.ExternalName.GetIDFn
	c.config.ExternalName.GetIDFn = func(ctx context.Context, name string, params, setup map[string]any) (string, error) {
		id, err := get(ctx, name, params, setup)
		edit(params)
		return id, err
	}
}
