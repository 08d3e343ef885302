package numbers

import (
	"maps"
	"reflect"
	"slices"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// An omission is a number in the state that its status field cannot hold.
type omission struct {
	field object.Node
	text  string
}

// A removal is a field that Fit has taken out of the state.
type removal struct {
	from  map[string]any
	key   string
	value any
}

// Fit is the last conversion. It takes out of the state each number that its
// status field cannot hold, so that neither status nor late initialization
// gets a rounded one. It does not fail, since that would lose the name of a
// resource just created and block deletion: Observe reports instead.
func (in *Inbound) Fit(state map[string]any) {
	if status := in.Blank.AtProvider(); status.Kind() == object.Struct {
		in.fitted = true
		in.fitStruct(state, status)
	}
}

func (in *Inbound) fitStruct(block map[string]any, n object.Node) {
	for f := range n.Fields() {
		name := f.Name(object.InTerraform)
		if block[name] == nil {
			continue
		}
		fitted, ok := in.fit(block[name], f)
		if !ok {
			in.removed = append(in.removed, removal{block, name, block[name]})
			fitted = nil
		}
		block[name] = fitted
	}
}

// fit returns what to store for v. It returns false for a number that does
// not fit, and for a list or map that has one as an element.
func (in *Inbound) fit(v any, n object.Node) (any, bool) {
	list, _ := v.([]any)
	byName, _ := v.(map[string]any)
	switch n.Kind() {
	case object.Struct:
		in.fitStruct(byName, n)
	case object.List:
		for i := range list {
			fitted, ok := in.fit(list[i], n.Element(object.Index(i)))
			if !ok {
				return nil, false
			}
			list[i] = fitted
		}
	case object.Map:
		for _, key := range slices.Sorted(maps.Keys(byName)) {
			fitted, ok := in.fit(byName[key], n.Element(object.Key(key)))
			if !ok {
				return nil, false
			}
			byName[key] = fitted
		}
	case object.Primitive:
		return in.fitPrimitive(v, n)
	case object.None, object.JSON:
	}
	return v, true
}

func (in *Inbound) fitPrimitive(v any, n object.Node) (any, bool) {
	kind := n.Elem().Kind()
	isNumeric := kind == reflect.Int64 || kind == reflect.Float64
	if quoted, isText := v.(string); isText && isNumeric && in.Unquote != nil {
		if unquoted, ok := in.Unquote(quoted); ok {
			v = unquoted
		}
	}

	text, isNumber := number.Text(v)
	if isNumber && kind == reflect.String {
		return text, true // An author's way to show a number that no Go number holds.
	}
	if !isNumber || !isNumeric {
		return v, true
	}

	var err error
	if f, isFloat := v.(float64); isFloat && in.rounded[f] != "" {
		text, err = in.rounded[f], number.ErrRounded
	} else if kind == reflect.Int64 {
		_, err = number.Int64(text)
	} else if _, isLarge := number.LargeText(v); isLarge {
		// Showing it does no harm. Late initialization and references refuse it.
		_, err = number.Reprinted(text, 64)
	}
	if err != nil {
		in.omitted = append(in.omitted, omission{n, text})
	}
	return v, err == nil
}

// Unfit puts back what Fit has removed, until undo is called. upjet hands an
// author's functions the same map.
func (in *Inbound) Unfit() (undo func()) {
	for _, r := range in.removed {
		r.from[r.key] = r.value
	}
	return func() {
		for _, r := range in.removed {
			r.from[r.key] = nil
		}
	}
}
