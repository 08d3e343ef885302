package discovery_test

import (
	"context"
	"iter"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

const schemaJSON = `{"format_version":"1.0","provider_schemas":{"acme":{"resource_schemas":{"acme_thing":{"block":{"attributes":{
	"id":{"type":"number","computed":true},"region":{"type":"string","required":true},
	"token":{"type":"string","required":true,"sensitive":true}}}}}}}}`

// A call is what a fake list resource gets.
type call struct {
	list.ListRequest
	ctx      context.Context
	endpoint string
}

func (c call) result(id int64) list.ListResult {
	r := c.NewListResult(c.ctx)
	r.DisplayName = "Thing"
	r.Diagnostics.Append(r.Identity.SetAttribute(c.ctx, path.Root("id"), id)...)
	if c.IncludeResource {
		r.Diagnostics.Append(r.Resource.SetAttribute(c.ctx, path.Root("id"), id)...)
		r.Diagnostics.Append(r.Resource.SetAttribute(c.ctx, path.Root("region"), "eu")...)
		r.Diagnostics.Append(r.Resource.SetAttribute(c.ctx, path.Root("token"), "s3cret")...)
	}
	return r
}

type script func(call) iter.Seq[list.ListResult]

// A style is a way to implement a list resource.
type style string

const (
	onResource style = "on the resource"
	ownType    style = "own type"
	rawV5      style = "SDKv2 resource, protocol 5"
	rawV6      style = "SDKv2 resource, protocol 6"
)

func newProvider(s style, run script, opts ...config.ProviderOption) *config.Provider {
	return config.NewProvider([]byte(schemaJSON), "acme", "example.com/acme", nil, append(opts,
		config.WithTerraformPluginFrameworkProvider(fakeProvider{style: s, run: run}),
		config.WithDefaultResourceOptions(func(r *config.Resource) { r.ExternalName = config.IdentifierFromProvider }))...)
}

type fakeProvider struct {
	style style
	run   script
}

func (fakeProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "acme"
}

func (fakeProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{"endpoint": providerschema.StringAttribute{Optional: true}}
}

func (fakeProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var endpoint *string
	resp.Diagnostics = req.Config.GetAttribute(ctx, path.Root("endpoint"), &endpoint)
	switch {
	case endpoint == nil:
		resp.Diagnostics.AddError("No endpoint", "Set one.")
		return
	case *endpoint == "old":
		resp.Diagnostics.AddWarning("Old endpoint", "")
	}
	resp.ListResourceData = *endpoint
}

func (fakeProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p fakeProvider) Resources(context.Context) []func() resource.Resource {
	if p.style == rawV5 || p.style == rawV6 {
		return nil
	}
	return []func() resource.Resource{func() resource.Resource { return &thing{} }}
}

func (p fakeProvider) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{func() list.ListResource {
		l := thingList{run: p.run}
		return map[style]list.ListResource{onResource: &thing{thingList: l}, ownType: &l, rawV5: &v5List{l}, rawV6: &v6List{l}}[p.style]
	}}
}

type thingList struct {
	run      script
	endpoint string
}

func (*thingList) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "acme_thing"
}

func (l *thingList) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	l.endpoint, _ = req.ProviderData.(string)
}

func (*thingList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema.Attributes = map[string]listschema.Attribute{
		"region": listschema.StringAttribute{Required: true, Validators: []validator.String{knownRegion{}}},
		"owner":  listschema.Int64Attribute{Optional: true},
	}
	resp.Schema.Blocks = map[string]listschema.Block{"filter": listschema.ListNestedBlock{NestedObject: listschema.NestedBlockObject{
		Attributes: map[string]listschema.Attribute{"name": listschema.StringAttribute{Optional: true}},
	}}}
}

func (l *thingList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	stream.Results = l.run(call{ListRequest: req, ctx: ctx, endpoint: l.endpoint})
}

type knownRegion struct{ validator.Describer }

func (knownRegion) Description(context.Context) string { return "is eu" }

func (knownRegion) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if !req.ConfigValue.IsNull() && req.ConfigValue.ValueString() != "eu" {
		resp.Diagnostics.AddAttributeError(req.Path, "Unknown region", "Use eu.")
	}
}

// thing has no Create, Read, Update or Delete: discovery must not call them.
type thing struct {
	thingList
	noCRUD
}

type noCRUD struct{ resource.Resource }

func (*thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":     schema.Int64Attribute{Computed: true},
		"region": schema.StringAttribute{Required: true},
		"token":  schema.StringAttribute{Required: true, Sensitive: true},
	}
}

func (*thing) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{"id": identityschema.Int64Attribute{RequiredForImport: true}}
}

type v5List struct{ thingList }

func (*v5List) RawV5Schemas(_ context.Context, _ list.RawV5SchemaRequest, resp *list.RawV5SchemaResponse) {
	resp.ProtoV5Schema = &tfprotov5.Schema{Block: &tfprotov5.SchemaBlock{Attributes: []*tfprotov5.SchemaAttribute{
		{Name: "id", Type: tftypes.Number, Computed: true}, {Name: "region", Type: tftypes.String, Required: true},
		{Name: "token", Type: tftypes.String, Required: true},
	}}}
	resp.ProtoV5IdentitySchema = &tfprotov5.ResourceIdentitySchema{IdentityAttributes: []*tfprotov5.ResourceIdentitySchemaAttribute{
		{Name: "id", Type: tftypes.Number, RequiredForImport: true},
	}}
}

type v6List struct{ thingList }

func (*v6List) RawV6Schemas(_ context.Context, _ list.RawV6SchemaRequest, resp *list.RawV6SchemaResponse) {
	resp.ProtoV6Schema = &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{
		{Name: "id", Type: tftypes.Number, Computed: true}, {Name: "region", Type: tftypes.String, Required: true},
		{Name: "token", Type: tftypes.String, Required: true},
	}}}
	resp.ProtoV6IdentitySchema = &tfprotov6.ResourceIdentitySchema{IdentityAttributes: []*tfprotov6.ResourceIdentitySchemaAttribute{
		{Name: "id", Type: tftypes.Number, RequiredForImport: true},
	}}
}
