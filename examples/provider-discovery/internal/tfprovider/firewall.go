package tfprovider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/typedref/typedref/examples/provider-discovery/internal/acme"
)

type firewallIdentity struct {
	ID int64 `tfsdk:"id"`
}

// firewalls is the resource acme_firewall.
type firewalls struct {
	crud[acme.Firewall, firewallIdentity]
}

func newFirewalls() *firewalls {
	return &firewalls{crud[acme.Firewall, firewallIdentity]{name: "firewall", locate: func(f acme.Firewall) (string, int64, firewallIdentity) {
		return "/firewalls", f.ID, firewallIdentity{ID: f.ID}
	}}}
}

func (*firewalls) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":         schema.Int64Attribute{Computed: true, PlanModifiers: []planmodifier.Int64{int64planmodifier.UseStateForUnknown()}},
		"name":       schema.StringAttribute{Required: true},
		"server_ids": schema.SetAttribute{Required: true, ElementType: types.Int64Type},
	}
}

func (*firewalls) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{"id": identityschema.Int64Attribute{RequiredForImport: true}}
}

// firewallList is the list resource of acme_firewall. It has no filter.
type firewallList struct {
	of *firewalls
}

func (l *firewallList) Metadata(ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	l.of.Metadata(ctx, req, resp)
}

func (l *firewallList) Configure(ctx context.Context, req resource.ConfigureRequest, resp *resource.ConfigureResponse) {
	l.of.Configure(ctx, req, resp)
}

func (*firewallList) ListResourceConfigSchema(context.Context, list.ListResourceSchemaRequest, *list.ListResourceSchemaResponse) {
}

func (l *firewallList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	stream.Results = l.of.results(ctx, req, "/firewalls", func(f acme.Firewall) (string, bool) { return f.Name, true })
}
