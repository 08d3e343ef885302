package testplugin

import (
	"context"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type framework struct{}

func newFramework() provider.Provider {
	return framework{}
}

func (framework) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "t"
}

func (framework) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{"token": providerschema.StringAttribute{Optional: true, Sensitive: true}}
}

func (framework) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (framework) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return note{} }}
}

// A note keeps its write-only key in its private state. A read shows that and its identity.
type note struct{}

func (note) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "t_note"
}

func (note) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"text":   schema.StringAttribute{Required: true},
		"key":    schema.StringAttribute{Optional: true, WriteOnly: true},
		"reader": schema.StringAttribute{Computed: true},
	}
}

func (note) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{"serial": identityschema.Int64Attribute{RequiredForImport: true}}
}

func (note) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var key types.String
	resp.State.Raw = req.Plan.Raw
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("key"), &key)...)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "key", []byte(strconv.Quote(key.ValueString())))...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("reader"), "")...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root("serial"), int64(1<<53+1))...)
}

func (note) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var serial types.Int64
	key, _ := req.Private.GetKey(ctx, "key")
	resp.Diagnostics.Append(req.Identity.GetAttribute(ctx, path.Root("serial"), &serial)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("reader"), string(key)+" "+serial.String())...)
}

func (note) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}

func (note) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
