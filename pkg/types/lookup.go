package types

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/spell"
)

// Normalize drops a path's wildcards: a[*].b and a.*.b both mean a.b.
func Normalize(path string) string {
	return tfschema.Normalize(path)
}

// Lookup returns the field at a path such as rule.target_id. The path names
// the field in every element of the blocks around it.
func (s *Schema) Lookup(path string) (Field, error) {
	w := s.walk()
	for _, name := range strings.Split(Normalize(path), ".") {
		if _, err := strconv.Atoi(name); err == nil || strings.Contains(name, "[") {
			return Field{}, errors.Errorf("a reference applies to every element of a block: remove the index in %q", name)
		}
		if err := w.enter(name); err != nil {
			return Field{}, err
		}
	}
	return w.finish(s.idIsArgument)
}

// Attribute returns the value at a path such as ports[0].number or tags.team, or
// each of those at ports[*].number. A block of at most one element needs no index.
// Type is the type of one value, and Go is the type of the field that holds it.
func (s *Schema) Attribute(path string) (Field, error) {
	steps, err := object.ParseFieldPath(path)
	if err != nil || len(steps) == 0 {
		return Field{}, errors.Errorf("%q is not a path: write one such as id, network.id, ports[0] or tags.team", path)
	}
	w := s.walk()
	picked := false // Whether one element of w.field has been chosen.
	for _, step := range steps {
		name := step.Name()
		if step.InList() {
			name = strconv.Itoa(step.Index())
		}
		if step.IsEvery() {
			if err := w.checkEvery(picked); err != nil {
				return Field{}, err
			}
			picked = true
			continue
		}
		if w.field != nil && !picked {
			_, err := strconv.ParseUint(name, 10, 31)
			switch kind := w.field.Type; {
			case kind == schema.TypeMap, err == nil && (tfschema.IsCollection(kind) || kind == tfjson.SchemaTypeObject):
				picked = true
				continue
			case tfschema.IsCollection(kind) && w.field.MaxItems != 1 && tfschema.Block(w.field) != nil:
				return Field{}, errors.Errorf("%s can have several elements: choose one, as in %[1]s[0].%[2]s, or all, as in %[1]s[*].%[2]s",
					w.out.Path, name)
			}
		}
		if err := w.enter(name); err != nil {
			return Field{}, err
		}
		picked = false
	}
	f, err := w.finish(false)
	if err == nil && picked && f.Type.IsCollectionType() {
		f.Type = f.Type.ElementType()
	}
	return f, err
}

// A cursor follows a path that a user wrote, and explains where it goes wrong.
type cursor struct {
	schema *Schema
	// field is the field as upjet generates it, and seen as Terraform sees it.
	// They differ where a SchemaFunc hides an edited Schema from Terraform.
	field, seen *schema.Schema
	out         Field
}

func (s *Schema) walk() *cursor {
	return &cursor{schema: s, out: Field{Required: true}}
}

// checkEvery says why a wildcard cannot stand here.
func (w *cursor) checkEvery(picked bool) error {
	switch {
	case w.field == nil || picked || (!tfschema.IsCollection(w.field.Type) && w.field.Type != tfjson.SchemaTypeObject):
		return errors.New("[*] stands for the elements of a list or set, and follows none: remove it")
	case w.field.Type == schema.TypeMap:
		return errors.Errorf("%s is a map, whose values have no order: replace * with a key", w.out.Path)
	}
	return nil
}

func (w *cursor) enter(name string) error {
	generated, seen, err := w.blocks()
	if err != nil {
		return errors.Wrapf(err, "there is no field %q", name)
	}
	top := w.field == nil
	w.out.Siblings = generated
	w.field, w.seen = generated[name], seen[name]
	if w.field == nil && w.seen == nil && top {
		w.seen = implicit(w.schema.resource, name)
	}
	switch {
	case w.field == nil && w.seen == nil:
		return w.unknown(name, generated, top)
	case w.field == nil:
		w.field, w.out.Omitted = w.seen, w.out.Omitted || !top || name != "id"
	case w.seen == nil:
		w.seen = w.field
	}
	if !top {
		// Upjet replaces any id with a string, so nothing below it is generated.
		w.out.Omitted = w.out.Omitted || w.out.Path == "id"
		w.out.Path += "."
	}
	w.out.Path += name
	w.out.Required = w.out.Required && !w.field.Optional && !w.field.Computed
	w.out.Computed = w.out.Computed || (w.field.Computed && !w.field.Optional)
	setting := w.schema.settings[w.out.Path]
	w.out.Sensitive = w.out.Sensitive || setting.IsSensitive(w.field.Sensitive)
	w.out.JSON = w.out.JSON || setting.Type == fieldspec.TypeJSON || tfschema.NeedsJSON(w.field)
	w.out.Omitted = w.out.Omitted || setting.Omit || (w.out.Path != "id" && slices.Contains(w.schema.omitted, w.out.Path))
	return nil
}

// blocks returns the fields below the current one, in both views.
func (w *cursor) blocks() (generated, seen map[string]*schema.Schema, err error) {
	block, seenBlock := w.schema.resource, w.schema.resource
	if w.field != nil {
		block, seenBlock = tfschema.Block(w.field), tfschema.Block(w.seen)
	}
	switch {
	case block == nil && w.field.Type == tfjson.SchemaTypeDynamic:
		return nil, nil, errors.Errorf("%s is dynamic, so the schema does not say what it holds; use a field of a fixed type", w.out.Path)
	case block == nil:
		return nil, nil, errors.Errorf("%s is not a block; end the path there", w.out.Path)
	case w.schema.flattens(w.field):
		return nil, nil, errors.Errorf("the SDK shows %s to Terraform as map(string), whatever its Elem; use another field", w.out.Path)
	case seenBlock != nil:
		seen = seenBlock.SchemaMap()
	}
	generated = block.Schema
	if generated == nil {
		generated = seen
	}
	return generated, seen, nil
}

func (w *cursor) unknown(name string, fields map[string]*schema.Schema, top bool) error {
	names, where := slices.Sorted(maps.Keys(fields)), w.out.Path
	if top {
		where = "the resource"
		if fields["id"] == nil {
			names = append(names, "id")
		}
	}
	const shown = 12
	some := strings.Join(names[:min(len(names), shown)], ", ")
	if len(names) > shown {
		some += ", …"
	}
	return errors.Errorf("%s has no field %q: %s", where, name, spell.Hint(name, names, "use one of "+some))
}

func (w *cursor) finish(idIsArgument bool) (Field, error) {
	f := w.out
	var err error
	f.Type, err = w.schema.lower(w.seen)
	if err != nil {
		return Field{}, err
	}
	f.Go = upjetType(w.field)
	f.Number = w.schema.NumberOf(f.Path, w.field)
	if f.Path == "id" && !idIsArgument {
		// Upjet replaces any id with a computed string.
		f.Go, f.Computed, f.Required, f.Sensitive = GoType{Elem: String}, true, false, false
	}
	return f, nil
}

// implicit returns a field that CoreConfigSchema adds to every resource.
func implicit(r *schema.Resource, name string) *schema.Schema {
	t, ok := implicitTypes(r)[name]
	if !ok {
		return nil
	}
	if t == cty.String {
		return &schema.Schema{Type: schema.TypeString, Computed: true}
	}
	block := &schema.Resource{Schema: map[string]*schema.Schema{}}
	for operation := range t.AttributeTypes() {
		block.Schema[operation] = &schema.Schema{Type: schema.TypeString, Optional: true}
	}
	return &schema.Schema{Type: tfjson.SchemaTypeObject, Optional: true, Elem: block}
}
