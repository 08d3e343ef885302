package settings

import (
	"encoding/json"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/typedref/typedref/internal/object"
)

// A spec has each sort of field that a generated ProviderConfig can.
type spec struct {
	URL     *string                   `json:"url,omitempty" tf:"url,omitempty"`
	Account *int64                    `json:"account,omitempty" tf:"account,omitempty"`
	Rate    *float64                  `json:"rate,omitempty" tf:"rate,omitempty"`
	Extra   *extv1.JSON               `json:"extra,omitempty" tf:"extra,omitempty"`
	Tags    map[string]*string        `json:"tags,omitempty" tf:"tags,omitempty"`
	Roles   []role                    `json:"roles,omitempty" tf:"roles,omitempty"`
	Pin     *xpv2.SecretKeySelector   `json:"pinSecretRef,omitempty" tf:"-" jsonSecret:"pin"`
	Keys    *[]xpv2.SecretKeySelector `json:"keysSecretRef,omitempty" tf:"-" secret:"keys"`
	Headers *xpv2.SecretReference     `json:"headersSecretRef,omitempty" tf:"-" secret:"headers"`
}

type role struct {
	Name  *string                     `json:"name,omitempty" tf:"name"`
	Token xpv2.LocalSecretKeySelector `json:"tokenSecretRef" tf:"-" secret:"token"`
}

func TestSettingsArriveExactly(t *testing.T) {
	secret := func(namespace, text string) *corev1.Secret {
		return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "s"}, Data: map[string][]byte{"k": []byte(text)}}
	}
	r := reader{kube: fake.NewClientBuilder().WithObjects(secret("own", "9007199254740993"), secret("other", "1")).Build(), namespace: "own"}
	const key = `{"namespace":"other","name":"s","key":"k"}`
	for given, want := range map[string]string{
		`{"account":9007199254740993,"rate":0,"extra":[9007199254740993]}`: `{"account":9007199254740993,"extra":[9007199254740993],"rate":0}`,
		`{"url":"${file(\"a\")}","tags":{"%{a}":"$${b}"}}`:                 `{"tags":{"%{a}":"$${b}"},"url":"${file(\"a\")}"}`,
		`{"pinSecretRef":` + key + `,"keysSecretRef":[` + key + `]}`:       `{"keys":["9007199254740993"],"pin":9007199254740993}`,
		`{"headersSecretRef":{"name":"s"}}`:                                `{"headers":{"k":"9007199254740993"}}`,
		`{"roles":[{"tokenSecretRef":` + key + `}]}`:                       `{"roles":[{"name":null,"token":"9007199254740993"}]}`,
		`{"roles":[{"tokenSecretRef":{"name":"s","key":"x"}}]}`: `spec.roles[0].tokenSecretRef: ` +
			`the Secret own/s has no key "x": add it, or name another`,
		`{"rate":9007199254740993}`: "spec.rate: about 9007199254740992 cannot be sent exactly",
	} {
		var s struct {
			Spec spec `json:"spec"`
		}
		if err := json.Unmarshal([]byte(given), &s.Spec); err != nil {
			t.Fatal(err)
		}
		settings, err := r.read(t.Context(), object.Root(s).GoField("Spec"))
		got, _ := json.Marshal(settings)
		if string(got) != want && (err == nil || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%s: got %s, %v, want %s", given, got, err, want)
		}
	}
}

func TestASettingIsFromASecretIfAnyOfItIs(t *testing.T) {
	config := &struct {
		corev1.ConfigMap
		Spec spec `json:"spec"`
	}{}
	const given = `{"url":"a","pinSecretRef":{"name":"s"},"roles":[{"name":"b","tokenSecretRef":{"name":"s"}}]}`
	if err := json.Unmarshal([]byte(given), &config.Spec); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{
		"url": false, "keys": false, "roles.name": false, "pin": true, "pin.part": true, "roles": true, "roles.token": true,
	} {
		if got := IsFromSecret(config, path); got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
}
