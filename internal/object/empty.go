package object

import "reflect"

// AddEmpties puts back each empty list and map that omitempty has dropped from a
// struct's encoding, and reports whether there was one. A collection that is nil
// was never written, and stays out.
func (n Node) AddEmpties(encoded map[string]any, by Naming) (added bool) {
	return n.addEmpties(encoded, by)
}

func (n Node) addEmpties(encoded any, by Naming) (added bool) {
	fields, _ := encoded.(map[string]any)
	for child := range n.Children() {
		if child.IsZero() {
			continue
		}
		step, isNamed := child.Step(by)
		if !isNamed {
			continue
		}

		below, v := Path{step}.Get(encoded), child.Value()
		switch {
		case below != nil:
			added = child.addEmpties(below, by) || added
		case fields == nil || step.kind != fieldStep:
		case v.Kind() == reflect.Slice && v.Len() == 0:
			fields[step.name], added = []any{}, true
		case v.Kind() == reflect.Map && v.Len() == 0:
			fields[step.name], added = map[string]any{}, true
		}
	}
	return added
}
