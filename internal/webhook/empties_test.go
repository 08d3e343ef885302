package webhook

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	apix "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A gate is the version that a conversion gives.
type gate struct {
	metav1.TypeMeta `json:",inline"`
	Spec            gateBlock `json:"spec"`
}

type gateBlock struct {
	ID       *int64               `json:"id,omitempty"`
	Items    []*string            `json:"items,omitempty"`
	Tags     map[string]*string   `json:"tags,omitempty"`
	Listed   []gateBlock          `json:"listed,omitempty"`
	Embedded *gateBlock           `json:"embedded,omitempty"`
	Named    map[string]gateBlock `json:"named,omitempty"`
}

func (g *gate) DeepCopyObject() runtime.Object { return new(*g) }

func TestAConvertedObjectKeepsItsEmptyListsAndMaps(t *testing.T) {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(schema.GroupVersionKind{Group: "example.org", Version: "v2", Kind: "Gate"}, &gate{})
	const manifest = `{"apiVersion":"example.org/%s","kind":"Gate","spec":%s}`

	for name, c := range map[string]struct{ source, converted, want string }{
		"at the top":   {`{"items":[],"listed":[],"tags":{}}`, `{}`, `{"items":[],"listed":[],"tags":{}}`},
		"none written": {`{"id":7,"items":null}`, `{"id":7}`, `{"id":7}`},
		"in blocks": {
			`{"listed":[{},{"named":{"k":{"items":[]}}}]}`, `{"listed":[{},{"named":{"k":{}}}]}`,
			`{"listed":[{},{"named":{"k":{"items":[]}}}]}`,
		},
		"a list of one becomes an object": {`{"embedded":[{"items":[]}]}`, `{"embedded":{}}`, `{"embedded":{"items":[]}}`},
		"an object becomes a list of one": {`{"listed":{"tags":{}}}`, `{"listed":[{}]}`, `{"listed":[{"tags":{}}]}`},
		"other shapes":                    {`{"embedded":[],"id":[],"items":{},"listed":[],"tags":[]}`, `{}`, `{"listed":[]}`},
		"no such field":                   {`{"gone":[]}`, `{}`, `{}`},
		"filled by the conversion":        {`{"items":[]}`, `{"items":["a"]}`, `{"items":["a"]}`},
		"dropped by the conversion":       {`{"items":["a"]}`, `{}`, `{}`},
		"regrouped":                       {`{"listed":[{"items":[]},{}]}`, `{"listed":[{}]}`, `{"listed":[{}]}`},
		"beside a large number": {
			`{"id":9007199254740993,"items":[]}`, `{"id":9007199254740992}`, `{"id":9007199254740993,"items":[]}`,
		},
	} {
		stock := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `{"response":{"convertedObjects":[`+manifest+`]}}`, "v2", c.converted)
		})
		request := fmt.Sprintf(`{"request":{"objects":[`+manifest+`]}}`, "v1", c.source)
		answer := httptest.NewRecorder()
		convertingHandler{stock, scheme}.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/convert", strings.NewReader(request)))

		var review apix.ConversionReview
		err := json.Unmarshal(answer.Body.Bytes(), &review)
		if err != nil || len(review.Response.ConvertedObjects) != 1 {
			t.Fatalf("%s: the answer is %s (%v)", name, answer.Body, err)
		}
		got, want := string(review.Response.ConvertedObjects[0].Raw), fmt.Sprintf(manifest, "v2", c.want)
		if got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
