package exact

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// A carrier is a kind that has fields which upjet cannot carry alone. The method
// is generated, so the connector and the Go types cannot disagree.
type carrier interface {
	TypedrefFields() map[string]string
}

// carried has the Terraform paths of those fields, in order.
type carried struct {
	floats, json []string
	secrets      []secretField
	// upjetsSecrets are the sensitive fields that it does carry.
	upjetsSecrets []string
}

func carriedBy(tr resource.Terraformed) (c carried) {
	for attribute := range tr.GetConnectionDetailsMapping() {
		c.upjetsSecrets = append(c.upjetsSecrets, tfschema.Normalize(attribute))
	}
	kind, ok := tr.(carrier)
	if !ok {
		return c
	}
	fields := kind.TypedrefFields()
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		switch carriage, goField := fieldspec.Carriage(fields[path]).Split(); carriage {
		case fieldspec.CarryFloat:
			c.floats = append(c.floats, path)
		case fieldspec.CarryJSON:
			c.json = append(c.json, path)
		case fieldspec.CarrySecret, fieldspec.CarrySecretKeys:
			c.secrets = append(c.secrets, secretField{path: path, goField: goField, byKeys: carriage == fieldspec.CarrySecretKeys})
		}
	}
	return c
}

// authorsConversions leaves out upjet's own for dynamic values, whose work is done
// here. That one takes a list's type from its first element, and puts the type
// into the CLI's configuration, where it becomes part of the value.
func (c *connection) authorsConversions(all []config.TerraformConversion) []config.TerraformConversion {
	if len(c.carried.json) == 0 {
		return all
	}
	upjets := reflect.TypeOf(config.NewTFDynamicValueConversion())
	return slices.DeleteFunc(slices.Clone(all), func(t config.TerraformConversion) bool { return reflect.TypeOf(t) == upjets })
}

func (c *connection) eachJSON(m map[string]any, f func(tfvalue.Place)) {
	for _, path := range c.carried.json {
		for place := range tfvalue.Places(m, c.config.TerraformResource, path) {
			f(place)
		}
	}
}

// hidden starts the key of a folded block while the author's conversions run.
// Those would embed its lists of one, and its JSON is to stay Terraform's.
const hidden = "#folded:"

func (c *connection) hideFolded(m map[string]any) error {
	c.eachJSON(m, func(p tfvalue.Place) {
		if tfschema.Block(p.Schema) != nil {
			p.Object[hidden+p.Name] = p.Value()
			delete(p.Object, p.Name)
		}
	})
	return nil
}

func (c *connection) showFolded(v any) {
	if len(c.carried.json) == 0 {
		return
	}
	list, _ := v.([]any)
	for _, e := range list {
		c.showFolded(e)
	}
	object, _ := v.(map[string]any)
	for _, key := range slices.Collect(maps.Keys(object)) {
		if name, isHidden := strings.CutPrefix(key, hidden); isHidden {
			object[name] = object[key]
			delete(object, key)
		} else {
			c.showFolded(object[key])
		}
	}
}

// sendJSON gives the JSON fields the form that this path to Terraform reads.
func (c *connection) sendJSON(m map[string]any) error {
	c.showFolded(m)
	c.eachJSON(m, func(p tfvalue.Place) {
		if c.specRefused != nil && tfvalue.Check(p.Value(), p.Schema) != nil {
			delete(p.Object, p.Name) // A deletion does without it.
			return
		}
		p.Object[p.Name] = c.sendable(p.Value(), p.Schema)
	})
	return nil
}

func (c *connection) sendable(v any, s *schema.Schema) any {
	if v = tfvalue.Complete(v, s); c.typesDynamics {
		return tfvalue.Typed(v, s)
	}
	return v
}

// receiveJSON gives the JSON fields of a state the form that status has.
func (c *connection) receiveJSON(state map[string]any) error {
	c.eachJSON(state, func(p tfvalue.Place) {
		plain := c.plain(p.Value(), p.Schema)
		if tfvalue.HasUntypedPastInt64(plain, p.Schema) {
			c.untyped = append(c.untyped, p.Path[0].Field)
		}
		p.Object[p.Name] = tfvalue.Map(tfvalue.Shown(plain, p.Schema), func(v any) any {
			if text, _ := number.LargeText(v); tfvalue.IsPastInt64(text) {
				return text
			}
			return v
		})
	})
	return c.hideFolded(state)
}

// plain returns a value of Terraform's state as a user would write it.
func (c *connection) plain(v any, s *schema.Schema) any {
	if c.workspace == nil {
		return v
	}
	return tfvalue.Untyped(v, s)
}

// checkJSON refuses a JSON field that does not have its Terraform type, which the
// API server knows nothing of.
func (c *connection) checkJSON(params map[string]any) (err error) {
	check := func(attribute string, find func(any, *schema.Schema) *tfvalue.Mismatch) {
		for p := range tfvalue.Places(params, c.config.TerraformResource, attribute) {
			if m := find(p.Value(), p.Schema); m != nil && err == nil {
				err = errors.Errorf("%s: %s is not %s: %s", slices.Concat(p.Path, m.Path), brief(m.Value), m.Want, cmp.Or(m.Hint, m.Fix))
			}
		}
	}
	for _, attribute := range c.carried.json {
		check(attribute, tfvalue.Check)
		// Terraform gives the objects of a collection around it one type too.
		for i, letter := range attribute {
			if letter == '.' {
				check(attribute[:i], tfvalue.CheckOneType)
			}
		}
	}
	return err
}

// trimLateInitialized leaves only arguments in the JSON fields that late
// initialization has just copied from status. It may have filled those that were unset.
func (c *connection) trimLateInitialized(unset []specField) {
	spec := field(c.resource, "Spec", "ForProvider")
	for _, path := range c.carried.json {
		names := strings.Split(path, ".")
		if !slices.ContainsFunc(unset, func(f specField) bool { return f.attribute() == names[0] }) {
			continue
		}
		s := tfschema.Find(c.config.TerraformResource, tfschema.Referable, path)
		eachStruct(spec, c.config.TerraformResource, names[:len(names)-1], specPlace{}, func(holder reflect.Value, _ specPlace) {
			f, ok := byTerraformName(holder, names[len(names)-1])
			if !ok || s == nil {
				return
			}
			if raw, _ := holder.FieldByIndex(f.Index).Interface().(*extv1.JSON); raw != nil {
				v, _ := number.Decode[any](raw.Raw) // It was encoded a moment ago.
				if v = tfvalue.Arguments(v, s); v != nil {
					raw.Raw, _ = json.Marshal(v)
				}
			}
		})
	}
}
