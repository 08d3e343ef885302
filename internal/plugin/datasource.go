package plugin

import (
	"context"
	"encoding/json"

	"github.com/zclconf/go-cty/cty"
)

// LookUp reads a data source, and returns its attributes as a state has them. It fails with Diagnostics when nothing matches.
func (p *Process) LookUp(ctx context.Context, r *Resource, config Config) (json.RawMessage, error) {
	req := p.about(r, named("ReadDataSource"))
	req.setValue("config", r, config.value, config.packed)
	answer, err := p.call(ctx, req)
	if err != nil {
		return nil, err
	}

	state, err := answer.value("state", r.Block.Type)
	if err != nil {
		return nil, err
	}
	if isBlank(state) {
		return nil, Diagnostics{{Summary: "the plugin finds nothing that matches"}}
	}
	saved, err := r.Save(Object{State: r.Block.Normalize(state)})
	return saved.Attributes, err
}

// isBlank reports whether a state has no value at all, which is what SDKv2 makes of a read that sets no ID.
func isBlank(state cty.Value) bool {
	if state.IsNull() || !state.IsKnown() {
		return true
	}
	for _, v := range state.AsValueMap() {
		hasNoElements := v.IsKnown() && !v.IsNull() && v.Type().IsCollectionType() && v.LengthInt() == 0
		if !v.IsNull() && !hasNoElements {
			return false
		}
	}
	_, hasID := state.Type().AttributeTypes()["id"]
	return hasID // Without one, an empty list is an answer.
}
