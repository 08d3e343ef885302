package exact_test

import (
	"context"
	"fmt"
	"math/big"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/metrics"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	sdkschema "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/pkg/exact"
)

type model struct {
	ID    types.Int64   `tfsdk:"id"`
	Ratio types.Float32 `tfsdk:"ratio"`
	Size  types.Number  `tfsdk:"size"`
}

// An fwVendor is a Framework resource with a numeric id that a user may set.
type fwVendor struct {
	hooks   exact.Hooks
	config  *config.Resource
	tracker *controller.OperationTrackerStore
	nextID  int64
	objects map[int64]model
	// missing is how Read answers for an unknown ID.
	missing func(context.Context, *resource.ReadResponse)
}

func newFWVendor(nextID int64) *fwVendor {
	v := &fwVendor{hooks: all, nextID: nextID, objects: map[int64]model{}}
	v.missing = func(ctx context.Context, resp *resource.ReadResponse) { resp.State.RemoveResource(ctx) }
	v.config = config.DefaultResource("acme_thing", &sdkschema.Resource{}, v, nil)
	v.config.ExternalName = config.IdentifierFromProvider
	v.config.ControllerReconcileVersion = v.config.Version //nolint:staticcheck // upjet goes by it.
	v.restart()
	return v
}

func (v *fwVendor) restart() {
	v.tracker = controller.NewOperationStore(logging.NewNopLogger())
}

func (v *fwVendor) reconcile(t *testing.T, th *thing) error {
	return reconcile(t, th,
		v.hooks.NewTerraformPluginFrameworkConnector(newKube(), setup(terraform.Setup{FrameworkProvider: fwProvider{v}}), v.config, v.tracker,
			controller.WithTerraformPluginFrameworkLogger(logging.NewNopLogger()),
			controller.WithTerraformPluginFrameworkMetricRecorder(&metrics.MetricRecorder{})))
}

func (v *fwVendor) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "acme_thing"
}

func (v *fwVendor) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":    schema.Int64Attribute{Optional: true, Computed: true},
		"ratio": schema.Float32Attribute{Optional: true},
		"size":  schema.NumberAttribute{Optional: true},
	}
}

func (v *fwVendor) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	if m.ID.IsUnknown() {
		m.ID = types.Int64Value(v.nextID)
		v.nextID++
	}
	v.objects[m.ID.ValueInt64()] = m
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (v *fwVendor) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m model
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if m, ok := v.objects[m.ID.ValueInt64()]; ok {
		resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
		return
	}
	v.missing(ctx, resp)
}

func (v *fwVendor) Update(_ context.Context, _ resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics.AddError("no test expects an update", "")
}

func (v *fwVendor) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m model
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	delete(v.objects, m.ID.ValueInt64())
}

type fwProvider struct{ vendor *fwVendor }

func (fwProvider) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {}
func (fwProvider) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)       {}
func (fwProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}
func (fwProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p fwProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return p.vendor }}
}

func TestNumericID(t *testing.T) {
	for _, id := range []int64{0, 7, 12345678, odd} {
		v, created, want := newFWVendor(id), newThing(t, "", "{}"), fmt.Sprintf(`["%d","%[1]d",1]`, id)
		check := func(step string, th *thing) {
			t.Helper()
			must(t, v.reconcile(t, th))
			wantJSON(t, "name, id and count after "+step, []any{meta.GetExternalName(th), th.GetID(), len(v.objects)}, want)
		}
		check("create", created)
		check("an async create", newThing(t, "", "{}"))
		v.restart()
		check("import", newThing(t, fmt.Sprint(id), "{}"))
		v.restart()
		created.SetAnnotations(nil)
		check("a restart with only status", created)

		created.markDeleted()
		must(t, v.reconcile(t, created))
		wantJSON(t, "the count after deletion", len(v.objects), "0")
	}
}

func TestAnyAnswerAboutThePlaceholderMeansNotFound(t *testing.T) {
	fails := func(_ context.Context, resp *resource.ReadResponse) { resp.Diagnostics.AddError("bad request", "") }
	echoes := func(context.Context, *resource.ReadResponse) {}
	for _, missing := range []func(context.Context, *resource.ReadResponse){fails, echoes} {
		v, th := newFWVendor(7), newThing(t, "", "{}")
		v.missing = missing
		must(t, v.reconcile(t, th))
		wantJSON(t, "the external name", meta.GetExternalName(th), `"7"`)
	}

	// After an async create the name is still unset, but an error is an error.
	v := newFWVendor(7)
	must(t, v.reconcile(t, newThing(t, "", "{}")))
	v.missing, v.objects = fails, map[int64]model{}
	wantError(t, v.reconcile(t, newThing(t, "", "{}")), "bad request")
}

func TestNumericIDErrors(t *testing.T) {
	v := newFWVendor(7)
	wantError(t, v.reconcile(t, newThing(t, "abc", "{}")), `id: "abc" is not a whole number`, "crossplane.io/external-name")
	v.hooks.NumericID = false
	wantError(t, v.reconcile(t, newThing(t, "", "{}")), "cannot construct TF value")
	wantJSON(t, "the count", len(v.objects), "0")
}

func TestFrameworkFloatIsRefused(t *testing.T) {
	v := newFWVendor(7)
	wantError(t, v.reconcile(t, newThing(t, "", `{"ratio":16777217}`)), "ratio: 16777217 ", "float32")
	must(t, v.reconcile(t, newThing(t, "", `{"ratio":16777216}`)))
}

func TestAFractionWithTooManyDigitsIsNotRounded(t *testing.T) {
	const long, exactTenth = "0.12345678901234567890123", "0.1000000000000000055511151231257827021181583404541015625"
	imported := func(size, spec string) (*thing, error) {
		n, _, err := big.ParseFloat(size, 10, 512, big.ToNearestEven)
		must(t, err)
		v, th := newFWVendor(7), newThing(t, "7", spec)
		v.objects[7] = model{ID: types.Int64Value(7), Size: types.NumberValue(n)}
		return th, v.reconcile(t, th)
	}
	_, err := imported(long, "{}")
	wantError(t, err, "size: the vendor's value "+long, "set the field yourself")
	_, err = imported(long, `{"size":0.5}`)
	wantError(t, err, "no test expects an update")

	for _, held := range []string{"0.1", exactTenth} {
		th, _ := imported(held, "{}")
		wantJSON(t, "the size", th.Spec.ForProvider.Size, "0.1")
	}
}

func TestFrameworkStatePastInt64(t *testing.T) {
	v, th := newFWVendor(7), newThing(t, "7", "{}")
	v.objects[7] = model{ID: types.Int64Value(7), Size: types.NumberValue(big.NewFloat(1e19))}
	wantError(t, v.reconcile(t, th), "size: the vendor's value 10000000000000000000 ", "int64")
	th.markDeleted()
	must(t, v.reconcile(t, th))
	wantJSON(t, "the count after deletion", len(v.objects), "0")
}
