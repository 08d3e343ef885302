package provider

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/pkg/errors"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// readSettings makes Terraform's provider block of a generated configuration's spec.
func (p Provider) readSettings(ctx context.Context, kube client.Client, mg resource.Managed) (terraform.ProviderConfiguration, error) {
	config, err := p.ConfigOf(ctx, kube, mg)
	if err != nil {
		return nil, err
	}
	r := settingsReader{kube: kube, namespace: config.GetNamespace()}
	settings, err := r.read(ctx, reflect.Indirect(reflect.ValueOf(config)).FieldByName("Spec"), "spec")
	if err != nil {
		return nil, errors.Wrapf(err, "%s %q", config.GetObjectKind().GroupVersionKind().Kind, config.GetName())
	}
	block, _ := settings.(map[string]any)
	return block, nil
}

// A settingsReader goes by struct tags, so it needs no schema.
type settingsReader struct {
	kube client.Client
	// namespace is the configuration's. If it has one, no other is read.
	namespace string
}

func (r settingsReader) read(ctx context.Context, v reflect.Value, path string) (any, error) {
	if v = reflect.Indirect(v); !v.IsValid() {
		return nil, nil
	}
	if raw, ok := v.Interface().(extv1.JSON); ok {
		return number.Decode[any](raw.Raw)
	}
	switch v.Kind() {
	case reflect.Struct:
		return r.readBlock(ctx, v, path)
	case reflect.Slice:
		return each(v, path, func(v reflect.Value, path string) (any, error) { return r.read(ctx, v, path) })
	case reflect.Map:
		byKey := map[string]any{}
		for key, e := range v.Seq2() {
			var err error
			if byKey[key.String()], err = r.read(ctx, e, fmt.Sprintf("%s[%s]", path, key)); err != nil {
				return nil, err
			}
		}
		return byKey, nil
	case reflect.Float64:
		if number.Large(v.Float()) {
			return nil, errors.Errorf("%s: about %s cannot be sent exactly, since the field is a float64: use a number below 2^53, or have the provider's author set its type to int64", path, number.Format(v.Float()))
		}
	}
	return v.Interface(), nil
}

func each(list reflect.Value, path string, read func(reflect.Value, string) (any, error)) (_ any, err error) {
	out := make([]any, list.Len())
	for i := range out {
		if out[i], err = read(list.Index(i), fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (r settingsReader) readBlock(ctx context.Context, v reflect.Value, path string) (_ any, err error) {
	block := map[string]any{}
	for f, value := range v.Fields() {
		jsonName, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		name, options, _ := strings.Cut(f.Tag.Get("tf"), ",")
		asJSON := f.Tag.Get(fieldspec.JSONSecretTag)
		switch secretName := cmp.Or(f.Tag.Get(fieldspec.SecretTag), asJSON); {
		case value.IsZero() && options == "" && name != "-":
			block[name] = nil // Terraform wants each attribute of an object that is no block.
		case value.IsZero():
		case secretName != "":
			block[secretName], err = r.readSecret(ctx, reflect.Indirect(value), path+"."+jsonName, asJSON != "")
		default:
			block[name], err = r.read(ctx, value, path+"."+jsonName)
		}
		if err != nil {
			return nil, err
		}
	}
	return block, nil
}

// readSecret takes a selector of one key, a list of those, or a whole Secret's name.
func (r settingsReader) readSecret(ctx context.Context, ref reflect.Value, path string, asJSON bool) (any, error) {
	if ref.Kind() == reflect.Slice {
		return each(ref, path, func(v reflect.Value, path string) (any, error) { return r.readSecret(ctx, v, path, asJSON) })
	}
	named := secret.Named(ref.Interface(), r.namespace)
	v, err := named.Read(ctx, r.kube, asJSON)
	return v, errors.Wrap(err, path)
}
