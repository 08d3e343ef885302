package block

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/object"
)

// Ignore is Terraform's ignore_changes: it returns a configuration or a plan with the state's value
// at each path. A path may leave out the index of a list of one. Its error is a Mistake.
func Ignore(prior, wanted cty.Value, paths []object.Path) (cty.Value, error) {
	for _, at := range paths {
		i := ignoring{}
		wanted = i.keep(prior, wanted, at)
		if i.inSet {
			return cty.NilVal, Mistake{Path: at, Problem: "it is in a set of several elements, " +
				"which cannot be told apart after the creation: give the whole set in one place"}
		}
	}
	return wanted, nil
}

type ignoring struct {
	// inSet is set when the path leads to an element that has no key.
	inSet bool
}

func (i *ignoring) keep(prior, wanted cty.Value, at object.Path) cty.Value {
	if len(at) == 0 {
		if isMissing(prior) {
			return wanted
		}
		return prior
	}
	t := wanted.Type()
	if !isPresent(wanted) || t.IsPrimitiveType() {
		return wanted
	}

	step, rest := at[0], at[1:]
	hasKeys := t.IsMapType() || t.IsObjectType()
	if !hasKeys && !step.InList() {
		step, rest = object.Index(0), at
	}
	elements := elementsOf(wanted)
	n := find(elements, step, hasKeys)
	if n < 0 {
		return wanted
	}
	i.inSet = i.inSet || (t.IsSetType() && len(elements) > 1)

	before := counterpart(prior, step, hasKeys)
	if t.IsMapType() && len(rest) == 0 && isMissing(before) && !isMissing(prior) {
		elements = slices.Delete(elements, n, n+1)
	} else {
		elements[n].value = i.keep(before, elements[n].value, rest)
	}
	kept, err := collect(t, elements)
	if err != nil {
		return wanted
	}
	return kept
}

// find returns -1 if a step leads to none of some elements.
func find(elements []element, step object.Step, hasKeys bool) int {
	switch {
	case hasKeys == step.InList():
		return -1
	case hasKeys:
		return slices.IndexFunc(elements, func(e element) bool { return e.key.AsString() == step.Name() })
	case step.Index() < len(elements):
		return step.Index()
	}
	return -1
}

// counterpart returns cty.NilVal where a state has nothing.
func counterpart(prior cty.Value, step object.Step, hasKeys bool) cty.Value {
	if isMissing(prior) || !isPresent(prior) || !prior.CanIterateElements() {
		return cty.NilVal
	}
	t, elements := prior.Type(), elementsOf(prior)
	if hasKeys != (t.IsMapType() || t.IsObjectType()) || (t.IsSetType() && len(elements) > 1) {
		return cty.NilVal
	}
	if n := find(elements, step, hasKeys); n >= 0 {
		return elements[n].value
	}
	return cty.NilVal
}

func isMissing(v cty.Value) bool {
	return v.Type() == cty.NilType
}
