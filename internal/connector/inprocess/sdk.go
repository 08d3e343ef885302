package inprocess

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/controller"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	tfsdk "github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/typedref/typedref/internal/connector"
	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// SDK opens the route to an SDKv2 provider. The SDK holds state as strings, so only
// upjet's map of it is rounded. Its id is always a string.
func SDK(store *controller.OperationTrackerStore, upjet Upjet) connector.Opener {
	return func(_ context.Context, job *connector.Job) connector.Route {
		r := &sdk{linked: link(job, store, upjet), block: job.Config.TerraformResource}
		job.Config.TerraformCustomDiff = r.wrapDiff(job.Config.TerraformCustomDiff)
		job.AfterID(hideCalls)
		if job.Numbers {
			job.Finally(config.ToTerraform, useInts)
		}
		return r
	}
}

type sdk struct {
	linked
	block *schema.Resource
	// diff is the last one, which upjet goes on to edit.
	diff *tfsdk.InstanceDiff
}

func (r *sdk) Habits() connector.Habits {
	habits := connector.Habits{Rounds: true, Evaluates: template.Calls, AlwaysHasID: true}
	if r.job.Numbers {
		habits.Floats = sdkFloats{r.block}
	}
	return habits
}

func (r *sdk) Connect(ctx context.Context) (managed.ExternalClient, error) {
	upjets, err := r.upjet.Connect(ctx, r.job.Resource)
	if err == nil {
		showCalls(r.job.Sent) // It is the very map that upjet's client holds.
	}
	return upjets, err
}

// unevaluated is a string while upjet connects. It evaluates only those whose type is string.
type unevaluated string

func hideCalls(parameters map[string]any) {
	tfvalue.Map(parameters, func(v any) any {
		if text, ok := v.(string); ok && template.CallsFunction(text) {
			return unevaluated(text)
		}
		return v
	})
}

func showCalls(parameters map[string]any) {
	tfvalue.Map(parameters, func(v any) any {
		if text, ok := v.(unevaluated); ok {
			return string(text)
		}
		return v
	})
}

// useInts is for a conversion that uses fieldpath. That leaves int64s, on which the SDK panics.
func useInts(parameters map[string]any) error {
	tfvalue.Map(parameters, func(v any) any {
		if i, ok := v.(int64); ok {
			return int(i)
		}
		return v
	})
	return nil
}

func (r *sdk) State() (map[string]any, error) {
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
		if r.job.Refusal.Happened() {
			return tfsdk.NewInstanceDiff(), nil //nolint:nilerr // It is let through to be deleted.
		}
		if custom != nil {
			d, err = custom(d, s, rc)
		}
		if r.job.Deleting && d != nil {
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

func (r *sdk) Changes(context.Context) ([]string, error) {
	return r.attributes(func(a *tfsdk.ResourceAttrDiff) bool { return !a.NewComputed }), nil
}

func (r *sdk) Forcing(_ context.Context, err error) []string {
	if !strings.Contains(err.Error(), "requires replacing it") {
		return nil
	}
	return r.attributes(func(a *tfsdk.ResourceAttrDiff) bool { return a.RequiresNew })
}

func (r *sdk) Problems(_ context.Context, configuration map[string]any) (problems []string, _ error) {
	delete(configuration, "id")
	for _, d := range r.block.Validate(tfsdk.NewResourceConfigRaw(configuration)) {
		if d.Severity == diag.Error {
			problems = append(problems, d.Summary)
		}
	}
	return problems, nil
}
