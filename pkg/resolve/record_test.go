package resolve_test

import (
	"context"
	"crypto/sha512"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/typedref/typedref/pkg/resolve"
)

const annotation = "typedref.github.io/resolved"

// appended resolves an appending field and returns what Terraform would get.
func appended[V resolve.Value](t *testing.T, c client.Reader, mg *Thing, from *resolve.Source, field string) string {
	t.Helper()
	f := fromJSON[many[V]](field)
	visit := func(r *resolve.Pass) { resolve.Append(r, "spec.forProvider.ids", &f.Values, &f.Refs, f.Selector, from) }
	wantNoError(t, pass(c, mg, visit))
	wantEqual(t, toJSON(f), field) // The spec is the user's alone.
	var err error
	for r := resolve.Merge(mg); r.Next(&err); {
		visit(&r)
	}
	wantNoError(t, err)
	return toJSON(f.Values)
}

func TestAppendFollowsItsReferences(t *testing.T) {
	c, mg := newClient(things("a=7", "b=8", "c=555", "big=9007199254740993")...), &Thing{}
	for _, step := range []struct {
		c           client.Reader
		field, want string
	}{
		{c, `{"values":[555],"refs":[{"name":"a"},{"name":"b"}]}`, `[555,7,8]`},
		{nil, `{"values":[555],"refs":[{"name":"a"},{"name":"b"}]}`, `[555,7,8]`},
		{nil, `{"values":[8,1],"refs":[{"name":"a"},{"name":"b"}]}`, `[8,1,7]`},
		{c, `{"values":[555],"refs":[{"name":"a"},{"name":"c"},{"name":"big"}]}`, `[555,7,9007199254740993]`},
		{c, `{"values":[555],"refs":[{"name":"a"}]}`, `[555,7]`},
		{c, `{"values":[555],"selector":{"matchLabels":{"pick":"me"}}}`, `[555,7,8,9007199254740993]`},
		{c, `{"values":[555],"refs":[{"name":"b"}],"selector":{"matchLabels":{"pick":"me"}}}`, `[555,8,7,9007199254740993]`},
		{nil, `{"values":[555]}`, `[555]`},
	} {
		wantEqual(t, appended[*int64](t, step.c, mg, toThing(), step.field), step.want)
	}
}

func TestFormatAndAppendKeepTheLiteralItem(t *testing.T) {
	got := appended[*string](t, newClient(things("a=item")...), &Thing{},
		toThing().Format("%s-2"), `{"values":["item-1"],"refs":[{"name":"a"}]}`)
	wantEqual(t, got, `["item-1","item-2"]`)
}

func TestAppendLooksAgainForASkippedTarget(t *testing.T) {
	const field = `{"refs":[{"name":"a"},{"name":"late","policy":{"resolution":"Optional"}}]}`
	mg := &Thing{}
	wantEqual(t, appended[*bool](t, newClient(things("a=true")...), mg, toThing(), field), `[true]`)
	wantEqual(t, appended[*bool](t, newClient(things("a=true", "late=false")...), mg, toThing(), field), `[true,false]`)
}

// Clusters hold this text, so every later release must read it without a client.
func TestAStoredAnnotationIsStillRead(t *testing.T) {
	mg := &Thing{}
	mg.Annotations = map[string]string{annotation: `{"spec.forProvider.ids":{"from":"40c98b3d92b4e7cc","values":["7"]}}`}
	wantEqual(t, appended[*int64](t, nil, mg, toThing(), `{"refs":[{"name":"a"}]}`), `[7]`)
}

func TestADamagedAnnotationIsMadeAgain(t *testing.T) {
	mg := &Thing{}
	mg.Annotations = map[string]string{annotation: `{"spec.forProvider.ids":{"from":"`}
	wantEqual(t, appended[*int64](t, newClient(things("a=7")...), mg, toThing(), `{"refs":[{"name":"a"}]}`), `[7]`)
}

func TestLateInitSeesAFieldOnlyUntilReferencesFeedIt(t *testing.T) {
	const state = `{"ids":[7],"other":9007199254740993}`
	mg := &Thing{}
	hidden := func() string {
		return string(resolve.WithoutResolved(mg, []byte(state)))
	}
	wantEqual(t, hidden(), state)
	for _, field := range []string{`{"refs":[{"name":"a"}]}`, `{}`} {
		appended[*int64](t, newClient(things("a=7")...), mg, toThing(), field)
		wantEqual(t, hidden(), `{"other":9007199254740993}`)
	}
}

func TestAMapKeepsItsLiteralsAndFollowsItsReferences(t *testing.T) {
	c, mg := newClient(things("a=7", "b=8")...), &Thing{}
	values := map[string]*int64{"mine": new(int64(1))}
	for _, step := range []struct {
		c          client.Reader
		edit       func()
		refs, want string
	}{
		{c: c, refs: `{"from":{"name":"a"},"y":{"name":"b"},"mine":{"name":"b"}}`, want: `{"from":7,"mine":1,"y":8}`},
		{refs: `{"from":{"name":"a"},"y":{"name":"b"},"mine":{"name":"b"}}`, want: `{"from":7,"mine":1,"y":8}`},
		{refs: `{"from":{"name":"a"}}`, want: `{"from":7,"mine":1}`},
		{c: c, refs: `{"from":{"name":"b"},"z":{"name":"gone","policy":{"resolution":"Optional"}}}`, want: `{"from":8,"mine":1}`},
		{c: c, edit: func() { delete(values, "from") }, refs: `{"from":{"name":"b"},"y":{"name":"a"}}`, want: `{"from":8,"mine":1,"y":7}`},
		{edit: func() { values["y"] = new(int64(2)) }, refs: `{}`, want: `{"mine":1,"y":2}`},
	} {
		if step.edit != nil {
			step.edit()
		}
		refs := *fromJSON[map[string]*xpv2.Reference](step.refs)
		wantNoError(t, pass(step.c, mg, func(r *resolve.Pass) { resolve.Map(r, "spec.b[].m", &values, &refs, toThing(), resolve.Index(0)) }))
		wantEqual(t, toJSON(values), step.want)
	}
}

func TestAnAppendedSelectorPicksUpNewTargetsUnderAlways(t *testing.T) {
	const field = `{"selector":{"policy":{"resolve":"Always"}}}`
	mg := &Thing{}
	wantEqual(t, appended[*int64](t, newClient(things("a=7")...), mg, toThing(), field), "[7]")
	wantEqual(t, appended[*int64](t, newClient(things("a=7", "b=8")...), mg, toThing(), field), "[7,8]")
}

func TestAppendedValuesAreNeverLeftOutInSilence(t *testing.T) {
	f := fromJSON[many[*int64]](`{"values":[1],"refs":[{"name":"a"}]}`)
	var err error
	for r := resolve.Merge(&Thing{}); r.Next(&err); {
		resolve.Append(&r, "spec.ids", &f.Values, &f.Refs, f.Selector, toThing())
	}
	wantError(t, err, "spec.ids", "call resolve.Append")
}

func TestTooManyAppendedValuesNameTheFieldTheLimitAndTheFix(t *testing.T) {
	target, f := things("a=x")[0], &many[*string]{}
	// Digests, since the record is compressed.
	valueOf := func(name string) string { return fmt.Sprintf("%x", sha512.Sum512([]byte(name))) }
	numbered := toThing().Extractor(func(mg resource.Managed) string { return valueOf(mg.GetName()) })
	c := interceptor.NewClient(newClient().(client.WithWatch), interceptor.Funcs{
		Get: func(_ context.Context, _ client.WithWatch, key client.ObjectKey, o client.Object, _ ...client.GetOption) error {
			*o.(*Thing) = *target
			o.SetName(key.Name)
			return nil
		},
	})
	for i := range 3000 {
		f.Refs = append(f.Refs, xpv2.Reference{Name: strconv.Itoa(1000 + i)})
	}
	mg := &Thing{}
	err := pass(c, mg, func(r *resolve.Pass) { resolve.Append(r, "spec.ids", &f.Values, &f.Refs, f.Selector, numbered) })
	wantError(t, err, "spec.ids: with its 3000 resolved values", "262144", "write some of the values in place of their references")

	for _, ref := range f.Refs[2000:] {
		f.Values = append(f.Values, new(valueOf(ref.Name)))
	}
	f.Refs = f.Refs[:2000]
	if got := strings.Count(appended[*string](t, c, mg, numbered, toJSON(f)), ",") + 1; got != 3000 {
		t.Errorf("Terraform gets %d values", got)
	}
	wantNoError(t, validation.ValidateAnnotationsSize(mg.Annotations))
}
