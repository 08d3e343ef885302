package exact

import (
	"encoding/json"
	"math"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
)

// receive is the first conversion of a state that comes from Terraform.
func (c *connection) receive(state map[string]any) error {
	c.findRounded(state)
	if err := c.restore(state); err != nil || c.workspace == nil {
		return err
	}
	// upjet plans next, on the file that the refresh has just rewritten.
	return c.workspace.prepare(nil)
}

// findRounded notes the fractions of a state that had more digits in Terraform's.
func (c *connection) findRounded(state map[string]any) {
	hasFraction := false
	visit(state, "", func(_ string, v any) {
		f, isFloat := v.(float64)
		hasFraction = hasFraction || (isFloat && f != math.Trunc(f))
	})
	if !hasFraction || !c.hooks.Numbers {
		return
	}
	source, _ := c.route.state() // upjet has just read it.
	c.rounded = map[float64]string{}
	visit(source, "", func(_ string, v any) {
		if n, isNumber := v.(json.Number); isNumber && number.LosesDigits(n.String()) {
			f, _ := n.Float64()
			c.rounded[f] = n.String()
		}
	})
}

// restore puts the digits back into a state that upjet has decoded through
// float64. It leaves no large float64, so a second call does nothing.
func (c *connection) restore(state map[string]any) error {
	if !c.hooks.Numbers || !c.rounds {
		return nil
	}
	if _, _, found := firstLargeFloat(state); !found {
		return nil
	}
	source, err := c.route.state()
	number.Restore(state, source, func(_ float64, n json.Number) any { return number.Native(n) })
	path, value, found := firstLargeFloat(state)
	if !found {
		return nil
	}
	if err == nil {
		err = errors.New("it has changed")
	}
	path, value = c.shown(path, value)
	return errors.Wrapf(err, "%s: the vendor's value, about %s, may have been rounded; use a number below 2^53, or have the provider's author use upjet's own stores: cannot read Terraform's state again", path, value)
}
