package exact

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/secret"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// A secretField is a sensitive field that upjet does not know of.
type secretField struct {
	path string
	// goField is the SecretRef. It is empty for a value that only the vendor sets.
	goField string
	// byKeys is set when a whole Secret fills a map of strings.
	byKeys bool
}

// A secretUse is one SecretRef of the spec.
type secretUse struct {
	// field is as the CRD spells it. at is Terraform's attribute, which a list's SecretRefs share.
	field  string
	at     path
	schema *schema.Schema
	ref    secret.Ref
	// upjets is set when upjet fills the attribute, and element when that is a list.
	upjets, element, asJSON bool
	// value is nil until it has been read.
	value any
}

func (u secretUse) isInitial() bool {
	return strings.HasPrefix(u.field, initProvider)
}

// secretUses returns those of initProvider first. As in upjet, forProvider's then win.
func (c *connection) secretUses() (uses []secretUse, err error) {
	for _, part := range []struct{ crd, goName string }{{initProvider, "InitProvider"}, {forProvider, "ForProvider"}} {
		upjets, err := c.upjetsUses(part.crd)
		if err != nil {
			return nil, err
		}
		carried, err := c.carriedUses(part.crd, field(c.resource, "Spec", part.goName))
		if err != nil {
			return nil, err
		}
		uses = slices.Concat(uses, upjets, carried)
	}
	// A SecretRef that is required is no pointer, and so is there even when it is not set.
	return slices.DeleteFunc(uses, func(u secretUse) bool { return u.ref.Name == "" && u.ref.Key == "" }), nil
}

var specPrefix = regexp.MustCompile(`^spec\.(forProvider|initProvider)\.`)

// upjetsUses follows the kind's mapping, as in auth[*].password to auth.passwordSecretRef.
func (c *connection) upjetsUses(part string) (uses []secretUse, err error) {
	mapping := c.resource.GetConnectionDetailsMapping()
	if len(mapping) == 0 {
		return nil, nil
	}
	paved, err := fieldpath.PaveObject(c.resource)
	if err != nil {
		return nil, errors.Wrap(err, "cannot read the spec")
	}
	for _, attribute := range slices.Sorted(maps.Keys(mapping)) {
		pattern := part + "." + specPrefix.ReplaceAllString(mapping[attribute], "")
		found, _ := paved.ExpandWildcards(pattern) // upjet reports a mapping that is wrong.
		for _, crd := range found {
			selectors, _ := paved.GetValue(crd)
			use := secretUse{field: crd, upjets: true}
			use.at, use.element = fillWildcards(attribute, pattern, crd)
			use.schema = tfschema.Find(c.config.TerraformResource, tfschema.Referable, tfschema.Normalize(attribute))
			list, isList := selectors.([]any)
			if !isList {
				list = []any{selectors}
			}
			for _, selector := range list {
				use.ref, use.element = secret.Named(selector, c.resource.GetNamespace()), use.element || isList
				uses = append(uses, use)
			}
		}
	}
	return uses, nil
}

// fillWildcards gives an attribute the indexes that a SecretRef has. A list of one that the CRD
// has as an object gets 0. The index of a list of SecretRefs is left off.
func fillWildcards(attribute, pattern, crd string) (at path, element bool) {
	const prefix = 2 // spec.forProvider
	steps, _ := fieldpath.Parse(attribute)
	wanted, _ := fieldpath.Parse(pattern)
	found, _ := fieldpath.Parse(crd)
	next := prefix
	for i, step := range steps {
		matches := next < min(len(wanted), len(found)) && wanted[next].Field == "*"
		switch {
		case step.Field != "*":
			at, next = append(at, step), next+1
		case i == len(steps)-1:
			return at, true
		case matches:
			at, next = append(at, found[next]), next+1
		default:
			at = append(at, tfvalue.Index(0))
		}
	}
	return at, false
}

func (c *connection) carriedUses(part string, spec reflect.Value) (uses []secretUse, err error) {
	root := specPlace{}
	root.crd, _ = fieldpath.Parse(part)
	for _, sf := range c.carried.secrets {
		names := strings.Split(sf.path, ".")
		last := len(names) - 1
		s := tfschema.Find(c.config.TerraformResource, tfschema.Referable, sf.path)
		if s == nil {
			const fix = "have the provider's author generate the provider again"
			return nil, errors.Errorf("%s: the schema that the provider runs on lacks the field: %s", sf.path, fix)
		}
		eachStruct(spec, c.config.TerraformResource, names[:last], root, func(holder reflect.Value, at specPlace) {
			goField, ok := holder.Type().FieldByName(sf.goField)
			if !ok && sf.byKeys { // In initProvider, upjet makes it a map without the suffix.
				goField, ok = holder.Type().FieldByName(strings.TrimSuffix(sf.goField, "SecretRef"))
			}
			if !ok {
				return
			}
			at = at.step(fieldpath.Field(names[last]), fieldpath.Field(tagName(goField, "json")))
			ref := secret.Named(holder.FieldByIndex(goField.Index).Interface(), c.resource.GetNamespace())
			if sf.byKeys {
				ref.Key = ""
			}
			uses = append(uses, secretUse{field: at.crd.String(), at: at.terraform, schema: s, ref: ref, asJSON: !sf.byKeys})
		})
	}
	return uses, nil
}

// sensitivePaths returns the attributes that hold secrets, with no indexes.
func (c *connection) sensitivePaths() (paths []string) {
	for _, sf := range c.carried.secrets {
		paths = append(paths, sf.path)
	}
	return append(paths, c.carried.upjetsSecrets...)
}

// secretAround reports whether a place is in a secret or has one below it. It returns
// the place without what may be a key of a secret map.
func (c *connection) secretAround(at path) (shown path, sensitive bool) {
	paths := c.sensitivePaths()
	for i := range at {
		if slices.Contains(paths, attributeOf(at[:i+1])) {
			return at[:i+1], true
		}
	}
	return at, slices.ContainsFunc(paths, func(p string) bool { return strings.HasPrefix(p, attributeOf(at)+".") })
}
