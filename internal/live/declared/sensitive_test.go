package declared

import (
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	"github.com/crossplane/upjet/v2/pkg/resource"
)

type secretive struct{ fake.Managed }

func (*secretive) GetConnectionDetailsMapping() map[string]string {
	return map[string]string{"pass_word": "", "tokens": "", "codes[*]": "", "headers[*]": "", "login[*].key": "", "auth.key": ""}
}

func (*secretive) TypedrefFields() map[string]string {
	return map[string]string{"options": "list", "options.pin": "secret:PinSecretRef"}
}

// The keys are upjet's, so it makes the Secret here.
func TestASensitiveAttributeIsFoundUnderUpjetsKey(t *testing.T) {
	state := map[string]any{
		"pass_word": "a", "tokens": map[string]any{"x.y": "b"}, "codes": []any{"c", "d"}, "headers": map[string]any{"x.y": "e", "z": "f"},
		"login": []any{map[string]any{"key": "g"}, map[string]any{"key": "h"}}, "auth": map[string]any{"key": "i"},
	}
	published, err := resource.GetSensitiveAttributes(state, new(secretive).GetConnectionDetailsMapping())
	if err != nil {
		t.Fatal(err)
	}

	for path, want := range map[string]string{
		"passWord": "a", "pass_word": "a", "passWordSecretRef": "a", "tokens[x.y]": "b", "codes[1]": "d", "headers[x.y]": "e", "headers.z": "f",
		"login.key": "g", "login[1].key": "h", "auth.key": "i",
	} {
		a, err := findAttribute(&secretive{}, path)
		if got := string(published[a.secret.Name]); got != want || a.secret.IsJSON {
			t.Errorf("%s gives %q from %v (%v), want %q", path, got, a.secret, err, want)
		}
	}
}

func TestASecretThatIsJSONIsReadWhole(t *testing.T) {
	a, err := findAttribute(&secretive{}, "options.pin")
	if a.secret.Name != "attribute.options.0.pin" || !a.secret.IsJSON {
		t.Errorf("got %v, %v", a.secret, err)
	}
	_, err = findAttribute(&secretive{}, "options.pin[0]")
	if err == nil || !strings.Contains(err.Error(), "name the attribute itself") {
		t.Errorf("got %v", err)
	}
}
