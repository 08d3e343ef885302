package inprocess

import (
	"context"
	"math/big"
	"slices"

	rschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
)

// placeholder stands for the id of a resource that is yet to be created. upjet
// reads before it creates, and the Framework cannot parse "" as a number. It is
// not 0, which some vendors hand out.
const placeholder = "-1"

// missingID gives the id of a resource whose external name does not.
func (r *framework) missingID() string {
	// As upjet does for a string id, fall back on the one in status.
	if id := r.job.Resource.GetID(); number.IsInteger(id) {
		return id
	}
	r.usePlaceholder()
	return placeholder
}

// usePlaceholder keeps the placeholder out of everything but the first read,
// and takes any answer to that read, an error too, to mean "not found". After
// an async create the tracker holds the real id, and none of this applies.
func (r *framework) usePlaceholder() {
	cfg := r.job.Config
	name := &cfg.ExternalName
	computed := &name.TFPluginFrameworkOptions.ComputedIdentifierAttributes
	*computed = slices.Concat(*computed, []string{"id"})

	notFound := name.IsNotFoundDiagnosticFn
	name.IsNotFoundDiagnosticFn = func(diags []*tfprotov6.Diagnostic) bool {
		failed := slices.ContainsFunc(diags, func(d *tfprotov6.Diagnostic) bool {
			return d.Severity != tfprotov6.DiagnosticSeverityWarning
		})
		if prior := r.tracker.GetFrameworkTFState(); failed && prior != nil {
			if state, err := prior.Unmarshal(r.t); err == nil && lacksID(state) {
				return true
			}
		}
		return notFound != nil && notFound(diags)
	}

	empty := cfg.TerraformPluginFrameworkIsStateEmptyFn
	cfg.TerraformPluginFrameworkIsStateEmptyFn = func(ctx context.Context, state tftypes.Value, s rschema.Schema) (bool, error) {
		if lacks := lacksID(state); lacks || empty == nil {
			return lacks, nil
		}
		return empty(ctx, state, s)
	}

	// upjet looks for a name in whatever state a failed create leaves behind.
	get := name.GetExternalNameFn
	name.GetExternalNameFn = func(state map[string]any) (string, error) {
		if id, _ := number.Text(state["id"]); id == placeholder {
			return "", errors.New("the resource has no id yet")
		}
		return get(state)
	}
}

func lacksID(state tftypes.Value) bool {
	var attrs map[string]tftypes.Value
	var id big.Float
	if state.As(&attrs) != nil || attrs["id"].IsNull() || attrs["id"].As(&id) != nil {
		return true
	}
	return id.Text('f', -1) == placeholder
}
