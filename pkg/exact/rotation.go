package exact

import (
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// After a restart, upjet makes up a state from the Secrets as they are now. Most vendors
// never return a password, so one that changed meanwhile would look as if it had been sent.

// removedSecret stands in a state for a secret that the spec no longer names.
const removedSecret = "typedref: a value that is no longer known"

type comparison struct {
	next   applied.Secrets
	unsent []string
}

// lastSent is nil when there is no telling, as for an import.
func (c *connection) lastSent() applied.Secrets {
	switch {
	case c.memory.Secrets != nil:
		return c.memory.Secrets
	case c.recorded && c.record.Secrets == nil:
		return applied.Secrets{}
	case !c.recorded && c.sendsAsWritten() && c.changedSecret() != "":
		return applied.Secrets{}
	}
	return c.record.Secrets
}

// compareSecrets works once, since the hash is slow on purpose.
func (c *connection) compareSecrets() *comparison {
	if c.secrets.compared != nil {
		return c.secrets.compared
	}
	last, values := c.lastSent(), map[string]applied.Value{}
	for _, use := range c.secrets.uses {
		if use.isInitial() {
			continue
		}
		if use.value == nil { // The object is only observed, and its Secret is missing.
			c.secrets.compared = &comparison{next: last}
			return c.secrets.compared
		}
		text, _ := json.Marshal(use.value) // It is text, or was decoded from JSON.
		v := values[use.at.String()]
		values[use.at.String()] = applied.Value{Text: v.Text + string(text), Source: c.secrets.sources[use.at.String()]}
	}
	next, unsent := last.Next(values)
	c.secrets.compared = &comparison{next: next, unsent: unsent}
	return c.secrets.compared
}

// nextSecrets returns the record for when the vendor has what the Secrets hold now.
func (c *connection) nextSecrets() applied.Secrets {
	return c.compareSecrets().next
}

// unsentSecrets returns the attributes whose Secrets hold other than was last sent.
func (c *connection) unsentSecrets() []string {
	if c.deleting || c.lastSent() == nil {
		return nil
	}
	return c.compareSecrets().unsent
}

// forgetUnsent makes a state differ from the configuration in each such attribute.
func (c *connection) forgetUnsent(state map[string]any) (changed bool) {
	for _, attribute := range c.unsentSecrets() {
		at, err := fieldpath.Parse(attribute)
		if err != nil || len(at) == 0 || valueAt(state, at[:len(at)-1]) == nil {
			continue
		}
		s := tfschema.Find(c.config.TerraformResource, tfschema.Referable, attributeOf(at))
		want, have := valueAt(c.sent, at), c.plain(valueAt(state, at), s)
		switch {
		case s == nil || len(tfvalue.Differences(at, want, have, s)) > 0:
		case want != nil:
			put(state, at, nil)
			changed = true
		case s.Type == schema.TypeString && !s.Computed:
			put(state, at, removedSecret)
			changed = true
		}
	}
	return changed
}
