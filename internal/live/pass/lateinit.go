package pass

import (
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/object"
)

// WithoutResolved removes from Terraform's state each field of forProvider that
// references append to, fill by key or have emptied. Late initialization would
// make literals of their values, which could then never be removed. Only fields
// at the top need it: it never enters a block that is set.
func WithoutResolved(mg resource.Managed, state []byte) []byte {
	r := record.Read(mg)
	if len(r.Fields) == 0 {
		return state
	}
	var hidden []string
	for f := range object.Root(mg).ForProvider().Fields() {
		if r.Hides(f.Path(object.InManifest).Quoted()) {
			hidden = append(hidden, f.Name(object.InTerraform))
		}
	}

	var attributes map[string]json.RawMessage
	if len(hidden) == 0 || json.Unmarshal(state, &attributes) != nil {
		return state // The caller decodes it next, and reports any error.
	}
	for _, name := range hidden {
		delete(attributes, name)
	}
	rest, _ := json.Marshal(attributes) // It was just decoded.
	return rest
}
