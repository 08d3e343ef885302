package exact_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/config"
	ujconversion "github.com/crossplane/upjet/v2/pkg/config/conversion"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/metrics"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/pkg/exact"
)

// An sdkVendor holds one object, behind a real SDK resource and upjet's client.
type sdkVendor struct {
	hooks   exact.Hooks
	config  *config.Resource
	kube    client.Client
	tracker *controller.OperationTrackerStore
	object  map[string]any
	writes  int
	readID  string
}

func newSDKVendor(object map[string]any) *sdkVendor {
	v := &sdkVendor{hooks: all, object: object, kube: newKube(), tracker: controller.NewOperationStore(logging.NewNopLogger())}
	optional := func(t schema.ValueType, elem any) *schema.Schema {
		return &schema.Schema{Type: t, Elem: elem, Optional: true, Computed: true}
	}
	attributes := map[string]*schema.Schema{
		"owner_id": optional(schema.TypeInt, nil),
		"peer_ids": optional(schema.TypeList, &schema.Schema{Type: schema.TypeInt}),
		"ratio":    optional(schema.TypeFloat, nil),
		"size":     {Type: schema.TypeInt, Optional: true, Computed: true, ForceNew: true},
		"serial":   {Type: schema.TypeInt, Computed: true},
		"limits":   {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeInt}},
		"rules": optional(schema.TypeList, &schema.Resource{Schema: map[string]*schema.Schema{
			"peer_id": optional(schema.TypeInt, nil),
			"weight":  {Type: schema.TypeFloat, Optional: true},
		}}),
	}
	write := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		v.object = map[string]any{}
		v.writes++
		for name := range attributes {
			if value, ok := d.GetOk(name); ok {
				v.object[name] = value
			}
		}
		d.SetId("1")
		return nil
	}
	v.config = config.DefaultResource("acme_thing", &schema.Resource{
		Schema: attributes, CreateContext: write, UpdateContext: write,
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			v.readID = d.Id()
			if v.object == nil {
				d.SetId("")
			}
			for name, value := range v.object {
				if err := d.Set(name, value); err != nil {
					return diag.FromErr(err)
				}
			}
			return nil
		},
		DeleteContext: func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
			v.object = nil
			return nil
		},
	}, nil, nil)
	v.config.ExternalName = config.IdentifierFromProvider
	v.config.ControllerReconcileVersion = v.config.Version //nolint:staticcheck // upjet goes by it.
	return v
}

func (v *sdkVendor) reconcile(t *testing.T, th *thing) error {
	return reconcile(t, th, v.connector())
}

func (v *sdkVendor) connector() managed.ExternalConnector {
	return v.hooks.NewTerraformPluginSDKConnector(v.kube, setup(terraform.Setup{}), v.config, v.tracker,
		controller.WithTerraformPluginSDKLogger(logging.NewNopLogger()),
		controller.WithTerraformPluginSDKMetricRecorder(&metrics.MetricRecorder{}))
}

// reconcile makes the calls that the managed reconciler would.
func reconcile(t *testing.T, th *thing, c managed.ExternalConnector) error {
	ctx := t.Context()
	external, err := c.Connect(ctx, th)
	if err != nil {
		return err
	}
	switch o, err := external.Observe(ctx, th); {
	case err != nil:
		return err
	case meta.WasDeleted(th):
		_, err = external.Delete(ctx, th)
		return err
	case !o.ResourceExists:
		_, err = external.Create(ctx, th)
		return err
	case !o.ResourceUpToDate:
		_, err = external.Update(ctx, th)
		return err
	}
	return nil
}

func TestSDKCarriesIntegersBothWays(t *testing.T) {
	for _, n := range []int{7, 12345678, even, odd, -odd, math.MaxInt64, math.MinInt64} {
		spec := fmt.Sprintf(`{"ownerId":%d,"peerIds":[%[1]d,%d],"rules":[{"peerId":%[1]d,"weight":0.1}]}`, n, even)
		v, th := newSDKVendor(nil), newThing(t, "", spec)
		must(t, v.reconcile(t, th))
		wantJSON(t, "the vendor's object", v.object,
			fmt.Sprintf(`{"owner_id":%d,"peer_ids":[%[1]d,%d],"rules":[{"peer_id":%[1]d,"weight":0.1}]}`, n, even))

		restarted, imported := newSDKVendor(v.object), newThing(t, "1", "{}")
		must(t, restarted.reconcile(t, imported))
		must(t, restarted.reconcile(t, imported))
		wantJSON(t, "the late-initialized spec", imported.Spec.ForProvider, spec)
		wantJSON(t, "status", imported.Status.AtProvider, `{"id":"1",`+spec[1:])
		if restarted.writes != 0 {
			t.Errorf("importing %d wrote %v", n, restarted.object)
		}
	}
}

func TestWithoutTheHookAnImportOverwritesTheVendor(t *testing.T) {
	v, th := newSDKVendor(map[string]any{"owner_id": odd}), newThing(t, "1", "{}")
	v.hooks = exact.Hooks{}
	must(t, v.reconcile(t, th))
	must(t, v.reconcile(t, th))
	wantJSON(t, "the vendor's object", v.object, `{"owner_id":9007199254740992}`)
}

func TestInitProviderMergesWithLargeIntegers(t *testing.T) {
	v, th := newSDKVendor(nil), newThing(t, "", `{"rules":[{"peerId":7},{"peerId":9007199254740993}]}`)
	th.Spec.InitProvider = newThing(t, "", `{"ownerId":9007199254740993,"rules":[{"peerId":9007199254740995},{"peerId":8}]}`).Spec.ForProvider
	must(t, v.reconcile(t, th))
	wantJSON(t, "the vendor's object", v.object,
		`{"owner_id":9007199254740993,"rules":[{"peer_id":7,"weight":0},{"peer_id":9007199254740993,"weight":0}]}`)
}

func TestSpecIsRefusedAndCanBeDeleted(t *testing.T) {
	for spec, want := range map[string][]string{
		`{"size":9007199254740993}`:                 {"spec.forProvider.size: about 9007199254740992 ", "set the type of size to int64"},
		`{"limits":{"a":1,"b":-9007199254740992}}`:  {"spec.forProvider.limits[b]: about -9007199254740992 "},
		`{"rules":[{},{"weight":1e19}],"size":1e0}`: {"spec.forProvider.rules[1].weight: about 10000000000000000000 "},
		`{"ratio":9007199254740993,"size":2}`:       {"ratio: 9007199254740993 ", "in a float64"},
	} {
		v, th := newSDKVendor(map[string]any{"size": 1}), newThing(t, "1", spec)
		wantError(t, v.reconcile(t, th), want...)
		th.markDeleted()
		must(t, v.reconcile(t, th))
		if v.object != nil || v.writes != 0 {
			t.Errorf("%s: %d writes left %v", spec, v.writes, v.object)
		}
	}
}

func TestATrueFloatTakesWhatAFloat64Holds(t *testing.T) {
	for spec, refusal := range map[string]string{
		`{"peerIds":[1],"rules":[{"peerId":1,"weight":1e16}]}`:    "",
		`{"peerIds":[1],"rules":[{"peerId":1,"weight":1.5e300}]}`: "",
		`{"rules":[{"weight":9007199254740993}]}`:                 "spec.forProvider.rules[0].weight: 9007199254740993 cannot be sent exactly",
		`{"size":1e16}`: "spec.forProvider.size: ", // The provider has an integer there.
	} {
		v, th := newSDKVendor(nil), newThing(t, "", spec)
		v.kube = storing{v.kube, `{"spec":{"forProvider":` + spec + `}}`}
		if err := cmp.Or(exact.NewInitializer(v.kube).Initialize(t.Context(), th), v.reconcile(t, th)); refusal != "" {
			wantError(t, err, refusal)
			continue
		} else if err != nil {
			t.Fatalf("%s: %v", spec, err)
		}
		restarted := newSDKVendor(v.object)
		restarted.kube = v.kube
		must(t, restarted.reconcile(t, th))
		if got := v.object["rules"].([]any)[0].(map[string]any)["weight"]; got != *th.Spec.ForProvider.Rules[0].Weight || restarted.writes != 0 {
			t.Errorf("%s: the vendor has %v, and got %d more writes", spec, got, restarted.writes)
		}
	}
}

// storing answers with an object's own digits, as an API server does.
type storing struct {
	client.Client
	object string
}

func (s storing) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	return kjson.Unmarshal([]byte(s.object), &into.(*unstructured.Unstructured).Object)
}

func TestInitializer(t *testing.T) {
	initialize, th := exact.NewInitializer(newKube()).Initialize, newThing(t, "", `{"ownerId":9007199254740993,"size":9007199254740991}`)
	must(t, initialize(t.Context(), th))
	th.Spec.InitProvider.Size = new(float64(even))
	wantError(t, initialize(t.Context(), th), "spec.initProvider.size: about 9007199254740992 ")
	th.markDeleted()
	must(t, initialize(t.Context(), th))
}

func TestUnhookedKindIsRefused(t *testing.T) {
	v, th := newSDKVendor(nil), newThing(t, "", `{"ownerId":9007199254740993}`)
	th.stock = true
	wantError(t, v.reconcile(t, th), "owner_id: about 9007199254740992 ", "exactjson.Unmarshal")
}

func TestFieldKeptInAnAnnotationIsRefused(t *testing.T) {
	v, th := newSDKVendor(nil), newThing(t, "", "{}")
	v.config.Version = "v2"
	meta.AddAnnotations(th, map[string]string{ujconversion.AnnotationKey: `{"spec.forProvider.ownerId":9007199254740993}`})
	wantError(t, v.reconcile(t, th), "spec.forProvider.ownerId: 9007199254740993 ", "version v2")
}

func TestVendorsValueIsRefusedAndCanBeDeleted(t *testing.T) {
	for want, object := range map[string]map[string]any{
		"status.atProvider.size: the vendor's value 9007199254740993 ":                   {"size": odd},
		"status.atProvider.limits[b]: the vendor's value 9007199254740993 ":              {"limits": map[string]any{"a": 1, "b": odd}},
		"status.atProvider.ratio: the vendor's value 1.5 ":                               {"ratio": 1.5},
		"status.atProvider.ratio: the vendor's value 10000000000000000000 ":              {"ratio": 1e19},
		"spec.forProvider.size: the vendor's value, about 9007199254740992, cannot be l": {"size": even},
	} {
		v, th := newSDKVendor(object), newThing(t, "1", `{"ownerId":7}`)
		wantError(t, v.reconcile(t, th), want)
		if object["size"] != even {
			wantJSON(t, "status", th.Status.AtProvider, `{"id":"1","ownerId":7}`)
		}
		th.markDeleted()
		must(t, v.reconcile(t, th))
		if v.object != nil || v.writes != 0 {
			t.Errorf("%s: %d writes left %v", want, v.writes, v.object)
		}
	}
}

func TestRefusalSavesTheExternalNameAndNothingElse(t *testing.T) {
	v, th := newSDKVendor(nil), newThing(t, "", `{"ownerId":7}`)
	v.kube = newKube(th)
	must(t, v.reconcile(t, th.DeepCopyObject().(*thing))) // An async create works on a copy.
	maps.Copy(v.object, map[string]any{"size": odd, "ratio": 2.0})
	wantError(t, v.reconcile(t, th), "status.atProvider.size")

	var stored thing
	must(t, v.kube.Get(t.Context(), client.ObjectKeyFromObject(th), &stored))
	wantJSON(t, "the stored name and spec", []any{meta.GetExternalName(&stored), stored.Spec.ForProvider}, `["1",{"ownerId":7}]`)
	if stored.ResourceVersion != th.ResourceVersion {
		t.Error("the reconciler's status update would conflict")
	}
}

type conversionFn func(map[string]any, config.Mode) error

func (f conversionFn) Convert(m map[string]any, _ *config.Resource, mode config.Mode) (map[string]any, error) {
	return m, f(m, mode)
}

func TestAuthorsFunctions(t *testing.T) {
	v, th := newSDKVendor(nil), newThing(t, "", `{"ownerId":9007199254740993,"size":12345678}`)
	seen := map[string]string{}
	note := func(where string, m map[string]any) {
		seen[where] = fmt.Sprintf("%v %.0f", m["owner_id"], m["size"].(float64))
	}
	// The spare capacity would show an append to the shared slice.
	shared := make([]config.TerraformConversion, 1, 4)
	shared[0] = conversionFn(func(m map[string]any, mode config.Mode) error {
		if m["owner_id"] == nil {
			return nil
		}
		note(mode.String(), m)
		return fieldpath.Pave(m).SetValue("owner_id", m["owner_id"]) // Leaves an int64.
	})
	v.config.TerraformConversions = shared
	v.config.Sensitive.AdditionalConnectionDetailsFn = func(m map[string]any) (map[string][]byte, error) {
		note("details", m)
		return nil, nil
	}
	v.config.ExternalName.GetExternalNameFn = func(m map[string]any) (string, error) {
		note("name", m)
		return fmt.Sprint(m["size"]), nil
	}
	must(t, v.reconcile(t, th))
	must(t, v.reconcile(t, th))
	const both = `"9007199254740993 12345678"`
	wantJSON(t, "what they saw", seen, `{"details":`+both+`,"fromTerraform":`+both+`,"name":`+both+`,"toTerraform":`+both+`}`)
	wantJSON(t, "the external name", meta.GetExternalName(th), `"12345678"`)
	if len(v.config.TerraformConversions) != 1 || shared[:2][1] != nil {
		t.Error("the shared config has changed")
	}
}

func TestAuthorsFloat64AssertionIsRefusedAndCanBeDeleted(t *testing.T) {
	asserts := func(m map[string]any) string { return fmt.Sprint(m["owner_id"].(float64)) }
	for function, configure := range map[string]func(*config.Resource){
		"GetIDFn": func(r *config.Resource) {
			r.ExternalName.GetIDFn = func(_ context.Context, _ string, m, _ map[string]any) (string, error) { return asserts(m), nil }
		},
		"GetExternalNameFn": func(r *config.Resource) {
			r.ExternalName.GetExternalNameFn = func(m map[string]any) (string, error) { return asserts(m), nil }
		},
	} {
		v, th := newSDKVendor(map[string]any{"owner_id": odd}), newThing(t, "1", `{"ownerId":9007199254740993,"ratio":2}`)
		th.Status.AtProvider.ID = new("1")
		configure(v.config)
		wantError(t, v.reconcile(t, th), "owner_id: 9007199254740993 ", function+" takes only a float64")
		th.markDeleted()
		must(t, v.reconcile(t, th))
		if v.object != nil || v.writes != 0 {
			t.Errorf("%s: %d writes left %v", function, v.writes, v.object)
		}
	}
}

func TestNumbersInIDs(t *testing.T) {
	templated := func(text string) config.GetIDFn { return config.TemplatedStringAsIdentifier("", text).GetIDFn }
	asserts := func(_ context.Context, _ string, params, _ map[string]any) (string, error) {
		return fmt.Sprint(params["owner_id"].(float64)), nil
	}
	const pair = "{{ .parameters.owner_id }}:{{ .external_name }}"
	for _, c := range []struct {
		id               config.GetIDFn
		name, spec, want string
	}{
		{templated(pair), "n", `{"ownerId":7}`, "7:n"},
		{templated(pair), "n", `{"ownerId":12345678}`, "12345678:n"},
		{templated(pair), "n", `{"ownerId":-1000000}`, "-1000000:n"},
		{templated(pair), "n", `{"ownerId":9007199254740993}`, "9007199254740993:n"},
		{templated(pair), "size-1e+06", `{"ownerId":1000000}`, "1000000:size-1e+06"},
		{templated("{{ .parameters.peer_ids }}"), "n", `{"peerIds":[1000000,1100000]}`, "[1000000 1100000]"},
		{templated("{{ (index .parameters.rules 0).peer_id }}"), "n", `{"rules":[{"peerId":12345678}]}`, "12345678"},
		{templated(`{{ printf "%.0f" .parameters.owner_id }}`), "n", `{"ownerId":9007199254740993}`, "9007199254740993"},
		{asserts, "n", `{"ownerId":12345678}`, "12345678"},
	} {
		v := newSDKVendor(map[string]any{})
		v.config.ExternalName.GetIDFn = c.id
		must(t, v.reconcile(t, newThing(t, c.name, c.spec)))
		if v.readID != c.want {
			t.Errorf("%s gave the ID %q, want %q", c.spec, v.readID, c.want)
		}
	}

	v := newSDKVendor(map[string]any{})
	v.config.ExternalName.GetIDFn = asserts
	v.hooks.DecimalNames = false
	must(t, v.reconcile(t, newThing(t, "n", `{"ownerId":12345678}`)))
	wantJSON(t, "the ID without the hook", v.readID, `"1.2345678e+07"`)
}
