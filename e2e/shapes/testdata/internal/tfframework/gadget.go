package tfframework

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

type gadget struct {
	client acme.Client
}

func newGadget() resource.Resource { return &gadget{} }

func (*gadget) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "acme_gadget"
}

func (*gadget) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	type attributes = map[string]schema.Attribute
	pair := types.TupleType{ElemTypes: []attr.Type{types.StringType, types.Int64Type}}
	resp.Schema.Attributes = attributes{
		"id":       schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name":     schema.StringAttribute{Optional: true},
		"query":    schema.StringAttribute{Optional: true},
		"quota":    schema.Int64Attribute{Optional: true},
		"ratio":    schema.Float64Attribute{Optional: true},
		"pin":      schema.Int64Attribute{Optional: true, Sensitive: true},
		"codes":    schema.ListAttribute{Optional: true, Sensitive: true, ElementType: types.Int64Type},
		"blob":     schema.DynamicAttribute{Optional: true, Sensitive: true},
		"anything": schema.DynamicAttribute{Required: true},
		"pairs":    schema.ListAttribute{Optional: true, ElementType: pair},
		"holder":   schema.ObjectAttribute{Optional: true, AttributeTypes: map[string]attr.Type{"pair": pair}},
		"encryption": schema.ListNestedAttribute{Optional: true, Sensitive: true,
			NestedObject: schema.NestedAttributeObject{Attributes: attributes{
				"key": schema.StringAttribute{Optional: true}, "rounds": schema.Int64Attribute{Optional: true},
			}}},
		"layout": schema.SingleNestedAttribute{Optional: true, Attributes: attributes{
			"title": schema.StringAttribute{Optional: true},
			"cells": schema.ListAttribute{
				Optional: true, ElementType: types.ObjectType{AttrTypes: map[string]attr.Type{"row": types.Int64Type, "tag": types.StringType}},
			},
		}},
	}
}

func (g *gadget) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	g.client, _ = req.ProviderData.(acme.Client)
}

func (g *gadget) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = g.call(ctx, http.MethodPost, req.Plan.Raw, &resp.State)
}

func (g *gadget) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	resp.Diagnostics = g.call(ctx, http.MethodGet, req.State.Raw, &resp.State)
}

func (g *gadget) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = g.call(ctx, http.MethodPut, req.Plan.Raw, &resp.State)
}

func (g *gadget) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	resp.Diagnostics = g.call(ctx, http.MethodDelete, req.State.Raw, &resp.State)
}

func (g *gadget) call(ctx context.Context, method string, from tftypes.Value, state *tfsdk.State) (diags diag.Diagnostics) {
	var id *string
	if method != http.MethodPost {
		diags = state.GetAttribute(ctx, path.Root("id"), &id)
	}
	answer, err := g.client.Do(ctx, method, types.StringPointerValue(id).ValueString(), plain(from).(map[string]any))
	if err == nil && (answer == nil || method == http.MethodDelete) {
		state.RemoveResource(ctx)
		return diags
	}
	if err == nil {
		answer["id"] = fmt.Sprint(answer["id"])
		for _, dynamic := range []string{"anything", "blob"} {
			if text, _ := json.Marshal(answer[dynamic]); answer[dynamic] != nil {
				t, _ := ctyjson.ImpliedType(text)
				answer[dynamic] = map[string]any{"value": answer[dynamic], "type": t}
			}
		}
		text, _ := json.Marshal(answer)
		state.Raw, err = tftypes.ValueFromJSON(text, state.Schema.Type().TerraformType(ctx))
	}
	if err != nil {
		diags.AddError("Cannot call Acme", err.Error())
	}
	return diags
}

func plain(v tftypes.Value) any {
	var (
		text     string
		flag     bool
		number   big.Float
		elements []tftypes.Value
		fields   map[string]tftypes.Value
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
		out := []any{}
		for _, e := range elements {
			out = append(out, plain(e))
		}
		return out
	}
	_ = v.As(&fields)
	out := map[string]any{}
	for name, e := range fields {
		out[name] = plain(e)
	}
	return out
}
