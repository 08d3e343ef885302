package inprocess

import (
	"context"
	"encoding/json"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	fwresource "github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/typedref/typedref/internal/connector"
	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/numbers"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// Framework opens the route to a Plugin Framework provider. upjet hands over its
// state with integers as int64, so nothing is to restore.
func Framework(store *controller.OperationTrackerStore, upjet Upjet) connector.Opener {
	return func(ctx context.Context, job *connector.Job) connector.Route {
		var resp fwresource.SchemaResponse
		job.Config.TerraformPluginFrameworkResource.Schema(ctx, fwresource.SchemaRequest{}, &resp)
		r := &framework{linked: link(job, store, upjet), t: resp.Schema.Type().TerraformType(ctx)}
		if resp.Diagnostics.HasError() {
			return r // upjet reports it.
		}

		if job.Numbers {
			r.floats = frameworkFloats{resp.Schema.Type()}
		}
		id := resp.Schema.Attributes["id"]
		if job.NumericID && id != nil && id.GetType().TerraformType(ctx).Is(tftypes.Number) {
			job.UseNumericID(r.missingID)
		}
		return r
	}
}

type framework struct {
	linked
	t      tftypes.Type
	floats numbers.Floats
}

func (r *framework) Habits() connector.Habits {
	return connector.Habits{Form: carried.Form{TypedConfiguration: true}, Floats: r.floats}
}

func (r *framework) Connect(ctx context.Context) (managed.ExternalClient, error) {
	upjets, err := r.upjet.Connect(ctx, r.job.Resource)
	if err != nil || !r.job.Numbers {
		return upjets, err
	}
	return reader{upjets, r}, nil
}

func (r *framework) State() (map[string]any, error) {
	raw := r.tracker.GetFrameworkTFState()
	if raw == nil {
		return nil, nil
	}
	v, err := raw.Unmarshal(r.t)
	if err != nil {
		return nil, err
	}
	attributes, _ := decodeValue(v).(map[string]any)
	return attributes, nil
}

// decodeValue returns a value as decoded JSON. upjet's own function refuses a number past int64.
func decodeValue(v tftypes.Value) any {
	var (
		text     string
		flag     bool
		number   big.Float
		elements []tftypes.Value
		byName   map[string]tftypes.Value
	)
	switch {
	case !v.IsKnown() || v.IsNull():
		return nil
	case v.As(&text) == nil:
		return text
	case v.As(&flag) == nil:
		return flag
	case v.As(&number) == nil:
		return json.Number(number.Text('f', -1))
	case v.As(&elements) == nil:
		list := make([]any, len(elements))
		for i, e := range elements {
			list[i] = decodeValue(e)
		}
		return list
	}
	_ = v.As(&byName) // Nothing else is left.
	decoded := make(map[string]any, len(byName))
	for name, e := range byName {
		decoded[name] = decodeValue(e)
	}
	return decoded
}

// Changes compares for itself, since upjet keeps the plan private. The Framework
// suppresses no difference in a plan, so that comes to the same.
func (r *framework) Changes(context.Context) (names []string, err error) {
	state, err := r.State()
	for _, name := range slices.Sorted(maps.Keys(state)) {
		s := r.job.Carried.Schema(name)
		if name != "id" && len(tfvalue.Differences(nil, tfvalue.Untyped(r.job.Sent[name], s), state[name], s)) > 0 {
			names = append(names, name)
		}
	}
	return names, err
}

var replacedAttribute = regexp.MustCompile(`[:,] AttributeName\("([^"]*)"\)`)

func (*framework) Forcing(_ context.Context, err error) (names []string) {
	if !strings.Contains(err.Error(), "require resource replacement") {
		return nil
	}
	for _, m := range replacedAttribute.FindAllStringSubmatch(err.Error(), -1) {
		names = append(names, m[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *framework) Problems(ctx context.Context, configuration map[string]any) (problems []string, _ error) {
	delete(configuration, "id")
	encoded, err := json.Marshal(configuration)
	if err != nil {
		return nil, err
	}
	request := &tfprotov6.ValidateResourceConfigRequest{TypeName: r.job.Config.Name, Config: &tfprotov6.DynamicValue{JSON: encoded}}
	response, err := providerserver.NewProtocol6(r.job.Setup.Result().FrameworkProvider)().ValidateResourceConfig(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, d := range response.Diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			problems = append(problems, d.Summary)
		}
	}
	return problems, nil
}
