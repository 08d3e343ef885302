package applied_test

import (
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/typedref/typedref/internal/connector/applied"
)

// The hash is PBKDF2-HMAC-SHA256 of "tulip", as another implementation computes it.
const stored = `{"version":1,"secrets":{"password":{"salt":"0123456789abcdef","hash":"/MEnh1iYJysDWpSwWFol2A","source":"v1"}},` +
	`"lateInitialized":true,"conflicting":["preset"],"deleted":"uid"}`

func read(text string) (applied.Record, bool) {
	return applied.Read(&metav1.ObjectMeta{Annotations: map[string]string{applied.Annotation: text}})
}

func TestAStoredRecordOpens(t *testing.T) {
	if r, found := read(stored); !found || r.String() != stored {
		t.Errorf("got %s", r)
	}
	for _, damaged := range []string{"", "{}", "[1]", stored[1:]} {
		if _, found := read(damaged); found {
			t.Errorf("%q was taken for a record", damaged)
		}
	}
}

func TestOnlyAnotherValueIsAChange(t *testing.T) {
	r, _ := read(stored)
	for name, c := range map[string]struct {
		values map[string]applied.Value
		want   []string
	}{
		"restored":          {map[string]applied.Value{"password": {Text: "tulip", Source: "v2"}}, nil},
		"rotated":           {map[string]applied.Value{"password": {Text: "daisy", Source: "v2"}}, []string{"password"}},
		"added and removed": {map[string]applied.Value{"token": {Text: "tulip", Source: "v1"}}, []string{"password", "token"}},
	} {
		if _, got := r.Secrets.Next(c.values); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
