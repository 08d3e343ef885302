package block

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/object"
)

// Same reports whether two values are known to be equal.
func Same(a, b cty.Value) bool {
	if a.RawEquals(b) {
		return a.IsWhollyKnown()
	}
	equal := a.Equals(b)
	return equal.IsKnown() && equal.True()
}

// Changes returns the fields to which a plan gives another value, without those that it leaves to the vendor.
func (b *Block) Changes(prior, planned cty.Value) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(b.Fields)) {
		before, after := attributeOf(prior, name, b.Fields[name]), attributeOf(planned, name, b.Fields[name])
		if after.IsKnown() && !Same(before, after) {
			names = append(names, name)
		}
	}
	return names
}

// Forcing returns the fields that need a replacement. A plugin also lists paths whose values stay as they are.
// Of a write-only one, only it can tell.
func (b *Block) Forcing(prior, planned cty.Value, listed []object.Path) (names []string) {
	for _, at := range listed {
		f := b.At(at)
		if len(at) > 0 && ((f != nil && f.WriteOnly) || !Same(valueAt(prior, at), valueAt(planned, at))) {
			names = append(names, at[0].Name())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// valueAt returns null for a place that is not there, and the whole of a set or of an unknown value on the way.
func valueAt(v cty.Value, at object.Path) cty.Value {
	for _, step := range at {
		t := v.Type()
		if !v.IsKnown() || t.IsSetType() {
			return v
		}
		v = counterpart(v, step, t.IsMapType() || t.IsObjectType())
		if isMissing(v) {
			return cty.NullVal(cty.DynamicPseudoType)
		}
	}
	return v
}

// Overruled finds an argument for which a plan has neither the configuration's value nor the state's.
// It does not look into sets, whose elements cannot be paired.
func (b *Block) Overruled(prior, config, planned cty.Value) (at object.Path, found bool) {
	if !isPresent(config) || !isPresent(planned) {
		return nil, isPresent(config) != isPresent(planned)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Fields)) {
		f := b.Fields[name]
		if below, found := f.overruled(attributeOf(prior, name, f), config.GetAttr(name), planned.GetAttr(name)); found {
			return object.Path{object.Field(name)}.Then(below...), true
		}
	}
	return nil, false
}

func (f *Field) overruled(prior, config, planned cty.Value) (at object.Path, found bool) {
	switch {
	case f.WriteOnly || (f.Computed && config.IsNull()) || Same(planned, config):
		return nil, false
	case !f.IsBlock && !prior.IsNull() && !config.IsNull() && Same(planned, prior):
		return nil, false
	case f.Nested == nil || !planned.IsKnown():
		return nil, true
	case f.Type.IsObjectType():
		return f.Nested.Overruled(prior, config, planned)
	case f.Type.IsSetType():
		return nil, false
	case len(elementsOf(config)) != len(elementsOf(planned)):
		return nil, true
	}
	for _, e := range elementsOf(config) {
		if below, found := f.Nested.Overruled(elementAt(prior, e.key), e.value, elementAt(planned, e.key)); found {
			return below, true
		}
	}
	return nil, false
}
