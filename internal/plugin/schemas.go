package plugin

import (
	"context"
	"encoding/json"
	"strings"

	terraform "github.com/hashicorp/terraform-json"
	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Schemas are a plugin's, as `terraform providers schema -json` has them for one provider.
type Schemas struct {
	terraform.ProviderSchema

	// plansDestroy is set when the plugin wants to plan a deletion, and optional when it works without being asked for these.
	plansDestroy, optional bool
}

// ReadSchemas starts the plugin, which it does not configure.
func (b Binary) ReadSchemas(ctx context.Context) (*Schemas, error) {
	p, err := start(b, nil, defaultPatience)
	if err != nil {
		return nil, err
	}
	defer p.Stop()
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	s, err := p.schemas(ctx)
	return s, errors.Wrapf(err, "cannot read the schema of %s", b.Path)
}

func (p *Process) askForSchemas(ctx context.Context) (message, error) {
	return p.call(ctx, p.request(method{"GetSchema", "GetProviderSchema"}))
}

func (p *Process) schemas(ctx context.Context) (*Schemas, error) {
	answer, err := p.askForSchemas(ctx)
	if err != nil {
		return nil, err
	}
	c, capabilities := &converter{}, answer.part("server_capabilities")
	s := &Schemas{plansDestroy: capabilities.has("plan_destroy"), optional: capabilities.has("get_provider_schema_optional")}
	s.ConfigSchema = c.schema(answer.part("provider"))
	s.ResourceSchemas = c.schemas(answer.byKey("resource_schemas"))
	s.DataSourceSchemas = c.schemas(answer.byKey("data_source_schemas"))

	answer, err = p.call(ctx, p.request(named("GetResourceIdentitySchemas")))
	if err != nil && status.Code(errors.Cause(err)) != codes.Unimplemented {
		return nil, err
	}
	s.ResourceIdentitySchemas = map[string]*terraform.IdentitySchema{}
	for name, m := range answer.byKey("identity_schemas") {
		s.ResourceIdentitySchemas[name] = c.identity(m)
	}
	return s, c.err
}

// A converter keeps the first error.
type converter struct {
	err error
}

func (c *converter) schemas(all map[string]message) map[string]*terraform.Schema {
	schemas := map[string]*terraform.Schema{}
	for name, m := range all {
		schemas[name] = c.schema(m)
	}
	return schemas
}

func (c *converter) schema(m message) *terraform.Schema {
	return &terraform.Schema{Version: uint64(max(0, m.get("version").Int())), Block: c.block(m.part("block"))}
}

func (c *converter) block(m message) *terraform.SchemaBlock {
	b := &terraform.SchemaBlock{
		Attributes: c.attributes(m), NestedBlocks: map[string]*terraform.SchemaBlockType{},
		Description: m.get("description").String(), DescriptionKind: descriptionKind(m), Deprecated: m.has("deprecated"),
	}
	for _, nested := range m.list("block_types") {
		b.NestedBlocks[nested.get("type_name").String()] = &terraform.SchemaBlockType{
			NestingMode: nesting(nested), Block: c.block(nested.part("block")),
			MinItems: uint64(max(0, nested.get("min_items").Int())), MaxItems: uint64(max(0, nested.get("max_items").Int())),
		}
	}
	return b
}

func (c *converter) attributes(holder message) map[string]*terraform.SchemaAttribute {
	all := map[string]*terraform.SchemaAttribute{}
	for _, m := range holder.list("attributes") {
		a := &terraform.SchemaAttribute{
			Description: m.get("description").String(), DescriptionKind: descriptionKind(m), Deprecated: m.has("deprecated"),
			Required: m.has("required"), Optional: m.has("optional"), Computed: m.has("computed"),
			Sensitive: m.has("sensitive"), WriteOnly: m.has("write_only"),
		}
		if m.has("nested_type") {
			nested := m.part("nested_type")
			a.AttributeNestedType = &terraform.SchemaNestedAttributeType{Attributes: c.attributes(nested), NestingMode: nesting(nested)}
		} else {
			a.AttributeType = c.typeOf(m)
		}
		all[m.get("name").String()] = a
	}
	return all
}

func (c *converter) identity(m message) *terraform.IdentitySchema {
	s := &terraform.IdentitySchema{Version: uint64(max(0, m.get("version").Int())), Attributes: map[string]*terraform.IdentityAttribute{}}
	for _, a := range m.list("identity_attributes") {
		s.Attributes[a.get("name").String()] = &terraform.IdentityAttribute{
			IdentityType: c.typeOf(a), Description: a.get("description").String(),
			RequiredForImport: a.has("required_for_import"), OptionalForImport: a.has("optional_for_import"),
		}
	}
	return s
}

func (c *converter) typeOf(attribute message) (t cty.Type) {
	if err := json.Unmarshal(attribute.get("type").Bytes(), &t); err != nil && c.err == nil {
		c.err = errors.Wrapf(err, "the type of %s is malformed", attribute.get("name"))
	}
	return t
}

func nesting(m message) terraform.SchemaNestingMode {
	return terraform.SchemaNestingMode(strings.ToLower(m.enum("nesting")))
}

func descriptionKind(m message) terraform.SchemaDescriptionKind {
	return terraform.SchemaDescriptionKind(strings.ToLower(m.enum("description_kind")))
}
