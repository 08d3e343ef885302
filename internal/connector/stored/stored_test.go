package stored_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/plugin"
)

func roles() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: "db.example.com", Version: "v1", Kind: "Role"}
}

func load(t *testing.T, content string) (*stored.State, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	kube := fake.NewClientBuilder().WithObjects(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "state-role-app-7042353a03871d36"},
		Data:       map[string][]byte{"state.json.gz": packed.Bytes()},
	}).Build()
	return stored.Store{Reader: kube}.Of(roles(), &metav1.ObjectMeta{Namespace: "team", Name: "app"}).Load(t.Context())
}

// Users store this name, key and text.
func TestVersion1Opens(t *testing.T) {
	got, err := load(t, `{"version":1,"uid":"u","names":["app"],"attributes":{"id":9007199254740993},"schemaVersion":2,`+
		`"schemaDigest":"d","private":"cA==","identity":{"n":1},"identityVersion":3,`+
		`"agreed":{"name":18446744073709551615},"replaced":4,"deleted":true}`)
	want := &stored.State{Version: 1, UID: "u", Names: []string{"app"}, Saved: plugin.Saved{
		Attributes: []byte(`{"id":9007199254740993}`), SchemaVersion: 2, SchemaDigest: "d", Private: []byte("p"),
		Identity: []byte(`{"n":1}`), IdentityVersion: 3,
	}}
	want.Agreed, want.Replaced, want.Deleted = map[string]uint64{"name": 1<<64 - 1}, 4, true
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestADamagedStateIsNotQuoted(t *testing.T) {
	for _, content := range []string{"", "hush", `{"version": "hush"}`, `{"version": 1, "attributes": "hush"}`, `{"attributes": {}}`} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), "is damaged") || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v", content, err)
		}
	}
}

func TestEachObjectHasAValidNameOfItsOwn(t *testing.T) {
	seen, long := map[client.ObjectKey]bool{}, strings.Repeat("a", 194)
	for _, name := range []string{"a", long + ".b", long + ".c", long + strings.Repeat("d", 59)} {
		key := stored.Store{Namespace: "own"}.Of(roles(), &metav1.ObjectMeta{Name: name}).Key
		if seen[key] || key.Namespace != "own" || len(validation.IsDNS1123Subdomain(key.Name)) > 0 {
			t.Errorf("got %s", key)
		}
		seen[key] = true
	}
}

func TestAStateIsOfTheObjectThatHasItsName(t *testing.T) {
	s := &stored.State{UID: "u", Names: []string{"new", "old"}}
	if !s.IsOf("u", "") || !s.IsOf("u", "old") || !s.IsOf("restored", "new") || s.IsOf("namesake", "") || s.IsOf("u", "other") {
		t.Error("want the UID to count without a name, and else the name alone")
	}
}
