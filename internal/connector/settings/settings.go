// Package settings reads a generated ProviderConfig, and keeps it while resources use it.
package settings

import (
	"cmp"
	"context"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/pkg/errors"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// Read makes Terraform's provider block of the configuration that a resource names.
func (s Scopes) Read(ctx context.Context, kube client.Client, mg resource.Managed) (terraform.ProviderConfiguration, error) {
	found, err := s.ConfigOf(ctx, kube, mg)
	if err != nil {
		return nil, err
	}
	r := reader{kube: kube, namespace: found.GetNamespace()}
	block, err := r.readBlock(ctx, object.Root(found).GoField("Spec"))
	return block, errors.Wrapf(err, "%s %q", found.GetObjectKind().GroupVersionKind().Kind, found.GetName())
}

// A reader goes by struct tags, so it needs no schema.
type reader struct {
	kube client.Client
	// namespace is the configuration's. If it has one, no other is read.
	namespace string
}

func (r reader) read(ctx context.Context, n object.Node) (any, error) {
	if n.IsNil() {
		return nil, nil
	}
	v := n.Elem()
	if raw, isJSON := v.Interface().(extv1.JSON); isJSON {
		return number.Decode[any](raw.Raw)
	}

	switch {
	case n.Kind() == object.Struct:
		return r.readBlock(ctx, n)
	case n.Kind() == object.List || n.Kind() == object.Map:
		return readEach(n, func(element object.Node) (any, error) { return r.read(ctx, element) })
	case v.CanFloat() && number.Large(v.Float()):
		return nil, errors.Errorf("%s: about %s cannot be sent exactly, since the field is a float64: use a number below 2^53, "+
			"or have the provider's author set its type to int64", n.Path(object.InManifest), number.Format(v.Float()))
	}
	return v.Interface(), nil
}

func readEach(collection object.Node, read func(object.Node) (any, error)) (any, error) {
	list, byKey := []any{}, map[string]any{}
	for element := range collection.Children() {
		v, err := read(element)
		if err != nil {
			return nil, err
		}
		step, _ := element.Step(object.InTerraform)
		list, byKey[step.Name()] = append(list, v), v
	}
	if collection.Kind() == object.Map {
		return byKey, nil
	}
	return list, nil
}

func (r reader) readBlock(ctx context.Context, n object.Node) (_ map[string]any, err error) {
	block := map[string]any{}
	for f := range n.Fields() {
		tag, name := f.StructField().Tag, f.Name(object.InTerraform)
		asJSON := tag.Get(fieldspec.JSONSecretTag)
		secretName := cmp.Or(tag.Get(fieldspec.SecretTag), asJSON)
		switch {
		case f.IsZero() && name != "" && tag.Get(string(object.InTerraform)) == name:
			block[name] = nil // With no omitempty: Terraform wants each attribute of an object that is no block.
		case f.IsZero(), name == "" && secretName == "":
		case secretName != "":
			block[secretName], err = r.readSecret(ctx, f, asJSON != "")
		default:
			block[name], err = r.read(ctx, f)
		}
		if err != nil {
			return nil, err
		}
	}
	return block, nil
}

// readSecret takes a selector of one key, a list of those, or a whole Secret's name.
func (r reader) readSecret(ctx context.Context, ref object.Node, asJSON bool) (any, error) {
	if ref.Kind() == object.List {
		return readEach(ref, func(element object.Node) (any, error) { return r.readSecret(ctx, element, asJSON) })
	}
	v, err := secret.Named(ref.Elem().Interface(), r.namespace).Read(ctx, r.kube, asJSON)
	return v, errors.Wrap(err, ref.Path(object.InManifest).String())
}

// IsFromSecret reports whether a configuration takes a setting, or any part of it, from a Secret.
func IsFromSecret(config client.Object, path string) bool {
	for n := range object.Root(config).GoField("Spec").All() {
		if n.IsZero() || n.Name(object.InManifest) == "" {
			continue
		}
		tag := n.StructField().Tag
		name := cmp.Or(tag.Get(fieldspec.SecretTag), tag.Get(fieldspec.JSONSecretTag))
		if name == "" {
			continue
		}
		secret := n.Path(object.InTerraform).Then(object.Field(name)).Attribute()
		if strings.HasPrefix(path+".", secret+".") || strings.HasPrefix(secret, path+".") {
			return true
		}
	}
	return false
}
