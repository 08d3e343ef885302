package exact

import (
	"context"
	"maps"
	"reflect"
	"regexp"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// Late initialization works on whole fields at the top of forProvider.
type specField struct {
	reflect.StructField
	value reflect.Value
}

func (f specField) attribute() string {
	return tagName(f.StructField, "tf")
}

func (c *connection) specFields(wanted func(specField) bool) (fields []specField) {
	spec := field(c.resource, "Spec", "ForProvider")
	if spec.Kind() != reflect.Struct {
		return nil
	}
	for f, value := range spec.Fields() {
		if candidate := (specField{f, value}); candidate.attribute() != "-" && wanted(candidate) {
			fields = append(fields, candidate)
		}
	}
	return fields
}

// lateInitializes is false in a provider from typedref new once it has created or taken over the
// object. What differs after that is drift, and must not become what the spec asks for.
func (c *connection) lateInitializes() bool {
	hadItsTurn := c.fromNew && c.record.LateInitialized
	return !c.deleting && !hadItsTurn && c.may(xpv2.ManagementActionLateInitialize)
}

// lateInitializable returns the fields that late initialization may fill.
func (c *connection) lateInitializable() []specField {
	return c.specFields(func(f specField) bool { return c.lateInitializes() && f.value.IsZero() })
}

// lateInitialize runs the kind's own method, and takes back what the plugin would refuse.
func (c *connection) lateInitialize(ctx context.Context, state []byte) (bool, error) {
	if c.offered = c.lateInitializes(); !c.offered {
		return false, nil
	}
	unset := c.lateInitializable()
	changed, err := c.resource.LateInitialize(c.asWritten(state))
	if err != nil || !changed {
		return false, err
	}
	c.trimLateInitialized(unset)

	filled := slices.DeleteFunc(unset, func(f specField) bool { return f.value.IsZero() })
	var unknown []specField
	for _, f := range filled {
		if slices.Contains(c.record.Conflicting, f.attribute()) {
			f.value.SetZero()
		} else {
			unknown = append(unknown, f)
		}
	}
	conflicting, err := c.conflicting(ctx, unknown)
	if err != nil {
		return false, errors.Wrap(err, "cannot validate what would be late-initialized")
	}
	c.unset(conflicting)
	c.filled = len(filled) == 0 || len(conflicting) < len(unknown)
	return c.filled, nil
}

// takeOverZeros fills the fields whose false, 0 or "" Terraform would replace by a default. upjet
// passes over such values, so taking over an object would change it. It reports whether there were any.
func (c *connection) takeOverZeros(ctx context.Context) (filled bool) {
	if !c.offered || !c.fromNew {
		return false
	}
	changing, _ := c.route.changes(ctx) // converge reports the error.
	initial, _ := c.resource.GetInitParameters()
	for _, f := range c.lateInitializable() {
		have := field(c.resource, "Status", "AtProvider", f.Name)
		isZero := have.Kind() == reflect.Pointer && have.Type() == f.Type && !have.IsNil() && have.Elem().IsZero()
		if isZero && slices.Contains(changing, f.attribute()) && initial[f.attribute()] == nil {
			f.value.Set(reflect.New(f.Type.Elem()))
			filled = true
		}
	}
	return filled
}

// dropConflicting unsets the fields that were late-initialized before the user set
// one that they conflict with. It reports whether there were any.
func (c *connection) dropConflicting(ctx context.Context) bool {
	generation := c.resource.GetGeneration()
	if c.memory.Validated == generation {
		return false
	}
	owners := owner.Of(c.resource)
	lateInitialized := c.specFields(func(f specField) bool {
		return !f.value.IsZero() && owners.Owner(forProvider+"."+tagName(f.StructField, "json")) == owner.Provider
	})
	conflicting, err := c.conflicting(ctx, lateInitialized)
	if err == nil && len(conflicting) == 0 {
		c.memory.Validated = generation
	}
	c.unset(conflicting)
	return len(conflicting) > 0
}

func (c *connection) unset(conflicting []specField) {
	for _, f := range conflicting {
		f.value.SetZero()
		if !slices.Contains(c.record.Conflicting, f.attribute()) {
			c.record.Conflicting = append(c.record.Conflicting, f.attribute())
		}
	}
}

// The SDK's summaries, and those of the Framework's validators.
var conflict = regexp.MustCompile(`(?i)conflict|combination`)

// conflicting returns those of some fields that the plugin refuses beside the others.
// A JSON schema does not say which conflict, so it asks, about half of them at a time.
func (c *connection) conflicting(ctx context.Context, fields []specField) (refused []specField, err error) {
	if len(fields) == 0 {
		return nil, nil
	}
	values, err := c.specValues()
	if err != nil {
		return nil, err
	}
	problemsWith := func(some []specField) []string {
		configuration := maps.Clone(c.sent)
		for _, f := range fields {
			delete(configuration, f.attribute())
		}
		for _, f := range some {
			configuration[f.attribute()] = values[f.attribute()]
		}
		var problems []string
		if err == nil {
			problems, err = c.route.problems(ctx, configuration)
		}
		return problems
	}
	all := problemsWith(fields)
	if len(all) == 0 {
		return nil, err
	}

	usersOwn := len(problemsWith(nil))
	var accepted []specField
	var sift func(some []specField, problems []string)
	sift = func(some []specField, problems []string) {
		switch {
		case len(problems) <= usersOwn:
			accepted = append(accepted, some...)
		case len(some) > 1:
			for half := range slices.Chunk(some, (len(some)+1)/2) {
				sift(half, problemsWith(slices.Concat(accepted, half)))
			}
		case c.isComputed(some[0]) || slices.ContainsFunc(problems, conflict.MatchString):
			refused = append(refused, some[0])
		default:
			// Unsetting it would remove the vendor's value. Kept, it is named in the plugin's own error.
			accepted, usersOwn = append(accepted, some[0]), len(problems)
		}
	}
	sift(fields, all)
	if err != nil {
		return nil, err
	}
	return refused, nil
}

// specValues returns the attributes as Terraform would get them from the spec as it is now.
func (c *connection) specValues() (map[string]any, error) {
	values, err := c.resource.GetParameters()
	if err != nil {
		return nil, err
	}
	c.unescape(values)
	values, err = c.config.ApplyTFConversions(values, config.ToTerraform)
	if err != nil {
		return nil, err
	}
	for name, sent := range c.sent {
		if sent != nil {
			values[name] = sent // It has its secrets.
		}
	}
	return values, nil
}

func (c *connection) isComputed(f specField) bool {
	s := tfschema.Find(c.config.TerraformResource, tfschema.Referable, f.attribute())
	return s != nil && s.Computed
}
