package webhook

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/typedref/typedref/internal/schema/fieldspec"
)

type oldPen struct {
	metav1.PartialObjectMetadata `json:",inline"`
}

type pen struct {
	metav1.PartialObjectMetadata `json:",inline"`
	Spec                         struct{ Color *string } `json:"spec"`
}

func (*pen) TypedrefConversions() map[string][]fieldspec.Pair {
	return map[string][]fieldspec.Pair{"v1": {{"spec", "object", "spec", "object"}, {"", "", "spec.color", "string"}}}
}

func TestAnEditedAnnotationCannotMakeTheKindUnreadable(t *testing.T) {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(schema.FromAPIVersionAndKind("zoo/v1", "Pen"), &oldPen{})
	scheme.AddKnownTypeWithName(schema.FromAPIVersionAndKind("zoo/v2", "Pen"), &pen{})
	answer := func(kind, annotation string) string {
		const review = `{"request": {"uid": "u", "desiredAPIVersion": "zoo/v2", "objects": [
			{"apiVersion": "zoo/v1", "kind": %q, "metadata": {"annotations": {"typedref.github.io/kept": %q}}, "spec": {}}]}}`
		return string(answerGenerated(scheme, fmt.Appendf(nil, review, kind, annotation)))
	}
	for annotation, want := range map[string]string{
		`{"values": {"v2": {"spec": {"color": "red"}}}}`: `"spec":{"color":"red"}`,
		`{"values": {"v2": {"spec": {"color": [1]}}}}`:   `"spec":{}`,
		`{"values": {"v2": {"spec": 1}, "v0": null}}`:    `"spec":{}`,
		`{"gaps": [{"in": "v0", "to": "[["}]}`:           `"spec":{}`,
		`{"values": `:                                    `"spec":{}`,
	} {
		if got := answer("Pen", annotation); !strings.Contains(got, want) || !strings.Contains(got, `"Success"`) {
			t.Errorf("%s: got %s", annotation, got)
		}
	}
	if got := answer("Shed", ""); got != "" {
		t.Errorf("another kind got %s", got)
	}
}
