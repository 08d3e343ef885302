package connector

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"

	"github.com/typedref/typedref/internal/connector/converge"
)

const (
	eventAppliedEdit event.Reason = "AppliedEdit"
	eventUndidDrift  event.Reason = "UndidDrift"
	eventUpdated     event.Reason = "Updated"
	eventReplaced    event.Reason = "Replaced"
	eventNotImported event.Reason = "NotImported"
	eventNotSent     event.Reason = "NotSent"
	eventKeyWithheld event.Reason = "KeyWithheld"
)

// Edits returns the attributes that the spec has other values for than when it last agreed with the vendor.
func (j *Job) Edits() []string {
	return converge.Edited(j.Memory.Agreed, j.Digests)
}

// updateEvents say what an update changes. They are made before it, while the state has the old values.
func (c *connection) updateEvents() (events []event.Event) {
	edits, agreed := c.Edits(), c.Memory.Agreed != nil
	if !agreed {
		edits = nil
	}
	for _, at := range c.Secrets.Unsent() {
		edits = append(edits, at[0].Name())
	}

	add := func(reason event.Reason, format string, attributes []string) {
		if changes := c.converge.Changes(attributes, c.Sent); changes != "" {
			events = append(events, event.Normal(reason, c.hidden.Text(fmt.Sprintf(format, changes))))
		}
	}
	isEdit := func(attribute string) bool { return slices.Contains(edits, attribute) }
	others := slices.DeleteFunc(slices.Clone(c.changing), isEdit)
	add(eventAppliedEdit, "Changed %s, after an edit", slices.DeleteFunc(slices.Clone(c.changing), func(a string) bool { return !isEdit(a) }))
	if agreed {
		add(eventUndidDrift, "Changed back %s, after a change at the vendor", others)
	} else {
		add(eventUpdated, "Changed %s", others)
	}
	return events
}

func (c *connection) replacedEvent() event.Event {
	changes := cmp.Or(c.converge.Changes(c.replacing, c.Sent), "what the plugin cannot update")
	return event.Normal(eventReplaced, c.hidden.Text("Deleted the object and created it again, to change "+changes))
}
