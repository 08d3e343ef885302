package discover

import (
	"encoding/json"
	gotypes "go/types"
	"reflect"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	ujtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
)

func forProviderJSON(t *testing.T, p *config.Provider, o Options, identity IdentitySchema, state string) (string, error) {
	t.Helper()
	m, err := build(p, o, identity, Object{Identity: map[string]any{"id": "1"}, State: decodeJSON(t, state)})
	if err != nil {
		return "", err
	}
	back, _ := asKubectl(t, m)
	text, err := json.Marshal(back.Object["spec"].(map[string]any)["forProvider"])
	return string(text), err
}

func TestSpecFitsUpjetsTypes(t *testing.T) {
	p := provider(fields{
		"name":         required(schema.TypeString),
		"region":       {Type: schema.TypeString, Required: true, Description: "+upjet:crd:field:TFTag=-"},
		"ipv6_cidr_id": required(schema.TypeString),
		"renamed":      {Type: schema.TypeBool, Required: true, Description: "+upjet:crd:field:JSONTag=other"},
		"as_text":      required(schema.TypeFloat),
		"marked":       optional(schema.TypeInt),
		"note":         optional(schema.TypeString),
		"arn":          computed(schema.TypeString),
		"password":     secret(),
		"parent": block(schema.TypeList, fields{
			"vpc_id": optional(schema.TypeInt), "unset": optional(schema.TypeString), "status": computed(schema.TypeString), "key": secret(),
			"ports":  {Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeFloat}},
			"grid":   {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeList, Elem: schema.TypeBool}},
			"zones":  block(schema.TypeList, fields{"zone_name": optional(schema.TypeString)}),
			"by_key": block(schema.TypeMap, fields{"max_size": optional(schema.TypeFloat)}),
			"object": block(tfjson.SchemaTypeObject, fields{"api_url": optional(schema.TypeString)}),
			"absent": block(schema.TypeList, fields{"a": optional(schema.TypeString)}),
		}),
	}, func(r *config.Resource) {
		r.ExternalName.OmittedFields = []string{"name"}
		r.ExternalName.IdentifierFields = []string{"name", "region", "parent.vpc_id"}
		r.AddSingletonListConversion("parent", "parent")
		r.AddSingletonListConversion("parent[*].absent", "parent[*].absent")
		r.MarkAsRequired("marked")
		if err := r.OverrideScalarFieldType("as_text", gotypes.NewPointer(gotypes.Typ[gotypes.String])); err != nil {
			t.Fatal(err)
		}
	})
	got, err := forProviderJSON(t, p, Options{}, IdentitySchema{"arn": {Type: cty.String}}, `{
		"name":"n","region":"eu","ipv6_cidr_id":"1e3","renamed":false,"as_text":1e3,"marked":0,"note":"x","arn":"a","password":"p","unknown":1,
		"parent":[{"vpc_id":9007199254740993,"unset":null,"status":"s","key":"k",
			"ports":[80,0.0000001],"grid":[[true]],"zones":[{"zone_name":"z"}],
			"by_key":{"snake_key":{"max_size":1.5}},"object":{"api_url":"u"},"absent":[]}]}`)
	const want = `{"asText":"1000","ipv6CidrId":"1e3","marked":0,"other":false,` +
		`"parent":{"byKey":{"snake_key":{"maxSize":1.5}},"grid":[[true]],` +
		`"object":{"apiUrl":"u"},"ports":[80,1e-7],"vpcId":9007199254740993,"zones":[{"zoneName":"z"}]},"region":"eu"}`
	if err != nil || got != want {
		t.Fatalf("got  %s, %v\nwant %s", got, err, want)
	}

	r := p.Resources["acme_thing"]
	delete(r.TerraformResource.Schema, "name") // As upjet's CRD generator does.
	generated, err := ujtypes.NewBuilder(gotypes.NewPackage("example.com/v1", "v1"), ujtypes.CRDScopeCluster).Build(r)
	if err != nil {
		t.Fatal(err)
	}
	checkFit(t, "forProvider", decodeJSON(t, got), generated.ForProviderType)
}

func checkFit(t *testing.T, path string, v any, goType gotypes.Type) {
	t.Helper()
	object, _ := v.(map[string]any)
	list, _ := v.([]any)
	fits := false
	switch goType := goType.Underlying().(type) {
	case *gotypes.Pointer:
		checkFit(t, path, v, goType.Elem())
		return
	case *gotypes.Struct:
		known := 0
		for i := range goType.NumFields() {
			name, _, _ := strings.Cut(reflect.StructTag(goType.Tag(i)).Get("json"), ",")
			if member, ok := object[name]; ok {
				known++
				checkFit(t, path+"."+name, member, goType.Field(i).Type())
			}
		}
		fits = object != nil && known == len(object)
	case *gotypes.Map:
		for key, member := range object {
			checkFit(t, path+"."+key, member, goType.Elem())
		}
		fits = object != nil
	case *gotypes.Slice:
		for _, e := range list {
			checkFit(t, path+"[]", e, goType.Elem())
		}
		fits = list != nil
	case *gotypes.Basic:
		fits = map[string]string{
			"string": "string", "bool": "bool", "int64": "Number", "float64": "Number",
		}[goType.Name()] == reflect.TypeOf(v).Name()
	}
	if !fits {
		t.Errorf("%s: %v does not fit %s", path, v, goType)
	}
}

func TestIdentifiersAreExactOrRefused(t *testing.T) {
	referenced := func(r *config.Resource) { r.References["org_id"] = config.Reference{TerraformName: "acme_thing"} }
	identifier := func(r *config.Resource) { r.ExternalName.IdentifierFields = []string{"org_id"} }
	for name, c := range map[string]struct {
		field            *schema.Schema
		edits            []func(*config.Resource)
		keepFloat64      bool
		value, want, err string
	}{
		"float64 holds it": {
			field: required(schema.TypeFloat), edits: edits(identifier), value: "9007199254740991", want: `{"orgId":9007199254740991}`,
		},
		"2^53 and more": {field: required(schema.TypeFloat), edits: edits(identifier), value: "10000000000000000", err: "from 2^53 on"},
		"float64 rounds it": {
			field: required(schema.TypeFloat), edits: edits(identifier), value: "9007199254740993", err: `acme_thing: "1": ` +
				`cannot write spec.forProvider.orgId: 9007199254740993 does not fit the field's float64, since it would be rounded`,
		},
		"printed otherwise": {field: required(schema.TypeFloat), edits: edits(identifier), value: "4611686018427387904", err: "would be rounded"},
		"held otherwise":    {field: required(schema.TypeFloat), edits: edits(identifier), value: "4611686018427388000", err: "from 2^53 on"},
		"no identifier":     {field: required(schema.TypeFloat), value: "9007199254740993", want: `{}`},
		"retyped": {
			field: required(schema.TypeFloat), edits: edits(identifier, referenced), value: "9007199254740993", want: `{"orgId":9007199254740993}`,
		},
		"kept as float64": {
			field: required(schema.TypeFloat), edits: edits(identifier, referenced),
			keepFloat64: true, value: "9007199254740993", err: "would be rounded",
		},
		"fraction": {field: required(schema.TypeInt), edits: edits(identifier), value: "1.5", err: "1.5 does not fit the field's int64"},
		"overflow": {field: required(schema.TypeInt), edits: edits(identifier), value: "9223372036854775808", err: "does not fit"},
		"missing": {
			field: required(schema.TypeInt), edits: edits(identifier), value: "null", err: "the CRD requires spec.forProvider.orgId",
		},
		"missing, optional": {field: optional(schema.TypeInt), edits: edits(identifier), value: "null", want: `{}`},
		"wrong shape": {
			field: block(schema.TypeList, fields{}), edits: edits(identifier), value: "1", err: "does not have the schema's shape",
		},
		"sensitive": {field: secret(), edits: edits(identifier), value: `"x"`, err: "requires a Secret"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := forProviderJSON(t, provider(fields{"org_id": c.field}, c.edits...),
				Options{KeepFloat64: c.keepFloat64}, nil, `{"org_id":`+c.value+`}`)
			if c.err != "" {
				wantError(t, err, c.err)
			} else if err != nil || got != c.want {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
		})
	}
}

func edits(e ...func(*config.Resource)) []func(*config.Resource) { return e }
