package discover

import (
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/pkg/types"
	"github.com/typedref/typedref/pkg/types/reference"
)

// An Object is one result of a list. Its values are as encoding/json decodes
// them with UseNumber, so that no number has been rounded.
type Object struct {
	DisplayName string
	Identity    map[string]any
	// State is nil when the list did not include the resource.
	State map[string]any
}

// IdentitySchema describes the attributes of a resource's identity.
type IdentitySchema map[string]IdentityAttribute

// IdentityAttribute is one attribute of an identity.
type IdentityAttribute struct {
	Type     cty.Type `json:"type"`
	Required bool     `json:"required_for_import"`
}

// A Result is a manifest, warnings, or both.
type Result struct {
	Manifest *unstructured.Unstructured
	Warnings []string
}

// A Builder makes the manifests of one run.
type Builder struct {
	provider *config.Provider
	options  Options
	plan     *reference.Plan
	retypes  []reference.Retype
	seen     map[digest]struct{}
}

// NewBuilder returns a Builder for the provider of the options' scope.
func NewBuilder(p *config.Provider, o Options) (*Builder, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	planOptions := slices.Clone(o.PlanOptions)
	if o.KeepFloat64 {
		planOptions = append(planOptions, reference.KeepFloat64())
	}
	plan := reference.NewPlan(p, planOptions...)
	b := &Builder{provider: p, options: o, plan: plan, retypes: plan.Retypes(), seen: map[digest]struct{}{}}
	for _, resource := range slices.Sorted(maps.Keys(o.ExternalNames)) {
		if _, err := b.resource(resource); resource != "" && err != nil {
			return nil, errors.Wrap(err, "--external-name")
		}
	}
	return b, nil
}

func (b *Builder) resource(name string) (*config.Resource, error) {
	r := b.provider.Resources[name]
	if r == nil || r.TerraformResource == nil {
		return nil, errors.Errorf("the resource %q is not configured: %s", name,
			spell.Hint(name, slices.Collect(maps.Keys(b.provider.Resources)), "add it to the provider's resources, or do not list it"))
	}
	return r, nil
}

// A Kind makes the manifests of one resource.
type Kind struct {
	builder  *Builder
	resource *config.Resource
	schema   *types.Schema
	changes  fieldspec.Changes
	identity IdentitySchema
	// attributeTypes remembers the answers of attributeType.
	attributeTypes map[string]cty.Type
	apiVersion     string
	leak           leak
	fields         []field
	// format is set when the user says what the external name is.
	format format
}

// Kind prepares for the objects of one resource. identity may be nil.
func (b *Builder) Kind(resource string, identity IdentitySchema) (*Kind, error) {
	r, err := b.resource(resource)
	if err != nil {
		return nil, err
	}
	group := layout.Group(b.provider, r)
	k := &Kind{
		builder: b, resource: r, schema: types.Of(b.provider, r), identity: identity, attributeTypes: map[string]cty.Type{},
		apiVersion: group + "/" + r.Version, changes: b.plan.Changes(resource),
	}
	k.leak, err = tfschema.Fold(tfschema.Root(r.TerraformResource), tfschema.Generated, k.leakOf)
	if err != nil {
		return nil, errors.Wrap(err, resource)
	}
	k.fields, err = k.specFields()
	if err != nil {
		return nil, errors.Wrap(err, resource)
	}
	k.format, err = k.chosenFormat()
	return k, errors.Wrap(err, resource)
}

// Build returns an object's manifest, or nil when the Builder has made it
// before: lists can overlap.
func (k *Kind) Build(o Object) (*unstructured.Unstructured, error) {
	m, err := k.build(o)
	return m, errors.Wrap(err, k.resource.Name)
}

func (k *Kind) build(o Object) (*unstructured.Unstructured, error) {
	identity, err := k.identityText(o)
	if err != nil {
		return nil, err
	}
	externalName, err := k.externalName(o)
	if err != nil {
		return nil, err
	}
	if len(externalName) > validation.TotalAnnotationSizeLimitB/2 {
		return nil, errors.Errorf("its external name has %d bytes, too many for an annotation: leave the object out of the list",
			len(externalName))
	}
	forProvider, err := k.forProvider(o)
	if err != nil {
		return nil, errors.Wrapf(err, "%q", externalName)
	}
	sum := digestOf(k.resource.Name, externalName, identity)
	if _, again := k.builder.seen[sum]; again {
		return nil, nil
	}
	k.builder.seen[sum] = struct{}{}

	display := o.DisplayName
	if k.reveals(display, o) {
		display = ""
	}
	readable := slug(display, externalName, k.resource.Kind)
	annotations := map[string]any{meta.AnnotationKeyExternalName: externalName}
	if display != "" {
		annotations[annotationDisplayName] = shorten(display)
	}
	metadata := map[string]any{"name": objectName(readable, sum), "labels": k.labels(readable, identity), "annotations": annotations}
	spec := map[string]any{"managementPolicies": []any{"Observe"}, "forProvider": forProvider}
	k.builder.options.place(metadata, spec)
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": k.apiVersion, "kind": k.resource.Kind, "metadata": metadata, "spec": spec,
	}}, nil
}

// attribute returns a top-level attribute, from the state or else the identity.
func (o Object) attribute(name string) any {
	if v := o.State[name]; !isEmpty(v) {
		return v
	}
	return o.Identity[name]
}

// isEmpty counts "" as absent, since the SDK writes it for an unset string.
func isEmpty(v any) bool {
	return v == nil || v == ""
}
