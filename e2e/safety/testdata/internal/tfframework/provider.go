// Package tfframework serves the vendor's accounts as seats.
package tfframework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

func New() provider.Provider {
	return acmeProvider{}
}

type acmeProvider struct{}

func (acmeProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "acme"
}

func (acmeProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	required := schema.StringAttribute{Required: true}
	resp.Schema.Attributes = map[string]schema.Attribute{"endpoint": required, "entry": required}
}

func (acmeProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var c acme.Client
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("endpoint"), &c.Endpoint)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("entry"), &c.Key)...)
	resp.ResourceData = c
}

func (acmeProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &seat{typeName: "acme_seat"} },
		func() resource.Resource { return &seat{typeName: "acme_syncseat"} },
	}
}

func (acmeProvider) DataSources(context.Context) []func() datasource.DataSource {
	return nil
}
