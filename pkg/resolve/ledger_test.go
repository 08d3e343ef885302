package resolve_test

import (
	"context"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
		{nil, `{"values":[555]}`, `[555]`},
	} {
		wantEqual(t, appended[*int64](t, step.c, mg, toThing(), step.field), step.want)
	}
	wantEqual(t, mg.Annotations[annotation], `{"spec.forProvider.ids":{}}`)
}

func TestFormatAndAppendKeepTheLiteralItem(t *testing.T) {
	got := appended[*string](t, newClient(things("a=item")...), &Thing{}, toThing().Format("%s-2"), `{"values":["item-1"],"refs":[{"name":"a"}]}`)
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
		return string(resolve.HideFromLateInit(mg, []byte(state), "spec.forProvider.ids", "ids"))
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
	wantEqual(t, toJSON(mg.Annotations), `{}`)
}

func TestASettledResourceAllocatesNothing(t *testing.T) {
	from, mg := toThing(), &Thing{}
	blocks := map[string]one[*int64]{"k": {Ref: &xpv2.Reference{Name: "a"}}}
	list, more := fromJSON[many[*string]](`{"selector":{}}`), fromJSON[many[*int64]](`{"refs":[{"name":"a"}]}`)
	var keyed map[string]*int64
	keyedRefs := map[string]*xpv2.Reference{"k": {Name: "a"}}
	literal, noRefs := map[string]*int64{"k": new(int64(1))}, map[string]*xpv2.Reference{}
	resolveAll := func(c client.Reader) (err error) {
		for r := resolve.Begin(context.Background(), c, mg); r.Next(&err); {
			for k, v := range blocks {
				resolve.One(&r, "m[].id", &v.Value, &v.Ref, v.Selector, from, resolve.Key(k))
				blocks[k] = v
			}
			resolve.Set(&r, "list", &list.Values, &list.Refs, list.Selector, from)
			resolve.Append(&r, "more[].ids", &more.Values, &more.Refs, more.Selector, from, resolve.Index(3))
			resolve.Map(&r, "keyed", &keyed, &keyedRefs, from)
			resolve.Map(&r, "literal", &literal, &noRefs, from)
		}
		return err
	}
	wantNoError(t, resolveAll(newClient(things("a=7")...)))
	wantEqual(t, toJSON(blocks["k"].Value)+toJSON(list.Values)+toJSON(keyed), `7["7"]{"k":7}`)
	if n := testing.AllocsPerRun(10, func() { wantNoError(t, resolveAll(nil)) }); n != 0 {
		t.Errorf("%v allocations, want 0", n)
	}
}
