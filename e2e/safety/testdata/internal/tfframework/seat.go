package tfframework

import (
	"context"
	"net/http"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

type seat struct {
	typeName string
	client   acme.Client
}

type model struct {
	ID       types.String `tfsdk:"id"`
	Name     types.String `tfsdk:"name"`
	Note     types.String `tfsdk:"note"`
	Labels   types.Map    `tfsdk:"labels"`
	Items    types.List   `tfsdk:"items"`
	Custom   types.String `tfsdk:"custom"`
	Preset   types.String `tfsdk:"preset"`
	Code     types.String `tfsdk:"code"`
	Zone     types.String `tfsdk:"zone"`
	Password types.String `tfsdk:"password"`
	Auth     []struct {
		Token types.String `tfsdk:"token"`
	} `tfsdk:"auth"`
}

func (s *seat) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = s.typeName
}

func (*seat) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	type attributes = map[string]schema.Attribute
	optional, secret := schema.StringAttribute{Optional: true}, schema.StringAttribute{Optional: true, Sensitive: true}
	resp.Schema.Attributes = attributes{
		"id":   schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name": optional, "note": optional, "custom": optional, "code": optional, "password": secret,
		"labels": schema.MapAttribute{Optional: true, ElementType: types.StringType},
		"items":  schema.ListAttribute{Optional: true, Computed: true, ElementType: types.StringType},
		"preset": schema.StringAttribute{Optional: true, Computed: true},
		"zone":   schema.StringAttribute{Optional: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"auth":   schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: attributes{"token": secret}}},
	}
}

func (*seat) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var m model
	resp.Diagnostics = req.Config.Get(ctx, &m)
	if !m.Custom.IsNull() && !m.Preset.IsNull() {
		resp.Diagnostics.AddError("Invalid Attribute Combination", "Give custom or preset.")
	}
}

func (s *seat) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	s.client, _ = req.ProviderData.(acme.Client)
}

func (s *seat) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = s.call(ctx, http.MethodPost, req.Plan.Get, &resp.State)
	var password types.String
	req.Plan.GetAttribute(ctx, path.Root("password"), &password)
	if !password.IsNull() {
		resp.Private.SetKey(ctx, "first", []byte(strconv.Quote(password.ValueString())))
	}
}

func (s *seat) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	resp.Diagnostics = s.call(ctx, http.MethodGet, req.State.Get, &resp.State)
}

func (s *seat) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = s.call(ctx, http.MethodPut, req.Plan.Get, &resp.State)
}

func (s *seat) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	resp.Diagnostics = s.call(ctx, http.MethodDelete, req.State.Get, &resp.State)
}

func (s *seat) call(
	ctx context.Context, method string, get func(context.Context, any) diag.Diagnostics, state *tfsdk.State,
) diag.Diagnostics {
	var m model
	diags := get(ctx, &m)
	a, err := s.client.Do(ctx, method, m.account(ctx))
	switch {
	case err != nil:
		diags.AddError("Cannot call Acme", err.Error())
	case a == nil || method == http.MethodDelete:
		state.RemoveResource(ctx)
	default:
		m.take(ctx, a, method == http.MethodGet)
		diags.Append(state.Set(ctx, m)...)
	}
	return diags
}

func (m model) account(ctx context.Context) acme.Account {
	a := acme.Account{
		ID: m.ID.ValueString(), Name: m.Name.ValueString(), Note: m.Note.ValueString(), Custom: m.Custom.ValueString(),
		Preset: m.Preset.ValueString(), Code: m.Code.ValueString(), Zone: m.Zone.ValueString(), Password: m.Password.ValueString(),
	}
	m.Labels.ElementsAs(ctx, &a.Labels, false)
	m.Items.ElementsAs(ctx, &a.Items, false) // Unknown ones stay nil.
	if len(m.Auth) > 0 {
		a.Token = m.Auth[0].Token.ValueString()
	}
	return a
}

// take keeps what a write has planned, as Terraform demands.
func (m *model) take(ctx context.Context, a *acme.Account, isRead bool) {
	text := func(s string) types.String {
		if s == "" {
			return types.StringNull()
		}
		return types.StringValue(s)
	}
	m.ID, m.Preset = text(a.ID), text(a.Preset)
	m.Items, _ = types.ListValueFrom(ctx, types.StringType, a.Items)
	if !isRead {
		return
	}
	m.Name, m.Note, m.Custom, m.Code, m.Zone = text(a.Name), text(a.Note), text(a.Custom), text(a.Code), text(a.Zone)
	if len(a.Labels)+len(m.Labels.Elements()) > 0 {
		m.Labels, _ = types.MapValueFrom(ctx, types.StringType, a.Labels)
	}
}
