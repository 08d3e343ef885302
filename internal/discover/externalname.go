package discover

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/text/spell"
)

// A format is text and attribute names by turns: {zone}/{name} is
// ["", "zone", "/", "name", ""].
type format []string

func parseFormat(text string) (format, error) {
	if !strings.ContainsAny(text, "{}") {
		return format{"", text, ""}, nil
	}
	var f format
	for rest := text; ; {
		literal, after, opened := strings.Cut(rest, "{")
		name, after, closed := strings.Cut(after, "}")
		if strings.Contains(literal, "}") || opened != closed {
			return nil, errors.Errorf("--external-name %q has a brace with no partner: write an attribute, or a format such as {zone}/{name}", text)
		}
		if !opened {
			return append(f, literal), nil
		}
		f, rest = append(f, literal, name), after
	}
}

func (k *Kind) chosenFormat() (format, error) {
	chosen := k.builder.options.ExternalNames
	text := cmp.Or(chosen[k.resource.Name], chosen[""], fieldspec.TraitsOf(k.resource).NameAttribute)
	if text == "" {
		return nil, nil
	}
	f, err := parseFormat(text)
	known := slices.Concat(slices.Sorted(maps.Keys(k.identity)), slices.Sorted(maps.Keys(k.resource.TerraformResource.Schema)))
	for i := 1; i < len(f); i += 2 {
		if !slices.Contains(known, f[i]) {
			return nil, errors.Errorf("--external-name names %q, which is no attribute of the resource or its identity: %s",
				f[i], spell.Hint(f[i], known, "use a top-level attribute"))
		}
	}
	return f, err
}

func (k *Kind) externalName(o Object) (string, error) {
	name, err := k.pickExternalName(o)
	if err == nil && !utf8.ValidString(name) {
		return "", errors.Errorf("the external name %q is not UTF-8, so Kubernetes cannot store it", clip(name))
	}
	return name, err
}

func (k *Kind) pickExternalName(o Object) (string, error) {
	switch {
	case k.builder.options.Linked:
		return k.askProvider(o)
	case k.format == nil:
		return k.id(o)
	}
	parts := slices.Clone(k.format)
	for i := 1; i < len(parts); i += 2 {
		var err error
		parts[i], err = k.attributeText(o, parts[i])
		if err != nil {
			return "", err
		}
	}
	return strings.Join(parts, ""), nil
}

// id returns the object's id, or else the one attribute that identifies it.
func (k *Kind) id(o Object) (string, error) {
	if !isEmpty(o.attribute("id")) {
		return k.attributeText(o, "id")
	}
	candidates := slices.DeleteFunc(slices.Sorted(maps.Keys(k.identity)), func(name string) bool { return !k.identity[name].Required })
	if len(k.identity) == 0 {
		candidates = slices.Sorted(maps.Keys(o.Identity))
	} else if len(candidates) == 0 {
		candidates = slices.Sorted(maps.Keys(k.identity))
	}
	if len(candidates) == 1 {
		return k.attributeText(o, candidates[0])
	}

	fix := fmt.Sprintf("choose with --external-name %s=ATTRIBUTE", k.resource.Name)
	if len(candidates) > 1 {
		fix += fmt.Sprintf(", or combine with --external-name '%s={%s}'", k.resource.Name, strings.Join(candidates, "}/{"))
	}
	if o.State == nil && k.resource.TerraformResource.Schema["id"] != nil {
		fix = "set include_resource = true in the list block to get the id, or " + fix
	}
	if len(candidates) == 0 {
		return "", errors.Errorf("the result has no id and no identity to take the external name from: %s", fix)
	}
	return "", errors.Errorf("the external name is ambiguous, since the result has no id and its identity has %s: %s",
		strings.Join(candidates, ", "), fix)
}

func (k *Kind) attributeText(o Object, name string) (string, error) {
	v := o.attribute(name)
	switch {
	case k.isSensitive(name):
		return "", errors.Errorf("the external name would come from %s, which is sensitive: choose another attribute with --external-name", name)
	case isEmpty(v) && o.State == nil:
		return "", errors.Errorf("the result has no %s for its external name: "+
			"set include_resource = true in the list block, or choose another attribute with --external-name", name)
	case isEmpty(v):
		return "", errors.Errorf("the result has no %s for its external name: choose another attribute with --external-name", name)
	}
	text, err := primitiveText(v, k.attributeType(name))
	if err != nil {
		return "", errors.Errorf("%s cannot be the external name: %v: "+
			"check that the schema is the provider's, or choose another attribute with --external-name", name, err)
	}
	return text, nil
}

// attributeType prefers the resource's type, as attribute prefers its value.
func (k *Kind) attributeType(name string) cty.Type {
	t, known := k.attributeTypes[name]
	if !known {
		t = cty.DynamicPseudoType
		if f, err := k.schema.Lookup(name); err == nil && k.resource.TerraformResource.Schema[name] != nil {
			t = f.Type
		} else if a := k.identity[name]; a.Type != cty.NilType {
			t = a.Type
		}
		k.attributeTypes[name] = t
	}
	return t
}

// identityText returns the attributes of the identity that are set.
func (k *Kind) identityText(o Object) (map[string]string, error) {
	out := make(map[string]string, len(o.Identity))
	for name, v := range o.Identity {
		t := k.identity[name].Type
		if t == cty.NilType {
			t = cty.DynamicPseudoType
		}
		if list, ok := v.([]any); ok && !t.IsPrimitiveType() {
			text, _ := json.Marshal(withNumbers(list, frameworkNumber)) // It came from JSON.
			out[name] = string(text)
		} else if !isEmpty(v) {
			text, err := primitiveText(v, t)
			if err != nil && k.isSensitive(name) {
				err = errors.New("its sensitive value is of another type")
			}
			if err != nil {
				return nil, errors.Errorf("the identity's %s does not fit the schema: %v: use the schema of the provider that ran the list", name, err)
			}
			out[name] = text
		}
	}
	return out, nil
}
