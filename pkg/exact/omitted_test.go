package exact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	ujjson "github.com/crossplane/upjet/v2/pkg/resource/json"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// A stamped thing has a serial that only the vendor sets, of the Go type T.
type stamped[T float64 | int64 | string | extv1.JSON] struct {
	*thing

	Status struct {
		AtProvider struct {
			ID     *string `json:"id,omitempty" tf:"id,omitempty"`
			Serial *T      `json:"serial,omitempty" tf:"serial,omitempty"`
		} `json:"atProvider"`
	} `json:"status"`
}

func (s *stamped[T]) SetObservation(m map[string]any) error {
	data, _ := ujjson.TFParser.Marshal(m)
	return ujjson.TFParser.Unmarshal(data, &s.Status.AtProvider)
}

// sync observes, and updates if need be.
func (s *stamped[T]) sync(t *testing.T, v *sdkVendor) {
	t.Helper()
	external, err := v.connector().Connect(t.Context(), s)
	must(t, err)
	o, err := external.Observe(t.Context(), s)
	must(t, err)
	if !o.ResourceUpToDate {
		_, err = external.Update(t.Context(), s)
		must(t, err)
	}
}

func wantComplete(t *testing.T, th *thing, status string, parts ...string) {
	t.Helper()
	c := th.GetCondition("ValuesComplete")
	if string(c.Status) != status {
		t.Errorf("the condition is %+v, want %s", c, status)
	}
	for _, part := range parts {
		if !strings.Contains(c.Message, part) {
			t.Errorf("the condition says %q, want %q in it", c.Message, part)
		}
	}
}

func TestAValueThatOnlyTheVendorSetsNeverBlocks(t *testing.T) {
	v, s := newSDKVendor(map[string]any{"serial": odd, "owner_id": 7}), &stamped[float64]{thing: newThing(t, "1", `{"ownerId":7}`)}
	s.sync(t, v)
	wantJSON(t, "status", s.Status.AtProvider, `{"id":"1"}`)
	wantComplete(t, s.thing, "False", "status.atProvider.serial: the vendor's value 9007199254740993 is left out",
		"set the type of serial in acme_thing to int64")

	first := s.GetCondition("ValuesComplete")
	s.Spec.ForProvider.OwnerID = new(int64(8))
	s.sync(t, v)
	wantJSON(t, "the vendor's owner", v.object["owner_id"], "8")
	if again := s.GetCondition("ValuesComplete"); again != first {
		t.Errorf("it was said twice: %+v, then %+v", first, again)
	}

	// The author follows the message.
	mended := &stamped[int64]{thing: s.thing}
	mended.sync(t, v)
	wantJSON(t, "status", mended.Status.AtProvider, `{"id":"1","serial":9007199254740993}`)
	wantComplete(t, s.thing, "True")
	asText := &stamped[string]{thing: s.thing}
	asText.sync(t, v)
	wantJSON(t, "status", asText.Status.AtProvider, `{"id":"1","serial":"9007199254740993"}`)
}

func TestAnOrdinaryObjectGetsNoCondition(t *testing.T) {
	s := &stamped[float64]{thing: newThing(t, "1", "{}")}
	s.sync(t, newSDKVendor(map[string]any{"serial": 7}))
	wantComplete(t, s.thing, "Unknown")
}

func TestAuthorsFunctionsStillGetWhatStatusLacks(t *testing.T) {
	v, s := newSDKVendor(map[string]any{"serial": odd}), &stamped[float64]{thing: newThing(t, "1", "{}")}
	v.config.ExternalName.GetExternalNameFn = func(m map[string]any) (string, error) { return fmt.Sprint(m["serial"]), nil }
	s.sync(t, v)
	wantJSON(t, "the external name and status", []any{meta.GetExternalName(s), s.Status.AtProvider}, `["9007199254740993",{"id":"1"}]`)
}

func TestDetailsThatAssertAFloat64AreLeftOut(t *testing.T) {
	v, s := newSDKVendor(map[string]any{"serial": odd}), &stamped[int64]{thing: newThing(t, "1", "{}")}
	v.config.Sensitive.AdditionalConnectionDetailsFn = func(m map[string]any) (map[string][]byte, error) {
		return map[string][]byte{"serial": fmt.Append(nil, m["serial"].(float64))}, nil
	}
	s.sync(t, v)
	wantComplete(t, s.thing, "False", "serial: 9007199254740993 ", "AdditionalConnectionDetailsFn takes only a float64")
}

func TestAValueThatTheSpecWouldNotTakeOverNeverBlocks(t *testing.T) {
	v, th := newSDKVendor(map[string]any{"size": odd}), newThing(t, "1", "{}")
	th.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	must(t, v.reconcile(t, th))
	wantComplete(t, th, "False", "status.atProvider.size")

	// Drift from the user's own value is put right.
	v, th = newSDKVendor(map[string]any{"limits": map[string]any{"a": odd}}), newThing(t, "1", `{"limits":{"a":1}}`)
	must(t, v.reconcile(t, th))
	wantJSON(t, "the vendor's limits", v.object["limits"], `{"a":1}`)
}

// A jsonSerial has followed the advice for a number past int64.
type jsonSerial struct {
	*stamped[extv1.JSON]
}

func (jsonSerial) TypedrefFields() map[string]string { return map[string]string{"serial": "json"} }

func TestAJSONFieldShowsANumberPastInt64(t *testing.T) {
	v, s := newSDKVendor(map[string]any{"serial": 1e19}), &stamped[int64]{thing: newThing(t, "1", "{}")}
	v.config.TerraformResource.Schema["serial"].Type = schema.TypeFloat
	s.sync(t, v)
	wantComplete(t, s.thing, "False", "set the type of serial in acme_thing to json")

	mended := jsonSerial{&stamped[extv1.JSON]{thing: s.thing}}
	external, err := v.connector().Connect(t.Context(), mended)
	must(t, err)
	_, err = external.Observe(t.Context(), mended)
	must(t, err)
	wantJSON(t, "status", mended.Status.AtProvider, `{"id":"1","serial":"10000000000000000000"}`)
}
