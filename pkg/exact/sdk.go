package exact

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/controller"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	tfsdk "github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// useSDK fits the connection to an SDKv2 provider in process. The SDK holds
// state as strings, so only upjet's map of it is rounded. Its id is always a
// string.
func (c *connection) useSDK(store *controller.OperationTrackerStore) {
	block := c.config.TerraformResource
	route := &sdk{c: c, tracker: store.Tracker(c.resource), block: block}
	c.route, c.rounds = route, true
	c.config.TerraformCustomDiff = route.wrapDiff(c.config.TerraformCustomDiff)
	c.afterID(func(params map[string]any) {
		c.dropRefused(params)
		tfvalue.Map(params, func(v any) any {
			if text, ok := v.(string); ok && template.CallsFunction(text) {
				return unevaluated(text)
			}
			return v
		})
	})
	if !c.hooks.Numbers {
		return
	}

	c.liveNumber = func(path string) schema.ValueType {
		return tfschema.LeafType(tfschema.Find(block, tfschema.Seen, path))
	}
	c.checkFloats = func(params map[string]any) error { return checkSDK(params, block, "") }
	c.beforeSending(func(params map[string]any) error {
		// A conversion that uses fieldpath leaves int64s, on which the SDK panics.
		tfvalue.Map(params, func(v any) any {
			if i, ok := v.(int64); ok {
				return int(i)
			}
			return v
		})
		return c.refuseUnlessDeleting(c.checkFloats(params))
	})
}

// evaluatesCalls is true of upjet's SDKv2 client alone.
func (c *connection) evaluatesCalls() bool {
	_, isSDK := c.route.(*sdk)
	return isSDK
}

// unevaluated is a string while upjet connects. It evaluates only those whose type is string.
type unevaluated string

type sdk struct {
	inProcess
	c       *connection
	tracker *controller.AsyncTracker
	block   *schema.Resource
	// diff is the last one, which upjet goes on to edit.
	diff *tfsdk.InstanceDiff
}

// connected edits the very map that upjet's client holds.
func (r *sdk) connected() error {
	tfvalue.Map(r.c.sent, func(v any) any {
		if text, ok := v.(unevaluated); ok {
			return string(text)
		}
		return v
	})
	return nil
}

func (r *sdk) state() (map[string]any, error) {
	if !r.tracker.HasState() {
		return nil, nil
	}
	t := r.block.CoreConfigSchema().ImpliedType()
	v, err := r.tracker.GetTfState().AttrsAsObjectValue(t)
	if err != nil {
		return nil, err
	}
	data, err := ctyjson.Marshal(v, t)
	if err != nil {
		return nil, err
	}
	return number.Decode[map[string]any](data)
}

func (r *sdk) wrapDiff(custom config.CustomDiff) config.CustomDiff {
	return func(d *tfsdk.InstanceDiff, s *tfsdk.InstanceState, rc *tfsdk.ResourceConfig) (_ *tfsdk.InstanceDiff, err error) {
		if r.c.specRefused != nil {
			return tfsdk.NewInstanceDiff(), nil //nolint:nilerr // It is let through to be deleted.
		}
		if custom != nil {
			d, err = custom(d, s, rc)
		}
		if r.c.deleting && d != nil {
			// The SDK answers a delete whose diff forces replacement by creating the resource again.
			maps.DeleteFunc(d.Attributes, func(_ string, a *tfsdk.ResourceAttrDiff) bool { return a != nil && a.RequiresNew })
		}
		r.diff = d
		return d, err
	}
}

func (r *sdk) attributes(wanted func(*tfsdk.ResourceAttrDiff) bool) (names []string) {
	if r.diff == nil {
		return nil
	}
	for key, a := range r.diff.Attributes {
		if a != nil && wanted(a) {
			name, _, _ := strings.Cut(key, ".")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *sdk) changes(context.Context) ([]string, error) {
	return r.attributes(func(a *tfsdk.ResourceAttrDiff) bool { return !a.NewComputed }), nil
}

func (r *sdk) forcing(_ context.Context, err error) []string {
	if !strings.Contains(err.Error(), "requires replacing it") {
		return nil
	}
	return r.attributes(func(a *tfsdk.ResourceAttrDiff) bool { return a.RequiresNew })
}

func (r *sdk) problems(_ context.Context, configuration map[string]any) (problems []string, _ error) {
	delete(configuration, "id")
	for _, d := range r.block.Validate(tfsdk.NewResourceConfigRaw(configuration)) {
		if d.Severity == diag.Error {
			problems = append(problems, d.Summary)
		}
	}
	return problems, nil
}
