package discovery

import (
	"context"
	stderrors "errors"
	"iter"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/discover"
	"github.com/typedref/typedref/internal/text/spell"
)

const cannotList = "this Plugin Framework cannot serve list resources: use version 1.19 or later"

type server interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
}

// A lister speaks the plugin protocol to one list resource, in process.
type lister struct {
	name                 string
	limit                int64
	server               server
	provider, listConfig *tfprotov6.Schema
	state                tftypes.Type
	identity             *tfprotov6.ResourceIdentitySchema
}

func newLister(ctx context.Context, p provider.Provider, name string, limit int64) (*lister, error) {
	lr, err := findList(ctx, p, name)
	if err != nil {
		return nil, err
	}
	l := &lister{name: name, limit: limit}
	base := providerserver.NewProtocol6(p)()

	// A list resource for an SDKv2 resource brings that resource's schemas, and
	// the Framework reads only those of the protocol that it is serving.
	if v6 := rawV6(ctx, lr); v6.ProtoV6Schema != nil && v6.ProtoV6IdentitySchema != nil {
		l.state, l.identity = v6.ProtoV6Schema.ValueType(), v6.ProtoV6IdentitySchema
	} else if v5 := rawV5(ctx, lr); v5.ProtoV5Schema != nil && v5.ProtoV5IdentitySchema != nil {
		l.state, l.identity = v5.ProtoV5Schema.ValueType(), &tfprotov6.ResourceIdentitySchema{}
		for _, a := range v5.ProtoV5IdentitySchema.IdentityAttributes {
			l.identity.IdentityAttributes = append(l.identity.IdentityAttributes,
				&tfprotov6.ResourceIdentitySchemaAttribute{Name: a.Name, Type: a.Type, RequiredForImport: a.RequiredForImport})
		}
		base, err = serveV5(ctx, p, limit)
		if err != nil {
			return nil, errors.Wrap(err, "cannot serve the provider")
		}
	}
	var ok bool
	l.server, ok = base.(server)
	if !ok {
		return nil, errors.New(cannotList)
	}
	return l, errors.Wrap(l.readSchemas(ctx), "cannot read the provider's schemas")
}

func findList(ctx context.Context, p provider.Provider, name string) (list.ListResource, error) {
	if p == nil {
		return nil, errors.New("there is no Plugin Framework provider: set FrameworkProvider in the setup")
	}
	withLists, ok := p.(provider.ProviderWithListResources)
	if !ok {
		return nil, errors.New("the Terraform provider has no list resources: use a version of it that has")
	}
	var meta provider.MetadataResponse
	p.Metadata(ctx, provider.MetadataRequest{}, &meta)
	byName := map[string]list.ListResource{}
	for _, newList := range withLists.ListResources(ctx) {
		lr, resp := newList(), resource.MetadataResponse{}
		lr.Metadata(ctx, resource.MetadataRequest{ProviderTypeName: meta.TypeName}, &resp)
		byName[resp.TypeName] = lr
	}
	if lr := byName[name]; lr != nil {
		return lr, nil
	}
	return nil, errors.Errorf("the Terraform provider has no list resource of that name: %s",
		spell.Hint(name, slices.Collect(maps.Keys(byName)), "list another resource"))
}

func rawV6(ctx context.Context, lr list.ListResource) (resp list.RawV6SchemaResponse) {
	if raw, ok := lr.(list.ListResourceWithRawV6Schemas); ok {
		raw.RawV6Schemas(ctx, list.RawV6SchemaRequest{}, &resp)
	}
	return resp
}

func rawV5(ctx context.Context, lr list.ListResource) (resp list.RawV5SchemaResponse) {
	if raw, ok := lr.(list.ListResourceWithRawV5Schemas); ok {
		raw.RawV5Schemas(ctx, list.RawV5SchemaRequest{}, &resp)
	}
	return resp
}

func (l *lister) readSchemas(ctx context.Context) error {
	schemas, err := l.server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err == nil {
		_, err = split("", schemas.Diagnostics)
	}
	if err != nil {
		return err
	}
	l.provider, l.listConfig = schemas.Provider, schemas.ListResourceSchemas[l.name]
	if l.identity != nil {
		return nil
	}
	identities, err := l.server.GetResourceIdentitySchemas(ctx, &tfprotov6.GetResourceIdentitySchemasRequest{})
	if err == nil {
		_, err = split("", identities.Diagnostics)
	}
	if err != nil {
		return err
	}
	l.state, l.identity = schemas.ResourceSchemas[l.name].ValueType(), identities.IdentitySchemas[l.name]
	if l.identity == nil {
		return errors.New("the resource has no identity schema, which a list resource needs")
	}
	return nil
}

// start configures the provider, validates the list's config and opens the
// stream. Validation comes second because validators may use the provider's client.
func (l *lister) start(
	ctx context.Context, providerConfig, listConfig map[string]any,
) (events iter.Seq[tfprotov6.ListResourceResult], warnings []string, err error) {
	check := func(diagnostics []*tfprotov6.Diagnostic) error {
		more, _ := split(l.name, diagnostics)
		warnings = append(warnings, more...)
		_, err := split("", diagnostics)
		return err
	}
	config, err := encodeListConfig(listConfig, l.listConfig)
	if err != nil {
		return nil, nil, errors.Wrap(err, "the list's config is not valid")
	}
	setup, err := encode(providerConfig, l.provider)
	if err != nil {
		return nil, nil, errors.Wrap(err, "the provider's configuration is not valid")
	}
	configured, err := l.server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{TerraformVersion: terraformVersion, Config: setup})
	if err == nil {
		err = check(configured.Diagnostics)
	}
	if err != nil {
		return nil, warnings, errors.Wrap(err, "cannot configure the provider")
	}
	validated, err := l.server.ValidateListResourceConfig(ctx, &tfprotov6.ValidateListResourceConfigRequest{TypeName: l.name, Config: config})
	if err == nil {
		err = check(validated.Diagnostics)
	}
	if err != nil {
		return nil, warnings, errors.Wrap(err, "the list's config is not valid")
	}
	stream, err := l.server.ListResource(ctx,
		&tfprotov6.ListResourceRequest{TypeName: l.name, Config: config, IncludeResource: true, Limit: l.limit})
	if err != nil {
		return nil, warnings, errors.Wrap(err, "cannot start the list")
	}
	return stream.Results, warnings, nil
}

// terraformVersion is what upjet's controllers tell a provider.
const terraformVersion = "crossTF000"

// split returns the warnings among diagnostics, and the rest as one error.
func split(about string, diagnostics []*tfprotov6.Diagnostic) (warnings []string, err error) {
	var errs []error
	for _, d := range diagnostics {
		text := discover.Diagnostic(pathText(d.Attribute), d.Summary, d.Detail)
		if about != "" {
			text = about + ": " + text
		}
		if d.Severity == tfprotov6.DiagnosticSeverityWarning {
			warnings = append(warnings, text)
		} else {
			errs = append(errs, errors.New(text))
		}
	}
	return warnings, stderrors.Join(errs...)
}
