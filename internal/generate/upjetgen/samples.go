package upjetgen

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types"
)

type (
	object = map[string]any

	manifest struct {
		APIVersion string   `json:"apiVersion"`
		Kind       string   `json:"kind"`
		Metadata   metadata `json:"metadata"`
		Spec       object   `json:"spec"`
	}
	metadata struct {
		Name        string            `json:"name"`
		Namespace   string            `json:"namespace,omitempty"`
		Annotations map[string]string `json:"annotations"`
	}
)

const (
	placeholder = "example"
	// mostRepeats bounds the elements that a block's least number adds to a sample.
	mostRepeats = 16
)

// sample writes a kind's smallest valid manifest. Those that upjet makes of the
// registry's docs, which may not be valid, lie a folder deeper.
func (g *Generator) sample(out *Output, resource string) {
	if g.Whole == nil {
		return
	}
	r := g.resource(resource)
	s := sampler{r: r, changes: g.changes[resource], bindings: g.bindings[resource], local: g.Scope.CRDScope == tjtypes.CRDScopeNamespaced}
	g.addSample(out, resource,
		path.Join(g.Scope.Dir(layout.Examples), layout.GroupDir(g.Scope.Provider, r), strings.ToLower(r.Kind)+".yaml"), manifest{
			APIVersion: layout.Group(g.Scope.Provider, r) + "/" + r.Version, Kind: r.Kind, Metadata: metadata{Name: placeholder},
			Spec: object{"forProvider": s.block(tfschema.Root(r.TerraformResource))},
		}, g.Scope.CRDScope)
}

func (g *Generator) addSample(out *Output, id, file string, m manifest, scope tjtypes.CRDScope) {
	if scope == tjtypes.CRDScopeNamespaced {
		m.Metadata.Namespace = "default"
	}
	// upjet's annotation, by which a generated example is known.
	m.Metadata.Annotations = map[string]string{"meta.upbound.io/example-id": id}
	text, _ := yaml.Marshal(m) // It holds only strings, numbers and bools.
	out.Files = append(out.Files, File{Name: file, Content: text, Role: Example})
}

// A sampler gives each required field a value.
type sampler struct {
	r        *config.Resource
	changes  fieldspec.Changes
	bindings []binding
	// local is set when a Secret is named without its namespace.
	local bool
	// secrets adds the optional ones at the top, which is where credentials are.
	secrets bool
	// refused, if set, says which fields the kind does not take.
	refused func(path string) bool
	// folded is set inside a JSON field, where names and shapes are Terraform's.
	folded bool
}

func (s sampler) block(n tfschema.Node) object {
	out, fields := object{}, tfschema.Referable(tfschema.Block(n.Schema))
	for _, snake := range slices.Sorted(maps.Keys(fields)) {
		f := tfschema.Node{Name: snake, Path: strings.TrimPrefix(n.Path+"."+snake, "."), Schema: fields[snake]}
		change, sensitive := s.changes[f.Path], s.changes.IsSensitive(f.Path, f.Schema.Sensitive)
		required := (!f.Schema.Optional && !f.Schema.Computed) || slices.Contains(s.r.RequiredFields(), snake)
		wanted := required || (s.secrets && sensitive && n.Path == "" && !tjtypes.IsObservation(f.Schema))
		isOutput := f.Path == "id" && !fieldspec.TraitsOf(s.r).IDIsArgument
		if !wanted || isOutput || change.Form == fieldspec.Omitted || slices.Contains(s.r.ExternalName.OmittedFields, f.Path) {
			continue
		}
		if s.refused != nil && s.refused(f.Path) {
			continue
		}
		field := name.NewFromSnake(cmp.Or(change.Alias, snake))
		switch i := slices.IndexFunc(s.bindings, func(b binding) bool { return b.Path == f.Path }); {
		case s.folded:
			out[snake] = s.value(f)
		case sensitive:
			out[name.NewFromCamel(field.Camel+"SecretRef").LowerCamelComputed] = s.secret(f, change)
		case i >= 0:
			b := s.bindings[i]
			many := b.Go.Shape != types.Scalar || b.Options.Join != nil
			var ref any = object{"name": placeholder}
			if b.Targets[0].ConfigMap {
				ref = s.keyOf(f)
			}
			if b.Go.Shape == types.Map {
				ref = object{placeholder: ref}
			} else if many {
				ref = []any{ref}
			}
			out[name.ReferenceFieldName(field, many, b.Reference.RefFieldName).LowerCamelComputed] = ref
		default:
			inner := s
			inner.folded = change.Form == fieldspec.JSON
			out[field.LowerCamelComputed] = inner.value(f)
		}
	}
	return out
}

// keyOf names a key of a Secret or a ConfigMap.
func (s sampler) keyOf(f tfschema.Node) object {
	ref := object{"name": placeholder, "key": f.Name}
	if !s.local {
		ref["namespace"] = "default"
	}
	return ref
}

func (s sampler) secret(f tfschema.Node, change fieldspec.Change) any {
	ref := s.keyOf(f)
	switch {
	case change.Form == fieldspec.Secret || !tfschema.IsCollection(f.Schema.Type):
		return ref
	case f.Schema.Type == schema.TypeMap:
		delete(ref, "key")
		return ref
	}
	return []any{ref}
}

func (s sampler) value(n tfschema.Node) any {
	below := func(field *schema.Schema) any { return s.value(tfschema.Node{Path: n.Path, Schema: field}) }
	block := tfschema.Block(n.Schema)
	positions, isTuple := tfschema.Tuple(block)
	switch t := n.Schema.Type; {
	case tfschema.IsCollection(t):
		element := below(cmp.Or(tfschema.Elem(n.Schema), &schema.Schema{Type: tfjson.SchemaTypeObject, Elem: block}))
		if t == schema.TypeMap {
			return object{placeholder: element}
		} else if !s.folded && s.r.SchemaElementOptions.EmbeddedObject(n.Path) {
			return element
		}
		return slices.Repeat([]any{element}, min(max(n.Schema.MinItems, 1), mostRepeats))
	case isTuple:
		elements := []any{}
		for _, p := range positions {
			elements = append(elements, below(p))
		}
		return elements
	case block != nil && !tfschema.IsAny(block):
		return s.block(n)
	case t == schema.TypeBool:
		return false
	case tfschema.IsNumber(t):
		return 1
	}
	return placeholder
}
