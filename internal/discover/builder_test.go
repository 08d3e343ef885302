package discover

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	fielderrors "k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/internal/schema/fieldspec"
)

type fields = map[string]*schema.Schema

func optional(t schema.ValueType) *schema.Schema { return &schema.Schema{Type: t, Optional: true} }
func required(t schema.ValueType) *schema.Schema { return &schema.Schema{Type: t, Required: true} }
func computed(t schema.ValueType) *schema.Schema { return &schema.Schema{Type: t, Computed: true} }

func secret() *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Required: true, Sensitive: true}
}

func block(t schema.ValueType, f fields) *schema.Schema {
	return &schema.Schema{Type: t, Optional: true, Elem: &schema.Resource{Schema: f}}
}

func provider(f fields, edits ...func(*config.Resource)) *config.Provider {
	r := config.DefaultResource("acme_thing", &schema.Resource{Schema: f}, nil, nil)
	r.ExternalName = config.IdentifierFromProvider
	for _, edit := range edits {
		edit(r)
	}
	return &config.Provider{RootGroup: "example.com", Resources: map[string]*config.Resource{r.Name: r}}
}

func decodeJSON(t *testing.T, text string) (out map[string]any) {
	t.Helper()
	if text != "" {
		dec := json.NewDecoder(strings.NewReader(text))
		dec.UseNumber()
		if err := dec.Decode(&out); err != nil {
			t.Fatal(err)
		}
	}
	return out
}

func build(p *config.Provider, o Options, identity IdentitySchema, object Object) (*unstructured.Unstructured, error) {
	b, err := NewBuilder(p, o)
	if err != nil {
		return nil, err
	}
	k, err := b.Kind("acme_thing", identity)
	if err != nil {
		return nil, err
	}
	return k.Build(object)
}

func mustBuild(t *testing.T, p *config.Provider, o Options, identity IdentitySchema, object Object) *unstructured.Unstructured {
	t.Helper()
	m, err := build(p, o, identity, object)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

// asKubectl prints a manifest and reads it back with kubectl's YAML library.
func asKubectl(t *testing.T, m *unstructured.Unstructured) (*unstructured.Unstructured, string) {
	t.Helper()
	document, err := encode(m)
	if err != nil {
		t.Fatal(err)
	}
	back := &unstructured.Unstructured{}
	text, err := yaml.YAMLToJSONStrict(document)
	if err == nil {
		err = back.UnmarshalJSON(text)
	}
	if err != nil {
		t.Fatalf("%v:\n%s", err, document)
	}
	return back, string(document)
}

func TestExternalName(t *testing.T) {
	number := IdentitySchema{"id": {Type: cty.Number, Required: true}}
	single := IdentitySchema{"name": {Type: cty.String, Required: true}, "region": {Type: cty.String}}
	pair := IdentitySchema{"zone": {Type: cty.String, Required: true}, "serial": {Type: cty.Number, Required: true}}
	for name, c := range map[string]struct {
		schema                IdentitySchema
		identity, state, flag string
		want, err             string
	}{
		"id before identity":   {schema: single, identity: `{"name":"a"}`, state: `{"id":"z/a"}`, want: "z/a"},
		"one required":         {schema: single, identity: `{"name":"a","region":"eu"}`, want: "a"},
		"empty id":             {schema: single, identity: `{"name":"a"}`, state: `{"id":""}`, want: "a"},
		"no identity schema":   {identity: `{"name":"a"}`, want: "a"},
		"above 2^53":           {schema: number, identity: `{"id":9007199254740993}`, want: "9007199254740993"},
		"above 2^64":           {schema: number, identity: `{"id":18446744073709551617}`, want: "18446744073709551617"},
		"exponent":             {schema: number, identity: `{"id":1.2345678e+07}`, want: "12345678"},
		"fraction":             {schema: number, identity: `{"id":0.10}`, want: "0.1"},
		"zero":                 {schema: number, identity: `{"id":0}`, want: "0"},
		"string of digits":     {schema: single, identity: `{"name":"007"}`, want: "007"},
		"unnormalized Unicode": {schema: single, identity: `{"name":"e\u0301"}`, want: "e\u0301"},
		"bool":                 {schema: IdentitySchema{"on": {Type: cty.Bool, Required: true}}, identity: `{"on":false}`, want: "false"},
		"huge exponent":        {schema: number, identity: `{"id":1e999999999}`, err: "the identity's id does not fit"},
		"many digits":          {schema: number, identity: `{"id":1e400}`, err: "limit of 150 digits"},
		"not a number":         {schema: number, identity: `{"id":"Inf"}`, err: `"Inf" is not a number`},
		"ambiguous": {
			schema: pair, identity: `{"zone":"z","serial":1}`, err: "ambiguous, since the result has no id and its identity has serial, zone: " +
				"set include_resource = true in the list block to get the id, or choose with --external-name acme_thing=ATTRIBUTE",
		},
		"nothing":          {err: "no id and no identity"},
		"flag":             {schema: pair, identity: `{"zone":"z","serial":1e3}`, flag: "serial", want: "1000"},
		"flag before id":   {schema: single, identity: `{"name":"a"}`, state: `{"id":"z/a"}`, flag: "name", want: "a"},
		"format":           {schema: pair, identity: `{"zone":"{serial}","serial":1}`, flag: "x:{zone}/{serial}.", want: "x:{serial}/1."},
		"misspelt flag":    {schema: pair, flag: "serail", err: `did you mean "serial"?`},
		"open brace":       {schema: pair, flag: "{zone", err: "brace with no partner"},
		"close brace":      {schema: pair, flag: "zone}", err: "brace with no partner"},
		"flag needs state": {schema: pair, identity: `{"zone":"z","serial":1}`, flag: "name", err: "include_resource = true"},
		"sensitive flag":   {state: `{"token":"s3cret"}`, flag: "token", err: "token, which is sensitive"},
		"sensitive identity": {
			schema: IdentitySchema{"token": {Type: cty.String, Required: true}}, identity: `{"token":"s3cret"}`, err: "token, which is sensitive",
		},
		"flag on a block":       {state: `{"rule":[{"key":"s3cret"}]}`, flag: "rule", err: "not a string, a number or a bool"},
		"too long to be stored": {state: `{"id":"` + strings.Repeat("x", 1<<18) + `"}`, err: "too many for an annotation"},
	} {
		t.Run(name, func(t *testing.T) {
			p := provider(fields{
				"id": computed(schema.TypeString), "name": optional(schema.TypeString),
				"token": secret(), "rule": block(schema.TypeList, fields{"key": secret()}),
			})
			m, err := build(p, Options{ExternalNames: map[string]string{"acme_thing": c.flag}},
				c.schema, Object{Identity: decodeJSON(t, c.identity), State: decodeJSON(t, c.state)})
			switch {
			case c.err != "":
				wantError(t, err, c.err)
				if strings.Contains(fmt.Sprint(err), "s3cret") {
					t.Errorf("the error shows a sensitive value: %v", err)
				}
			case err != nil:
				t.Fatal(err)
			default:
				if back, _ := asKubectl(t, m); meta.GetExternalName(back) != c.want {
					t.Errorf("got %q, want %q", meta.GetExternalName(back), c.want)
				}
			}
		})
	}
}

func TestTheTraitsOfAProviderFromNew(t *testing.T) {
	p := provider(fields{"id": required(schema.TypeString), "uuid": computed(schema.TypeString)}, func(r *config.Resource) {
		fieldspec.SetTraits(r, fieldspec.Traits{NameAttribute: "uuid", IDIsArgument: true})
	})
	m := mustBuild(t, p, Options{}, nil, Object{Identity: decodeJSON(t, `{"id":"a"}`), State: decodeJSON(t, `{"id":"a","uuid":"u"}`)})
	if id, _, _ := unstructured.NestedString(m.Object, "spec", "forProvider", "id"); id != "a" || meta.GetExternalName(m) != "u" {
		t.Errorf("got %v", m.Object)
	}
}

func TestProviderDecidesExternalName(t *testing.T) {
	custom := func(fn config.GetExternalNameFn) config.ExternalName {
		return config.ExternalName{GetExternalNameFn: fn}
	}
	printing := func(verb string) config.ExternalName {
		return custom(func(s map[string]any) (string, error) { return fmt.Sprintf(verb, s["serial"]), nil })
	}
	for name, c := range map[string]struct {
		config           config.ExternalName
		state, want, err string
	}{
		"numeric id": {config: config.IdentifierFromProvider, state: `{"id":9007199254740993}`, want: "9007199254740993"},
		"id above 2^64": {
			config: config.IdentifierFromProvider, state: `{"id":18446744073709551617}`, want: "18446744073709551617",
		},
		"no state": {config: config.IdentifierFromProvider, want: "12345678"},
		"template": {
			config: config.TemplatedStringAsIdentifier("", "zones/{{ .external_name }}"), state: `{"id":"zones/a"}`, want: "a",
		},
		"computed": {
			config: config.FrameworkResourceWithComputedIdentifier("serial", "0"), state: `{"serial":12345678}`, want: "12345678",
		},
		"a float64, as in the controller": {config: printing("%.0f"), state: `{"serial":100}`, want: "100"},
		"no exponent":                     {config: printing("%v"), want: "12345678"},
		"above 2^53":                      {config: printing("%.0f"), state: `{"serial":9007199254740993}`, want: "9007199254740993"},
		"wrong verb": {
			config: printing("%d"), state: `{"serial":100}`, err: `"%!d(float64=100)" has a number that was printed with the wrong verb`,
		},
		"failure": {config: config.IdentifierFromProvider, state: `{}`, err: "cannot find id in tfstate"},
		"panic": {
			config: custom(func(s map[string]any) (string, error) { return s["x"].(string), nil }), err: "panicked",
		},
		"empty": {config: custom(func(map[string]any) (string, error) { return "", nil }), err: "is empty"},
		"sensitive": {
			config: config.FrameworkResourceWithComputedIdentifier("token", ""), state: `{"token":"s3cret"}`, err: "would show a sensitive value",
		},
		"same by chance": {
			config: config.IdentifierFromProvider, state: `{"id":"/app/production","token":"production"}`, want: "/app/production",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := provider(fields{"token": secret()}, func(r *config.Resource) { r.ExternalName = c.config })
			m, err := build(p, Options{Linked: true}, IdentitySchema{"serial": {Type: cty.Number, Required: true}},
				Object{Identity: decodeJSON(t, `{"serial":12345678}`), State: decodeJSON(t, c.state)})
			if c.err != "" {
				wantError(t, err, c.err)
			} else if err != nil || meta.GetExternalName(m) != c.want {
				t.Errorf("got %v, %v; want the external name %q", m, err, c.want)
			}
		})
	}
}

// Users' clusters hold these names: changing one duplicates their objects.
func TestNamesNeverChange(t *testing.T) {
	p := provider(fields{"id": computed(schema.TypeString)})
	for _, c := range []struct{ display, identity, want string }{
		{"Café: CPU > 90%", `{"id":"7"}`, "cafe-cpu-90-wnx7xen3n5yf"},
		{"日本語", `{"id":"7"}`, "7-wnx7xen3n5yf"},
		{"", `{"id":"7","account":"","region":null}`, "7-wnx7xen3n5yf"},
		{"", `{"id":"7","region":"eu"}`, "7-xtfz4hikcoyv"},
		{"---", `{"id":"#"}`, "thing-6nykxqfhw67h"},
	} {
		if got := mustBuild(t, p, Options{}, nil, Object{DisplayName: c.display, Identity: decodeJSON(t, c.identity)}).GetName(); got != c.want {
			t.Errorf("%q, %s: got %q, want %q", c.display, c.identity, got, c.want)
		}
	}
}

func TestAnyTextMakesAValidManifest(t *testing.T) {
	pieces := []string{
		"yes", "No", "y", "on", "null", "~", "true", "007", "0x1F", "0o7", "1_000", "1e3", "1:30", ".inf", ".NaN", "2026-01-02", "=", "<<",
		"\n", "\n---\n", "\n...\n", "\r", "\t", " ", ": ", " #", "- ", "*a",
		"&a", "!!int ", "|", ">", "'", `"`, `\`, "{", "[", ",", "%", "@", "`",
		"\x00", "\x1b[2J", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff", "\uffff",
		"é", "İ", "ﬁ", "😀", "a", "Z", "-", ".", "/", strings.Repeat("long ", 300),
	}
	random := rand.New(rand.NewPCG(1, 2))
	texts := pieces
	for range 400 {
		text := ""
		for range 1 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		texts = append(texts, text)
	}
	p := provider(fields{"name": required(schema.TypeString), "on": {Type: schema.TypeMap, Optional: true}},
		func(r *config.Resource) { r.ExternalName.IdentifierFields = []string{"on"} })
	owners := map[string]string{}
	for _, text := range texts {
		m := mustBuild(t, p, Options{Namespace: "007", Labels: map[string]string{"no": "1e3"}}, nil, Object{
			DisplayName: text, Identity: map[string]any{"name": text}, State: map[string]any{"on": map[string]any{text: text}},
		})
		back, printed := asKubectl(t, m)
		if diff := cmp.Diff(m.Object, back.Object); diff != "" {
			t.Errorf("%q changed in YAML:\n%s", text, diff)
		}
		if strings.Count("\n"+printed, "\n---") != 1 {
			t.Errorf("%q starts a second document:\n%s", text, printed)
		}
		object := &metav1.ObjectMeta{
			Name: back.GetName(), Namespace: back.GetNamespace(), Labels: back.GetLabels(), Annotations: back.GetAnnotations(),
		}
		if errs := validation.ValidateObjectMeta(object, true, validation.NameIsDNSLabel, fielderrors.NewPath("metadata")); len(errs) > 0 {
			t.Errorf("%q: %v", text, errs)
		}
		if owner, taken := owners[m.GetName()]; taken && owner != text {
			t.Errorf("%q and %q are both named %s", owner, text, m.GetName())
		}
		owners[m.GetName()] = text
	}
}

func TestSensitiveValuesAreNeverWritten(t *testing.T) {
	p := provider(fields{
		"token": secret(),
		"login": block(schema.TypeList, fields{"user": optional(schema.TypeString), "keys": block(schema.TypeMap, fields{"private": secret()})}),
	}, func(r *config.Resource) { r.ExternalName.IdentifierFields = []string{"login"} })
	for display, wantName := range map[string]string{"top-s3cret": "7", "admin (deep-s3cret)": "7", "admin": "admin"} {
		m := mustBuild(t, p, Options{}, IdentitySchema{"id": {Type: cty.String}, "token": {Type: cty.String}}, Object{
			DisplayName: display,
			Identity:    decodeJSON(t, `{"id":"7","token":"top-s3cret"}`),
			State:       decodeJSON(t, `{"token":"top-s3cret","login":[{"user":"admin","keys":{"a":{"private":"deep-s3cret"}}}]}`),
		})
		_, text := asKubectl(t, m)
		if strings.Contains(text, "s3cret") ||
			!strings.Contains(text, "user: admin") || m.GetLabels()[labelName] != wantName {
			t.Errorf("%q: want the name %s, the user and no secret:\n%s", display, wantName, text)
		}
	}
}

func TestASecretInANestedCollectionIsNoDisplayName(t *testing.T) {
	p := provider(fields{"grid": {Type: schema.TypeList, Optional: true, Elem: block(schema.TypeList, fields{"key": secret()})}})
	m := mustBuild(t, p, Options{}, nil, Object{DisplayName: "s3cret", State: decodeJSON(t, `{"id":"7","grid":[[{"key":"s3cret"}]]}`)})
	if _, text := asKubectl(t, m); strings.Contains(text, "s3cret") {
		t.Errorf("the manifest shows the secret:\n%s", text)
	}
}

func TestOptions(t *testing.T) {
	p := provider(fields{"id": computed(schema.TypeString)})
	for _, c := range []struct {
		options  Options
		ref, err string
	}{
		{options: Options{}, ref: "null"},
		{options: Options{ProviderConfig: "a"}, ref: `{"name":"a"}`},
		{options: Options{ProviderConfig: "a", Namespace: "n"}, ref: `{"kind":"ClusterProviderConfig","name":"a"}`},
		{options: Options{ProviderConfig: "ProviderConfig/a", Namespace: "n"}, ref: `{"kind":"ProviderConfig","name":"a"}`},
		{options: Options{ProviderConfig: "ProviderConfig/a"}, err: "with no kind"},
		{options: Options{ProviderConfig: "A B"}, err: "not a provider config"},
		{options: Options{Namespace: "Team"}, err: "not a namespace"},
		{options: Options{Labels: map[string]string{"a": "b c"}}, err: `"a=b c" is not a label`},
		{options: Options{Labels: map[string]string{"identity.typedref.github.io/id": "1"}}, err: "which discovery sets"},
		{options: Options{ExternalNames: map[string]string{"acme_things": "id"}}, err: `did you mean "acme_thing"?`},
	} {
		m, err := build(p, c.options, nil, Object{Identity: map[string]any{"id": "1"}})
		if c.err != "" {
			wantError(t, err, c.err)
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		ref, _ := json.Marshal(m.Object["spec"].(map[string]any)["providerConfigRef"])
		if string(ref) != c.ref ||
			m.GetNamespace() != c.options.Namespace {
			t.Errorf("%+v: got %s in %q, want %s", c.options, ref, m.GetNamespace(), c.ref)
		}
	}
}
