package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type framework struct{}

func (framework) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "yard"
}

func (framework) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{"address": providerschema.StringAttribute{Required: true}}
}

func (framework) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var address string
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("address"), &address)...)
	resp.ResourceData, resp.DataSourceData = shelf(address), shelf(address)
}

func (framework) Resources(context.Context) []func() resource.Resource {
	vendors := schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}}
	return []func() resource.Resource{
		// None of these three has an id.
		func() resource.Resource { return importable{&thing{name: "crate", key: "uuid", keySchema: vendors}} },
		func() resource.Resource {
			return identified{importable{&thing{name: "bin", key: "serial", keySchema: vendors}}}
		},
		func() resource.Resource {
			return &thing{name: "pebble", key: "serial", keySchema: vendors, neverReads: true}
		},

		func() resource.Resource {
			return &thing{name: "badge", key: "id", keySchema: schema.StringAttribute{Optional: true, Computed: true}}
		},
		func() resource.Resource {
			return importable{&thing{name: "sticker", key: "id", keySchema: schema.StringAttribute{Required: true}}}
		},
		func() resource.Resource {
			return &thing{name: "ticket", key: "id", keySchema: schema.Int64Attribute{Required: true}}
		},
	}
}

type importable struct {
	*thing
}

func (i importable) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	key := types.StringValue(req.ID)
	if req.ID == "" {
		resp.Diagnostics.Append(req.Identity.GetAttribute(ctx, path.Root(i.key), &key)...)
	}
	if req.ID == "malformed" {
		resp.Diagnostics.AddError("An ID has capitals", "")
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(i.key), key)...)
	if resp.Identity != nil {
		resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root(i.key), key)...)
	}
}

type identified struct {
	importable
}

func (i identified) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{i.key: identityschema.StringAttribute{RequiredForImport: true}}
}
