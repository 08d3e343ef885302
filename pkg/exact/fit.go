package exact

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/typedref/typedref/internal/number"
)

// An omission is a number in the state that its status field cannot hold.
type omission struct {
	// path is below atProvider, as the CRD spells it, and attribute is Terraform's.
	path, attribute string
	text            string
	kind            reflect.Kind
	// spec is the top-level Go field of the spec that has the number's field
	// too. It is empty for a value that only the vendor sets.
	spec string
}

func (o omission) withPath(path string) omission {
	o.path = path
	return o
}

// A removal is a field that fit has taken out of the state.
type removal struct {
	from  map[string]any
	key   string
	value any
}

// fit is the last conversion. It takes out of the state each number that its
// status field cannot hold, so that neither status nor late-initialization
// gets a rounded one. It does not fail, since that would lose the name of a
// resource just created and block deletion: Observe reports instead.
func (c *connection) fit(state map[string]any) error {
	c.showFolded(state)
	if c.numericID {
		idToString(state)
	}
	if c.hooks.Numbers && c.observation != nil {
		c.fitted = true
		c.fitValue(state, c.observation, c.parameters, omission{})
	}
	return nil
}

// fitValue returns what to store for v. It returns false for a number that does
// not fit, and for a list or map that has one as an element. spec is the type at
// the same place in the spec, or nil.
func (c *connection) fitValue(v any, t, spec reflect.Type, at omission) (any, bool) {
	list, _ := v.([]any)
	object, _ := v.(map[string]any)
	switch t = pointee(t); t.Kind() {
	case reflect.Struct:
		c.fitStruct(object, t, spec, at)
	case reflect.Slice:
		for i := range list {
			if fitted, ok := c.fitValue(list[i], t.Elem(), spec, at.withPath(index(at.path, i))); ok {
				list[i] = fitted
			} else {
				return nil, false
			}
		}
	case reflect.Map:
		for _, k := range slices.Sorted(maps.Keys(object)) {
			if fitted, ok := c.fitValue(object[k], t.Elem(), spec, at.withPath(index(at.path, k))); ok {
				object[k] = fitted
			} else {
				return nil, false
			}
		}
	case reflect.String:
		// An author's way to show a number that no Go number holds.
		if text, isNumber := number.Text(v); isNumber {
			return text, true
		}
	case reflect.Int64, reflect.Float64:
		if at.kind = t.Kind(); spec == nil {
			at.spec = ""
		}
		return c.fitNumber(v, at)
	}
	return v, true
}

func (c *connection) fitStruct(object map[string]any, t, spec reflect.Type, at omission) {
	for i := range t.NumField() {
		f := t.Field(i)
		name := tagName(f, "tf")
		if object[name] == nil {
			continue
		}
		below := omission{path: join(at.path, tagName(f, "json")), attribute: join(at.attribute, name), spec: cmp.Or(at.spec, f.Name)}
		fitted, ok := c.fitValue(object[name], f.Type, fieldType(spec, f.Name), below)
		if !ok {
			c.removed = append(c.removed, removal{object, name, object[name]})
			fitted = nil
		}
		object[name] = fitted
	}
}

func (c *connection) fitNumber(v any, at omission) (any, bool) {
	if s, ok := v.(string); ok && c.workspace != nil && number.IsInteger(s) {
		v = json.Number(s) // Quoted by prepare, and Terraform had no cause to rewrite it.
		c.workspace.holdsLarge = true
	}
	var isNumber bool
	if at.text, isNumber = number.Text(v); !isNumber {
		return v, true
	}
	var err error
	if f, isFloat := v.(float64); isFloat && c.rounded[f] != "" {
		at.text, err = c.rounded[f], number.ErrRounded
	} else if at.kind == reflect.Int64 {
		_, err = number.Int64(at.text)
	} else if _, isLarge := number.LargeText(v); isLarge {
		// Showing it does no harm. Late initialization and references refuse it.
		_, err = number.Reprinted(at.text, 64)
	}
	if err != nil {
		c.omitted = append(c.omitted, at)
	}
	return v, err == nil
}

// unfit puts back what fit has removed, until undo is called. upjet hands an
// author's functions the same map.
func (c *connection) unfit() (undo func()) {
	for _, r := range c.removed {
		r.from[r.key] = r.value
	}
	return func() {
		for _, r := range c.removed {
			r.from[r.key] = nil
		}
	}
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// fieldType looks through pointers, lists and maps for a struct's field.
func fieldType(t reflect.Type, name string) reflect.Type {
	for t != nil && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map) {
		t = t.Elem()
	}
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	f, _ := t.FieldByName(name) // A missing one has no Type.
	return f.Type
}
