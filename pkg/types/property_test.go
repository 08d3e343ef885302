package types_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	trconfig "github.com/typedref/typedref/pkg/config"
	"github.com/typedref/typedref/pkg/pipeline"
	"github.com/typedref/typedref/pkg/types"
)

// A schemaMaker makes random schemas that use every rule of CoreConfigSchema.
type schemaMaker struct {
	*rand.Rand
	fields int
}

func pick[T any](m *schemaMaker, from ...T) T { return from[m.IntN(len(from))] }

func (m *schemaMaker) primitive() schema.ValueType {
	return pick(m, schema.TypeString, schema.TypeBool, schema.TypeInt, schema.TypeFloat)
}

func (m *schemaMaker) block(depth int) *schema.Resource {
	fields := map[string]*schema.Schema{}
	for range 1 + m.IntN(4) {
		m.fields++
		fields[fmt.Sprintf("f%d", m.fields)] = m.field(depth)
	}
	if m.IntN(4) == 0 {
		return &schema.Resource{SchemaFunc: func() map[string]*schema.Schema { return fields }}
	}
	return &schema.Resource{Schema: fields}
}

func (m *schemaMaker) field(depth int) *schema.Schema {
	s := pick(m, schema.Schema{Optional: true}, schema.Schema{Required: true},
		schema.Schema{Optional: true, Computed: true}, schema.Schema{Computed: true})
	s.Type = pick(m, schema.TypeList, schema.TypeSet, schema.TypeMap)
	switch kind := m.IntN(8); {
	case kind == 0: // A nil Elem.
	case kind == 1:
		s.Elem = m.primitive()
	case kind == 2:
		s.Elem = &schema.Schema{Type: m.primitive()}
	case kind == 3 && depth > 0:
		s.Elem = m.field(depth - 1)
	case kind <= 5 && depth > 0:
		s.Elem, s.ConfigMode = m.block(depth-1), pick(m, schema.SchemaConfigModeAuto, schema.SchemaConfigModeAttr, schema.SchemaConfigModeBlock)
	default:
		s.Type = m.primitive()
	}
	return &s
}

func (m *schemaMaker) provider() (*config.Provider, *schema.Resource) {
	live := m.block(3)
	if m.IntN(2) == 0 {
		live.Timeouts = &schema.ResourceTimeout{Create: new(time.Minute), Default: pick(m, nil, new(time.Hour))}
	}
	if m.IntN(4) == 0 {
		live.SchemaMap()["id"] = &schema.Schema{Type: schema.TypeInt, Computed: true}
	}
	const placeholder = `{"format_version":"1.0",` +
		`"provider_schemas":{"t":{"resource_schemas":{"t_thing":{"block":{"attributes":{"x":{"type":"string"}}}}}}}}`
	return config.NewProvider([]byte(placeholder), "t", "example.com/t", nil, config.WithIncludeList(nil),
		config.WithTerraformProvider(&schema.Provider{ResourcesMap: map[string]*schema.Resource{"t_thing": live}}),
		config.WithTerraformPluginSDKIncludeList([]string{"t_thing"})), live
}

// terraformType is the SDK's own answer.
func terraformType(t *testing.T, r *schema.Resource) cty.Type {
	t.Helper()
	text, err := r.CoreConfigSchema().ImpliedType().MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	implied, err := ctyjson.UnmarshalType(text)
	if err != nil {
		t.Fatal(err)
	}
	return implied
}

// eachField visits the fields that a path can name.
func eachField(prefix string, t cty.Type, visit func(path string, t cty.Type)) {
	if t.IsCollectionType() {
		t = t.ElementType()
	}
	if t.IsObjectType() {
		for name, field := range t.AttributeTypes() {
			visit(prefix+name, field)
			eachField(prefix+name+".", field, visit)
		}
	}
}

func TestTypesAreTheSDKs(t *testing.T) {
	for seed := range uint64(500) {
		p, live := (&schemaMaker{Rand: rand.New(rand.NewPCG(seed, 0))}).provider()
		s, want := types.Of(p, p.Resources["t_thing"]), terraformType(t, live)
		if got, err := s.ImpliedType(); err != nil || !got.Equals(want) {
			t.Fatalf("seed %d: %v\ngot  %#v\nwant %#v", seed, err, got, want)
		}
		eachField("", want, func(path string, want cty.Type) {
			if got, err := s.Lookup(path); err != nil || !got.Type.Equals(want) {
				t.Fatalf("seed %d, %s: %v\ngot  %#v\nwant %#v", seed, path, err, got.Type, want)
			}
		})
	}
}

// flags has what Terraform sees beyond the type, and upjet's builder edits.
func flags(fields map[string]*schema.Schema) map[string]string {
	out := map[string]string{}
	for name, s := range fields {
		for ; s != nil; s, _ = s.Elem.(*schema.Schema) {
			out[name] += fmt.Sprint(s.Type, s.Optional, s.Required, s.Computed)
			if block, ok := s.Elem.(*schema.Resource); ok {
				out[name] += fmt.Sprint(block.Schema == nil, flags(block.SchemaMap()))
			}
		}
	}
	return out
}

func TestGeneratingChangesNothingThatTerraformSees(t *testing.T) {
	retyped := 0
	for seed := range uint64(60) {
		p, live := (&schemaMaker{Rand: rand.New(rand.NewPCG(seed, 1))}).provider()
		r, typeBefore, flagsBefore := p.Resources["t_thing"], terraformType(t, live), fmt.Sprint(flags(live.Schema))
		eachField("", typeBefore, func(path string, _ cty.Type) {
			f, _ := types.Of(p, r).Lookup(path)
			switch {
			case f.Computed || f.Omitted || f.Go.Elem == "":
			case f.Go.Elem == types.Float64:
				retyped++
				r.References[path] = trconfig.To("t_thing", trconfig.Int64())
			default:
				r.References[path] = trconfig.To("t_thing")
			}
		})
		if _, err := pipeline.Render(p, nil, t.TempDir()); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if after := terraformType(t, live); !after.Equals(typeBefore) || fmt.Sprint(flags(live.Schema)) != flagsBefore {
			t.Fatalf("seed %d: the live schema changed from\n%s to\n%v", seed, flagsBefore, flags(live.Schema))
		}
	}
	if retyped == 0 {
		t.Error("no field was retyped")
	}
}
