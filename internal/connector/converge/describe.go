package converge

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfvalue"
	"github.com/typedref/typedref/internal/text/spell"
)

// A difference is fit to be shown.
type difference struct {
	field string
	// want is empty for a field that is not set, and both are for a secret.
	want, have string
	// incidental is set for one that the spec does not ask for: the plugin computes it, or has null for empty.
	incidental bool
}

func (d difference) String() string {
	switch {
	case d.have == "":
		return d.field + " differs from the vendor's (neither is shown)"
	case d.want == "" && d.have == spell.Brief(nil):
		return d.field + " is set neither here nor at the vendor, and the plugin plans a value for it"
	case d.want == "":
		return fmt.Sprintf("%s is not set where the vendor has %s", d.field, d.have)
	}
	return fmt.Sprintf("%s is %s where the vendor has %s", d.field, d.want, d.have)
}

// Describe says how a configuration and the state differ in some attributes.
func (c Checker) Describe(attributes []string, sent map[string]any) string {
	var parts []string
	for _, d := range c.differences(attributes, sent) {
		parts = append(parts, d.String())
	}

	if len(parts) == 0 {
		return "Terraform plans a change in which it names no field"
	}
	return strings.Join(spell.Few(parts), "; ")
}

// Changes says what a write makes of some attributes, and is empty if the spec asks for none of that.
// It has the values of the first few fields, and the names of the others.
func (c Checker) Changes(attributes []string, sent map[string]any) string {
	const withValues, withNames = 8, 40
	var parts []string
	for _, d := range c.differences(attributes, sent) {
		switch {
		case d.incidental:
		case len(parts) >= withValues:
			parts = append(parts, d.field)
		case d.have == "":
			parts = append(parts, d.field+" (not shown)")
		case d.want == "":
			parts = append(parts, fmt.Sprintf("%s from %s to its default", d.field, d.have))
		default:
			parts = append(parts, fmt.Sprintf("%s from %s to %s", d.field, d.have, d.want))
		}
	}

	if len(parts) > withNames {
		parts = append(parts[:withNames], fmt.Sprintf("and %d more", len(parts)-withNames))
	}
	return strings.Join(parts, "; ")
}

func (c Checker) differences(attributes []string, sent map[string]any) (all []difference) {
	state, _ := c.State() // It has just been read.
	var planned map[string]any
	if c.Planned != nil {
		planned = c.Planned()
	}
	// Only the plugin knows its defaults, and which spellings it takes for the same.
	stays := func(d tfvalue.Difference) bool {
		have := d.Path.Get(state)
		return c.wasSent(d) || (have != nil && reflect.DeepEqual(have, d.Path.Get(planned)))
	}

	for _, name := range attributes {
		at, s := object.Path{object.Field(name)}, c.Carried.Schema(name)
		want, have := c.Carried.FromConfiguration(sent[name], s), c.Carried.FromState(state[name], s)
		found := slices.DeleteFunc(tfvalue.Differences(at, want, have, s), stays)
		for _, d := range found {
			all = append(all, c.shown(d))
		}
		if len(found) == 0 {
			whole := c.shown(tfvalue.Difference{Path: at, Want: want, Have: have})
			whole.incidental = (want == nil && s != nil && s.Computed) || (tfvalue.IsEmpty(want) && tfvalue.IsEmpty(have))
			all = append(all, whole)
		}
	}
	return slices.Compact(all)
}

// wasSent reports whether a difference is only that no state has a write-only value.
func (c Checker) wasSent(d tfvalue.Difference) bool {
	at, _ := c.Carried.SecretAround(d.Path)
	s := c.Carried.Schema(at.Attribute())
	return s != nil && s.WriteOnly && !slices.ContainsFunc(c.Unsent, d.Path.HasPrefix)
}

func (c Checker) shown(d tfvalue.Difference) difference {
	at, sensitive := c.Carried.SecretAround(d.Path)
	field, _ := carried.Locate(c.Blank.ForProvider(), at)
	shown := difference{field: field.String()}
	if sensitive {
		return shown
	}

	// Before they are cut short, since half a secret would not be recognized.
	shown.want, shown.have = spell.Apart(template.MapText(d.Want, c.Hidden.Text), template.MapText(d.Have, c.Hidden.Text))
	if d.Want == nil {
		shown.want = ""
	}
	return shown
}
