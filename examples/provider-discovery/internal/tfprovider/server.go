package tfprovider

import (
	"context"
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/typedref/typedref/examples/provider-discovery/internal/acme"
)

type serverIdentity struct {
	Region string `tfsdk:"region"`
	ID     int64  `tfsdk:"id"`
}

// servers is both the resource acme_server and its list resource.
type servers struct {
	crud[acme.Server, serverIdentity]
}

func newServers() *servers {
	return &servers{crud[acme.Server, serverIdentity]{name: "server", locate: func(s acme.Server) (string, int64, serverIdentity) {
		return serversIn(s.Region), s.ID, serverIdentity{Region: s.Region, ID: s.ID}
	}}}
}

func serversIn(region string) string {
	return "/regions/" + url.PathEscape(region) + "/servers"
}

func (*servers) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":            schema.Int64Attribute{Computed: true, PlanModifiers: []planmodifier.Int64{int64planmodifier.UseStateForUnknown()}},
		"region":        schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"name":          schema.StringAttribute{Required: true},
		"root_password": schema.StringAttribute{Computed: true, Sensitive: true},
	}
}

func (*servers) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{
		"region": identityschema.StringAttribute{RequiredForImport: true},
		"id":     identityschema.Int64Attribute{RequiredForImport: true},
	}
}

func (*servers) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema.Attributes = map[string]listschema.Attribute{
		"region":      listschema.StringAttribute{Required: true},
		"name_prefix": listschema.StringAttribute{Optional: true},
	}
}

func (s *servers) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var filter struct {
		Region     string       `tfsdk:"region"`
		NamePrefix types.String `tfsdk:"name_prefix"`
	}
	if diags := req.Config.Get(ctx, &filter); diags.HasError() {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	stream.Results = s.results(ctx, req, serversIn(filter.Region), func(s acme.Server) (string, bool) {
		return s.Name, strings.HasPrefix(strings.ToLower(s.Name), strings.ToLower(filter.NamePrefix.ValueString()))
	})
}
