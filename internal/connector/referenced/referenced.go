// Package referenced gives Terraform the values of spec.references, which the resolver has put into the record.
package referenced

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/secrets"
	"github.com/typedref/typedref/internal/live/declared"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/object"
)

// Values are those of one object. The zero Values has none.
type Values struct {
	plain []plain
	// Uses has one for each sensitive field.
	Uses []secrets.Use
	// Digests has a checksum for each attribute at the top that references fill, or fill part of.
	Digests map[string]string
}

// A plain value is at a place that has Terraform's names and the CRD's shape.
type plain struct {
	at    object.Path
	value any
}

// A resolved reference has the values of each item.
type resolved struct {
	declared.Reference

	values [][]string
	// field is the schema of its Go field, and leaf that of the very place.
	field, leaf *schema.Schema
	own         object.Path
}

// Read returns as many as it can, even with an error.
func Read(scheme *runtime.Scheme, tr resource.Terraformed, fields *carried.Fields) (v Values, firstErr error) {
	recorded, sensitive := record.Read(tr), map[string][]resolved{}
	v.Digests = map[string]string{}
	for _, ref := range declared.Read(scheme, tr) {
		r, err := resolve(ref, recorded, tr, fields)
		if err == nil && r.IsSensitive {
			sensitive[r.own.String()] = append(sensitive[r.own.String()], r)
		} else if err == nil {
			err = v.addPlain(r)
		}
		if err != nil {
			firstErr = cmp.Or(firstErr, errors.Wrap(err, ref.At))
			continue
		}

		top := r.own[0].Name()
		v.Digests[top] = record.Digest(v.Digests[top], r.digest())
	}

	for _, at := range slices.Sorted(maps.Keys(sensitive)) {
		v.Uses = append(v.Uses, useOf(sensitive[at], tr.GetNamespace(), fields))
	}
	return v, firstErr
}

func resolve(ref declared.Reference, recorded record.Record, tr resource.Terraformed, fields *carried.Fields) (r resolved, err error) {
	if ref.Err != nil {
		return r, ref.Err
	}
	values, isResolved := ref.Recorded(recorded)
	if !isResolved {
		return r, errors.New("its reference in spec.references has not been resolved")
	}

	r = resolved{Reference: ref, values: values, own: fields.InTerraform(object.Root(tr).ForProvider().At(ref.Own()))}
	r.field = fields.Schema(r.own.Attribute())
	if r.field == nil {
		return r, errors.New("the schema that the provider runs on lacks the field: have its author generate the provider again")
	}
	r.leaf, err = inside(r.field, ref.Inside)
	return r, err
}

// digest has where each secret is, and not the secret.
func (r resolved) digest() string {
	return record.Digest(append(r.Compose(r.values), r.At)...)
}

func (v *Values) addPlain(r resolved) error {
	value, err := r.typed(r.Compose(r.values), true)
	if value != nil {
		v.plain = append(v.plain, plain{r.own.Then(r.Inside...), value})
	}
	return err
}

// Set puts those that are no secrets into parameters that have yet to be converted.
func (v Values) Set(parameters map[string]any) {
	for _, p := range v.plain {
		if list, isList := p.value.([]any); isList {
			p.value = slices.Clone(list) // Conversions edit in place.
		}
		p.at.Set(parameters, p.value)
	}
}
