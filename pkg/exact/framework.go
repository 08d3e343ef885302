package exact

import (
	"cmp"
	"context"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/controller"
	fwresource "github.com/hashicorp/terraform-plugin-framework/resource"
	rschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// placeholder stands for the id of a resource that is yet to be created. upjet
// reads before it creates, and the Framework cannot parse "" as a number. It is
// not 0, which some vendors hand out.
const placeholder = "-1"

// useFramework fits the connection to a Plugin Framework provider in process.
// upjet hands over its state with integers as int64, so nothing is to restore.
func (c *connection) useFramework(ctx context.Context, store *controller.OperationTrackerStore) {
	var resp fwresource.SchemaResponse
	c.config.TerraformPluginFrameworkResource.Schema(ctx, fwresource.SchemaRequest{}, &resp)
	t := resp.Schema.Type()
	c.route = framework{c: c, tracker: store.Tracker(c.resource), t: t.TerraformType(ctx)}
	if resp.Diagnostics.HasError() {
		return // upjet reports it.
	}
	c.afterID(c.dropRefused)
	c.typesDynamics = true
	if c.hooks.Numbers {
		c.liveNumber = func(path string) schema.ValueType { return tfschema.FrameworkNumber(t, path) }
		c.checkFloats = func(params map[string]any) error { return checkFramework(params, t, "") }
		c.beforeSending(func(params map[string]any) error { return c.refuseUnlessDeleting(c.checkFloats(params)) })
		c.explain = func(err error) error {
			return cmp.Or(c.pastInt64(err, store.Tracker(c.resource), t.TerraformType(ctx)), retyped(err))
		}
	}
	id := resp.Schema.Attributes["id"]
	if !c.hooks.NumericID || id == nil || !id.GetType().TerraformType(ctx).Is(tftypes.Number) {
		return
	}
	c.useNumericID(func() string {
		// As upjet does for a string id, fall back on the one in status.
		if id := c.resource.GetID(); number.IsInteger(id) {
			return id
		}
		c.usePlaceholder(store.Tracker(c.resource), t.TerraformType(ctx))
		return placeholder
	})
}

// usePlaceholder keeps the placeholder out of everything but the first read,
// and takes any answer to that read, an error too, to mean "not found". After
// an async create the tracker holds the real id, and none of this applies.
func (c *connection) usePlaceholder(tracker *controller.AsyncTracker, t tftypes.Type) {
	name := &c.config.ExternalName
	computed := &name.TFPluginFrameworkOptions.ComputedIdentifierAttributes
	*computed = slices.Concat(*computed, []string{"id"})

	notFound := name.IsNotFoundDiagnosticFn
	name.IsNotFoundDiagnosticFn = func(diags []*tfprotov6.Diagnostic) bool {
		failed := slices.ContainsFunc(diags, func(d *tfprotov6.Diagnostic) bool {
			return d.Severity != tfprotov6.DiagnosticSeverityWarning
		})
		if prior := tracker.GetFrameworkTFState(); failed && prior != nil {
			if state, err := prior.Unmarshal(t); err == nil && lacksID(state) {
				return true
			}
		}
		return notFound != nil && notFound(diags)
	}

	empty := c.config.TerraformPluginFrameworkIsStateEmptyFn
	c.config.TerraformPluginFrameworkIsStateEmptyFn = func(ctx context.Context, state tftypes.Value, s rschema.Schema) (bool, error) {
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

var undiffable = regexp.MustCompile(`cannot compare prior state and plan: AttributeName\("([^"]*)"\)`)

// retyped explains upjet's failure to compare two values of a dynamic field. Its
// own error shows them, though they may be sensitive. Otherwise it returns nil.
func retyped(err error) error {
	m := undiffable.FindStringSubmatch(err.Error())
	if m == nil {
		return nil
	}
	return errors.Errorf("%s: a dynamic value has another type than at the vendor, and upjet's Plugin Framework client cannot compare the two; keep the type, or delete the resource and create it anew", m[1])
}

// pastInt64 names the field when err is upjet's refusal of an integer that an
// int64 cannot hold. Otherwise it returns nil.
func (c *connection) pastInt64(err error, tracker *controller.AsyncTracker, t tftypes.Type) (named error) {
	raw := tracker.GetFrameworkTFState()
	if raw == nil || !strings.Contains(err.Error(), "cannot be represented as a 64-bit integer") {
		return nil
	}
	state, _ := raw.Unmarshal(t) // upjet has just done the same.
	_ = tftypes.Walk(state, func(path *tftypes.AttributePath, v tftypes.Value) (bool, error) {
		var n big.Float
		isNumber := v.As(&n) == nil
		if _, accuracy := n.Int64(); isNumber && n.IsInt() && accuracy != big.Exact {
			at, value := c.shown(pathOf(path), n.Text('f', 0))
			named = errors.Errorf("%s: the vendor's value %s cannot be stored exactly: upjet reads a Framework number as an int64; use a number in that range", at, value)
		}
		return true, nil
	})
	return named
}

func pathOf(path *tftypes.AttributePath) (names string) {
	for _, step := range path.Steps() {
		if name, ok := step.(tftypes.AttributeName); ok {
			names = join(names, string(name))
		}
	}
	return names
}
