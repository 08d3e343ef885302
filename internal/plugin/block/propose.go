package block

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Propose returns the state that a plugin is asked to plan from: the configuration, with what the
// vendor has chosen in each place that it leaves to the vendor. prior may be null.
// It has the write-only values too: SDKv2 shows a resource only what is proposed, and takes them out itself.
func (b *Block) Propose(prior, config cty.Value) cty.Value {
	if !isPresent(config) {
		return config
	}
	return b.object(func(name string, f *Field) cty.Value {
		return f.propose(attributeOf(prior, name, f), config.GetAttr(name))
	})
}

func attributeOf(object cty.Value, name string, f *Field) cty.Value {
	if !isPresent(object) {
		return cty.NullVal(f.Type)
	}
	return object.GetAttr(name)
}

func (f *Field) propose(prior, config cty.Value) cty.Value {
	switch {
	case f.Computed && config.IsNull():
		if f.Optional && f.hasArguments(prior) {
			return config // An earlier configuration has set it, and this one takes it back.
		}
		return prior
	case f.Nested == nil:
		return config
	case f.Type.IsObjectType():
		return f.Nested.Propose(prior, config)
	case f.Type.IsSetType():
		return f.Nested.proposeSet(prior, config)
	}
	return eachElement(config, func(key, object cty.Value) cty.Value { return f.Nested.Propose(elementAt(prior, key), object) })
}

// hasArguments reports whether a nested value has a part that only a configuration can set.
func (f *Field) hasArguments(v cty.Value) bool {
	if f.Nested == nil {
		return false
	}
	for _, object := range f.objectsOf(v) {
		for name, below := range f.Nested.Fields {
			part := attributeOf(object.value, name, below)
			if !part.IsNull() && (!below.Computed || below.hasArguments(part)) {
				return true
			}
		}
	}
	return false
}

func (f *Field) objectsOf(v cty.Value) []element {
	if f.Type.IsObjectType() {
		return []element{{value: v}}
	}
	return elementsOf(v)
}

// proposeSet pairs each element with one of the state that it could have led to, since a set has no keys.
func (b *Block) proposeSet(prior, config cty.Value) cty.Value {
	unpaired := elementsOf(prior)
	return eachElement(config, func(_, object cty.Value) cty.Value {
		i := slices.IndexFunc(unpaired, func(e element) bool { return b.couldGive(object, e.value) })
		if i < 0 {
			return b.Propose(b.Null(), object)
		}
		partner := unpaired[i].value
		unpaired = slices.Delete(unpaired, i, i+1)
		return b.Propose(partner, object)
	})
}

// couldGive reports whether a state differs from a configuration only where that leaves a value to the vendor.
func (b *Block) couldGive(config, state cty.Value) bool {
	if config.IsNull() || state.IsNull() {
		return state.IsNull()
	}
	for name, f := range b.Fields {
		if !f.couldGive(config.GetAttr(name), state.GetAttr(name)) {
			return false
		}
	}
	return true
}

func (f *Field) couldGive(config, state cty.Value) bool {
	switch {
	case config.RawEquals(state):
		return true
	case f.Type.IsSetType():
		return false
	case f.Nested == nil:
		return f.Computed && config.IsNull()
	case f.Type.IsObjectType():
		return f.Nested.couldGive(config, state)
	}
	return !slices.ContainsFunc(elementsOf(state), func(e element) bool { return !f.Nested.couldGive(elementAt(config, e.key), e.value) })
}
