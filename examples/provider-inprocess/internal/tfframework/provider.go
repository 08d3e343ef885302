// Package tfframework is the half of Acme's Terraform provider that is written
// with the Plugin Framework: acme_network and acme_firewall. The id of both is
// a number.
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

// New returns the provider.
func New() provider.Provider {
	return acmeProvider{}
}

type acmeProvider struct{}

func (acmeProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "acme"
}

func (acmeProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"endpoint": schema.StringAttribute{Required: true}}
}

func (acmeProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var c acme.Client
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("endpoint"), &c.Endpoint)...)
	resp.ResourceData = c
}

func (acmeProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{newNetwork, newFirewall}
}

func (acmeProvider) DataSources(context.Context) []func() datasource.DataSource {
	return nil
}
