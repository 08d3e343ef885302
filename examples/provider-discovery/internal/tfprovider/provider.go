// Package tfprovider is a Plugin Framework provider for the acme API. It plays
// the part of a vendor's Terraform provider and knows nothing of Crossplane.
//
// A list resource can be written in two ways, and it has one of each: the
// server resource lists itself, and firewalls have a type of their own for it.
package tfprovider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/typedref/typedref/examples/provider-discovery/internal/acme"
)

// New returns the provider.
func New() provider.Provider { return acmeProvider{} }

type acmeProvider struct{}

func (acmeProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "acme"
}

func (acmeProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"endpoint": schema.StringAttribute{Required: true}}
}

func (acmeProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	client := &acme.Client{}
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("endpoint"), &client.Endpoint)...)
	resp.ResourceData, resp.ListResourceData = client, client
}

func (acmeProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (acmeProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return newServers() },
		func() resource.Resource { return newFirewalls() },
	}
}

func (acmeProvider) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{
		func() list.ListResource { return newServers() },
		func() list.ListResource { return &firewallList{of: newFirewalls()} },
	}
}
