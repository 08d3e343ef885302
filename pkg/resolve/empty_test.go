package resolve_test

import (
	"fmt"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/typedref/typedref/pkg/resolve"
)

// An empty collection empties the vendor's, and a nil one is not sent. JSON
// without omitempty tells them apart.

func TestAListIsEmptyOnlyIfItWasWrittenSo(t *testing.T) {
	const (
		found   = `"refs":[{"name":"a"}]`
		skipped = `"refs":[{"name":"gone","policy":{"resolution":"Optional"}}]`
		noMatch = `"selector":{"matchLabels":{"pick":"none"},"policy":{"resolution":"Optional","resolve":"Always"}}`
	)
	for field, want := range map[string]string{
		`{` + found + `}`:               `[7]`,
		`{"values":[],` + found + `}`:   `[7]`,
		`{` + skipped + `}`:             `null`,
		`{"values":[],` + skipped + `}`: `[]`,
		`{` + noMatch + `}`:             `null`,
		`{"values":[],` + noMatch + `}`: `[]`,
		`{}`:                            `null`,
		`{"values":[]}`:                 `[]`,
	} {
		t.Run(field, func(t *testing.T) {
			c := newClient(things("a=7")...)
			plain := fromJSON[many[*int64]](field)
			wantNoError(t, pass(c, &Thing{}, func(r *resolve.Pass) {
				resolve.List(r, "spec.ids", &plain.Values, &plain.Refs, plain.Selector, toThing())
			}))
			wantEqual(t, toJSON(plain.Values), want)

			mg, appending := &Thing{}, fromJSON[many[*int64]](field)
			visit := func(r *resolve.Pass) {
				resolve.Append(r, "spec.ids", &appending.Values, &appending.Refs, appending.Selector, toThing())
			}
			err := pass(c, mg, visit)
			wantNoError(t, err)
			for r := resolve.Merge(mg); r.Next(&err); {
				visit(&r)
			}
			wantNoError(t, err)
			wantEqual(t, toJSON(appending.Values), want)
		})
	}
}

func TestAMapThatLosesItsLastKeyIsEmptyOnlyIfTheManifestHasIt(t *testing.T) {
	for forProvider, want := range map[string]string{`{}`: `null`, `{"tags":{}}`: `{}`} {
		c, mg := newClient(things("a=7")...), &Thing{}
		mg.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: fmt.Sprintf(`{"spec":{"forProvider":%s}}`, forProvider)}
		mg.Spec.ForProvider = *fromJSON[attributes](forProvider)
		tags := func(refs string) string {
			byKey := fromJSON[map[string]*xpv2.Reference](refs)
			wantNoError(t, pass(c, mg, func(r *resolve.Pass) {
				resolve.Map(r, "spec.forProvider.tags", &mg.Spec.ForProvider.Tags, byKey, toThing())
			}))
			return toJSON(mg.Spec.ForProvider.Tags)
		}

		wantEqual(t, tags(`{"k":{"name":"gone","policy":{"resolution":"Optional"}}}`), want)
		wantEqual(t, tags(`{"k":{"name":"a"}}`), `{"k":"7"}`)
		wantEqual(t, tags(`{"l":{"name":"a"}}`), `{"l":"7"}`)
		wantEqual(t, tags(`{}`), want)
	}
}
