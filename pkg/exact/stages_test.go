package exact_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/internal/discover"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/pkg/exact"
	"github.com/typedref/typedref/pkg/resolve"
)

// numbers crowds around the places where a float64 or an int64 gives out.
func numbers() []string {
	all := []string{
		"0", "100", "12345678", "0.1", "99.9", "0.0000001", "10000000000000000",
		"1000000000000000000000", "9223372036854775807", "9223372036854775808",
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		sign := []string{"", "-"}[random.IntN(2)]
		all = append(all,
			sign+strconv.Itoa(1<<53-4+random.IntN(9)),
			sign+strconv.FormatUint(1+random.Uint64()>>random.IntN(64), 10),
			sign+strconv.Itoa(1+random.IntN(99))+strings.Repeat("0", random.IntN(22)),
			sign+fmt.Sprintf("%d.%d1", random.Uint64()>>random.IntN(64), random.IntN(1000)))
	}
	return all
}

// A stage puts a number into one field of a thing's spec, or refuses it.
type stage func(t *testing.T, text string, to numberField) (*thing, error)

type numberField struct {
	terraform, json string
	kind            schema.ValueType
	holds           func(text string) bool
	resolve         func(r *resolve.Pass, th *thing, ref **xpv2.Reference, from *resolve.Source)
}

func numberFields() []numberField {
	return []numberField{{
		terraform: "owner_id", json: "ownerId", kind: schema.TypeInt,
		holds: func(text string) bool { _, err := number.Int64(text); return err == nil },
		resolve: func(r *resolve.Pass, th *thing, ref **xpv2.Reference, from *resolve.Source) {
			resolve.One(r, "ownerId", &th.Spec.ForProvider.OwnerID, ref, (*xpv2.Selector)(nil), from)
		},
	}, {
		terraform: "size", json: "size", kind: schema.TypeFloat,
		holds: func(text string) bool { _, err := number.Float64(text); return err == nil },
		resolve: func(r *resolve.Pass, th *thing, ref **xpv2.Reference, from *resolve.Source) {
			resolve.One(r, "size", &th.Spec.ForProvider.Size, ref, (*xpv2.Selector)(nil), from)
		},
	}}
}

func resolveFrom(t *testing.T, target *thing, from *resolve.Source, to numberField) (th *thing, err error) {
	th, ref := newThing(t, "", "{}"), &xpv2.Reference{Name: target.Name}
	for r := resolve.Begin(t.Context(), newKube(target), th); r.Next(&err); {
		to.resolve(&r, th, &ref, from)
	}
	return th, err
}

func toThing() *resolve.Source { return resolve.Kind("acme", "v1", "Thing") }

func resolving(t *testing.T, text string, to numberField) (*thing, error) {
	return resolveFrom(t, newThing(t, text, "{}"), toThing(), to)
}

// discoverIn prints the manifest of one object, and reads it as kubectl does.
func discoverIn(t *testing.T, r *config.Resource, state map[string]any) (*thing, error) {
	b, err := discover.NewBuilder(&config.Provider{RootGroup: "acme", Resources: map[string]*config.Resource{r.Name: r}},
		discover.Options{Linked: true})
	must(t, err)
	kind, err := b.Kind(r.Name, nil)
	must(t, err)
	manifest, err := kind.Build(discover.Object{State: state})
	if err != nil {
		return nil, err
	}
	var printed strings.Builder
	must(t, discover.Write(&printed, io.Discard, func(yield func(discover.Result, error) bool) {
		yield(discover.Result{Manifest: manifest}, nil)
	}))
	th := &thing{}
	must(t, yaml.Unmarshal([]byte(printed.String()), th))
	return th, nil
}

func discovering(t *testing.T, text string, to numberField) (*thing, error) {
	r := config.DefaultResource("acme_thing",
		&schema.Resource{Schema: map[string]*schema.Schema{to.terraform: {Type: to.kind, Required: true}}}, nil, nil)
	r.ExternalName = config.IdentifierFromProvider
	r.ExternalName.IdentifierFields = []string{to.terraform}
	return discoverIn(t, r, map[string]any{"id": "1", to.terraform: json.Number(text)})
}

// A number goes from a target or a list into a spec, through the initializer
// and the connector to the vendor, back into status, and on to a reference.
func TestWhatOneStageAcceptsTheNextDoes(t *testing.T) {
	for name, first := range map[string]stage{"resolver": resolving, "discovery": discovering} {
		for _, field := range numberFields() {
			t.Run(name+"/"+field.json, func(t *testing.T) {
				accepted := 0
				for _, text := range numbers() {
					filled, err := first(t, text, field)
					if (err == nil) != field.holds(text) {
						t.Errorf("%s: got %v, which is not the rule", text, err)
					}
					if err == nil {
						accepted++
						wantToArrive(t, text, field, toJSON(filled.Spec.ForProvider))
					}
				}
				if accepted < 15 || accepted > len(numbers())-15 {
					t.Errorf("%d of %d were accepted, so one side is hardly tried", accepted, len(numbers()))
				}
			})
		}
	}
}

func wantToArrive(t *testing.T, text string, field numberField, spec string) {
	t.Helper()
	v, th := newSDKVendor(nil), newThing(t, "", spec)
	v.config.TerraformResource.Schema[field.terraform].Type = field.kind
	must(t, exact.NewInitializer(v.kube).Initialize(t.Context(), th))
	must(t, v.reconcile(t, th))
	must(t, v.reconcile(t, th))
	// The vendor's GetOk takes zero for unset.
	if sent, _ := number.Text(v.object[field.terraform]); sent != text && text != "0" {
		t.Errorf("%s reached the vendor as %s", text, sent)
	}
	next, err := resolveFrom(t, th, toThing().Status(field.terraform), field)
	must(t, err)
	wantJSON(t, "what a reference reads of "+text, next.Spec.ForProvider, spec)
}

// Status is the one place that takes more than the rule, so that a number which
// only the vendor sets does not stop a reconcile. Nothing is made of it there.
func TestALargeFloatIsShownAndGoesNoFurther(t *testing.T) {
	v, th := newSDKVendor(map[string]any{"size": 10000000000000000}), newThing(t, "1", "{}")
	th.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	must(t, v.reconcile(t, th))
	wantJSON(t, "status", th.Status.AtProvider, `{"id":"1","size":10000000000000000}`)
	for _, field := range numberFields() {
		_, err := resolveFrom(t, th, toThing().Status("size"), field)
		wantError(t, err, "size: 10000000000000000 is kept as a float64", "generate the attribute as an int64")
	}
}

func TestDiscoveryAndTheControllerGiveOneExternalName(t *testing.T) {
	for _, verb := range []string{"%v", "%.0f", "%T"} {
		for _, text := range numbers() {
			n, err := strconv.Atoi(text)
			if err != nil || n == 0 {
				continue
			}
			v, th := newSDKVendor(map[string]any{"owner_id": n}), newThing(t, "1", "{}")
			v.config.ExternalName.GetExternalNameFn = func(state map[string]any) (string, error) { return fmt.Sprintf(verb, state["owner_id"]), nil }
			must(t, v.reconcile(t, th))
			found, err := discoverIn(t, v.config, map[string]any{"id": "1", "owner_id": json.Number(text)})
			must(t, err)
			if got, want := meta.GetExternalName(found), meta.GetExternalName(th); got != want || (verb != "%T" && got != text) {
				t.Errorf("%s of %s: discovery gives %q, and the controller %q", verb, text, got, want)
			}
		}
	}
}
