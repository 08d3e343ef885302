package tfframework

import (
	"context"
	"encoding/json"
	"math/big"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

// A board has a panel's fields, with nested attributes in place of some blocks.
type board struct {
	client acme.Client
}

func newBoard() resource.Resource {
	return &board{}
}

func (*board) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "acme_board"
}

func (*board) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	type attributes = map[string]schema.Attribute
	optional, computed := schema.StringAttribute{Optional: true}, schema.StringAttribute{Computed: true}
	resp.Schema.Attributes = attributes{
		"id":       schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name":     schema.StringAttribute{Required: true},
		"region":   schema.StringAttribute{Optional: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"note":     optional,
		"size":     schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(3)},
		"ratio":    schema.Float64Attribute{Optional: true},
		"enabled":  schema.BoolAttribute{Optional: true, Computed: true, Default: booldefault.StaticBool(true)},
		"zone":     schema.StringAttribute{Optional: true, Computed: true},
		"revision": computed,
		"tags":     schema.MapAttribute{Optional: true, ElementType: types.StringType},
		"hosts":    schema.SetAttribute{Optional: true, ElementType: types.StringType},
		"member": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: attributes{
			"login": schema.StringAttribute{Required: true}, "role": optional, "token": computed,
		}}},
	}
	resp.Schema.Blocks = map[string]schema.Block{"rule": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{
		Attributes: attributes{
			"port":     schema.Int64Attribute{Required: true},
			"protocol": schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("tcp")},
			"token":    computed,
			"limit": schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: attributes{
				"burst": schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(10)},
			}}},
		},
	}}}
}

func (b *board) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	b.client, _ = req.ProviderData.(acme.Client)
}

func (b *board) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = b.call(ctx, http.MethodPost, req.Plan.Raw, &resp.State, req.Config.Raw)
}

func (b *board) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	resp.Diagnostics = b.call(ctx, http.MethodGet, req.State.Raw, &resp.State)
}

func (b *board) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = b.call(ctx, http.MethodPut, req.Plan.Raw, &resp.State, req.Config.Raw, req.State.Raw)
}

func (b *board) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	resp.Diagnostics = b.call(ctx, http.MethodDelete, req.State.Raw, &resp.State)
}

func (*board) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("name"), req, resp)
}

func (b *board) call(
	ctx context.Context, method string, v tftypes.Value, state *tfsdk.State, seen ...tftypes.Value,
) (diags diag.Diagnostics) {
	values, shown := plain(v).(map[string]any), []any{}
	values["id"] = values["name"]
	for _, other := range seen {
		shown = append(shown, plain(other))
	}

	answer, err := b.client.Do(ctx, method, values["name"].(string), values, shown)
	if err == nil && (answer == nil || method == http.MethodDelete) {
		state.RemoveResource(ctx)
	} else if err == nil {
		state.Raw, err = tftypes.ValueFromJSON(answer, v.Type())
	}
	if err != nil {
		diags.AddError("Cannot call Acme", err.Error())
	}
	return diags
}

func plain(v tftypes.Value) any {
	var (
		text     string
		truth    bool
		n        big.Float
		elements []tftypes.Value
		byKey    map[string]tftypes.Value
	)
	switch {
	case !v.IsKnown():
		return "(unknown)"
	case v.IsNull():
		return nil
	case v.As(&text) == nil:
		return text
	case v.As(&truth) == nil:
		return truth
	case v.As(&n) == nil:
		return json.Number(n.Text('f', -1))
	case v.As(&elements) == nil:
		if v.Type().Is(tftypes.Set{}) {
			elements = slices.SortedFunc(slices.Values(elements), func(a, b tftypes.Value) int { return strings.Compare(a.String(), b.String()) })
		}
		list := []any{}
		for _, e := range elements {
			list = append(list, plain(e))
		}
		return list
	}
	_ = v.As(&byKey) // There is no other kind.
	object := map[string]any{}
	for key, e := range byKey {
		object[key] = plain(e)
	}
	return object
}
