package query

import (
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// Whatever the stream holds, the output is manifests that only observe, and it
// ends in a document that kubectl refuses exactly when the run has failed.
func FuzzStream(f *testing.F) {
	state := strings.Replace(found("a", 1), `"identity_version"`,
		`"resource_object":{"id":1,"name":"n","region":"eu","size":0.5,"root_password":"s3cret"},"identity_version"`, 1)
	for _, seed := range []string{
		listOf("a", 1, 2), start("a") + state + complete("a", 1), start("a"),
		"\ufeff" + listOf("a"), `{"type":"diagnostic","diagnostic":{"severity":"warning"}}`, "",
	} {
		f.Add(seed)
	}
	p := load(f, "testdata")
	f.Fuzz(func(t *testing.T, stream string) {
		out, _, err := run(t, p, stream)
		manifests, _, marked := strings.Cut("\n"+out, "\n"+incomplete)
		if marked != (err != nil) {
			t.Fatalf("the error is %v, and the output\n%s", err, out)
		}
		for _, doc := range strings.Split(manifests, "\n---\n")[1:] {
			var m unstructured.Unstructured
			if err := yaml.UnmarshalStrict([]byte(doc), &m); err != nil {
				t.Fatalf("%v:\n%s", err, doc)
			}
			policies, _, _ := unstructured.NestedStringSlice(m.Object, "spec", "managementPolicies")
			if strings.Join(policies, ",") != "Observe" || meta.GetExternalName(&m) == "" || len(validation.NameIsDNSLabel(m.GetName(), false)) > 0 {
				t.Errorf("not a manifest that observes one object:\n%s", doc)
			}
		}
	})
}
