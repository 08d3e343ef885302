package secrets

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// A Use is one SecretRef of the spec.
type Use struct {
	// Field is as the manifest spells it.
	Field string
	Ref   secret.Ref
	// Value is nil until it has been read.
	Value any

	// at is Terraform's attribute, which a list's SecretRefs share.
	at     object.Path
	schema *schema.Schema
	// upjets is set when upjet fills the attribute, and element when that is a list.
	upjets, element, asJSON bool
	// compose is set in place of Ref, and asks is a checksum of all that it takes but the Secrets.
	compose Composer
	asks    string
}

// A Composer makes a value of any number of Secrets' keys.
type Composer func(read func(secret.Ref) (string, error)) (any, error)

// Composed returns the use of a sensitive field that spec.references fills.
func Composed(field, asks string, at object.Path, s *schema.Schema, compose Composer) Use {
	return Use{Field: field, at: at, schema: s, compose: compose, asks: asks}
}

// At returns its place in Terraform's configuration.
func (u Use) At() object.Path {
	return u.at
}

func (u Use) isInitial() bool {
	return strings.HasPrefix(u.Field, "spec.initProvider")
}

// Uses returns those of initProvider first. As in upjet, forProvider's then win.
func Uses(tr resource.Terraformed, fields *carried.Fields) (uses []Use, err error) {
	root := object.Root(tr)
	for _, part := range []object.Node{root.InitProvider(), root.ForProvider()} {
		if part.IsNil() {
			continue
		}
		upjets, err := upjetsUses(tr, fields, part)
		if err != nil {
			return nil, err
		}
		ours, err := carriedUses(tr, fields, part)
		if err != nil {
			return nil, err
		}
		uses = slices.Concat(uses, upjets, ours)
	}
	// A SecretRef that is required is no pointer, and so is there even when it is not set.
	return slices.DeleteFunc(uses, func(u Use) bool { return u.Ref.Name == "" && u.Ref.Key == "" }), nil
}

var specPrefix = regexp.MustCompile(`^spec\.(forProvider|initProvider)\.`)

// upjetsUses follows the kind's mapping, as in auth[*].password to auth.passwordSecretRef.
func upjetsUses(tr resource.Terraformed, fields *carried.Fields, part object.Node) (uses []Use, err error) {
	mapping := tr.GetConnectionDetailsMapping()
	if len(mapping) == 0 {
		return nil, nil
	}
	paved, err := fieldpath.PaveObject(tr)
	if err != nil {
		return nil, errors.Wrap(err, "cannot read the spec")
	}

	for _, attribute := range slices.Sorted(maps.Keys(mapping)) {
		pattern := part.Path(object.InManifest).String() + "." + specPrefix.ReplaceAllString(mapping[attribute], "")
		found, _ := paved.ExpandWildcards(pattern) // upjet reports a mapping that is wrong.
		for _, field := range found {
			selectors, _ := paved.GetValue(field)
			list, isList := selectors.([]any)
			if !isList {
				list = []any{selectors}
			}

			at, isElement := fillWildcards(attribute, pattern, field)
			for _, selector := range list {
				uses = append(uses, Use{
					Field:   field,
					Ref:     secret.Named(selector, tr.GetNamespace()),
					at:      at,
					schema:  fields.Schema(tfschema.Normalize(attribute)),
					upjets:  true,
					element: isElement || isList,
				})
			}
		}
	}
	return uses, nil
}

// fillWildcards gives an attribute the indexes that a SecretRef has. A list of one that the CRD
// has as an object gets 0. The index of a list of SecretRefs is left off.
func fillWildcards(attribute, pattern, field string) (at object.Path, element bool) {
	const prefix = 2 // spec.forProvider
	steps, _ := object.ParseFieldPath(attribute)
	wanted, _ := object.ParseFieldPath(pattern)
	found, _ := object.ParseFieldPath(field)

	next := prefix
	for i, step := range steps {
		matches := next < min(len(wanted), len(found)) && wanted[next].IsEvery()
		switch {
		case !step.IsEvery():
			at, next = append(at, step), next+1
		case i == len(steps)-1:
			return at, true
		case matches:
			at, next = append(at, found[next]), next+1
		default:
			at = append(at, object.Index(0))
		}
	}
	return at, false
}

func carriedUses(tr resource.Terraformed, fields *carried.Fields, part object.Node) (uses []Use, err error) {
	for _, s := range fields.Secrets() {
		declared := fields.Schema(s.Attribute)
		if declared == nil {
			const fix = "have the provider's author generate the provider again"
			return nil, errors.Errorf("%s: the schema that the provider runs on lacks the field: %s", s.Attribute, fix)
		}

		last := object.Field(s.Attribute[strings.LastIndex(s.Attribute, ".")+1:])
		for _, holder := range fields.Holders(part, s.Attribute) {
			selector := holder.GoField(s.GoField)
			if selector.Kind() == object.None && s.ByKeys { // In initProvider, upjet makes it a map without the suffix.
				selector = holder.GoField(strings.TrimSuffix(s.GoField, "SecretRef"))
			}
			if selector.Kind() == object.None {
				continue
			}

			ref := secret.Named(selector.Value().Interface(), tr.GetNamespace())
			if s.ByKeys {
				ref.Key = ""
			}
			field := selector.Path(object.InManifest).String()
			uses = append(uses, Use{Field: field, Ref: ref, at: holder.At.Then(last), schema: declared, asJSON: !s.ByKeys})
		}
	}
	return uses, nil
}
