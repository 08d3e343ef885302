package resolve_test

import (
	"context"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xptest "github.com/crossplane/crossplane-runtime/v2/pkg/test"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/typedref/typedref/pkg/resolve"
)

// read resolves one reference to the target, and returns the value as JSON.
func read[V resolve.Value](from *resolve.Source, target *Thing) (string, error) {
	f := one[V]{Ref: &xpv2.Reference{Name: target.Name}}
	err := pass(newClient(target), &Thing{}, func(r *resolve.Pass) { resolve.One(r, "spec.x", &f.Value, &f.Ref, f.Selector, from) })
	return toJSON(f.Value), err
}

func TestAValueConvertsExactlyOrNotAtAll(t *testing.T) {
	for _, c := range []struct {
		read       func(*resolve.Source, *Thing) (string, error)
		text, want string
		refused    string
	}{
		{read: read[*int64], text: "0", want: "0"},
		{read: read[*int64], text: "9007199254740993", want: "9007199254740993"},
		{read: read[*int64], text: "-9223372036854775808", want: "-9223372036854775808"},
		{read: read[*int64], text: "1.2345678e+07", want: "12345678"},
		{read: read[int64], text: "7.0", want: "7"},
		{read: read[*int64], text: "9223372036854775808", refused: "out of range"},
		{read: read[*int64], text: "1.5", refused: "not a whole number"},
		{read: read[*int64], text: "abc", refused: "not a number"},
		{read: read[*int64], text: "0x10", refused: "not a number"},
		{read: read[*int64], text: "1_000", refused: "not a number"},
		{read: read[*int64], text: " 7", refused: "not a number"},
		{read: read[*int64], text: "4/2", refused: "not a number"},
		{read: read[*int64], text: "1e999999999", refused: "not a number"},
		{read: read[*float64], text: "99.9", want: "99.9"},
		{read: read[float64], text: "9007199254740991", want: "9007199254740991"},
		{read: read[*float64], text: "9007199254740992", refused: "from 2^53 on"},
		{read: read[*float64], text: "10000000000000000", refused: "generate the field as an int64"},
		{read: read[*float64], text: "9007199254740993", refused: "rounded"},
		{read: read[*float64], text: "1152921504606846976", refused: "rounded"}, // Held, but JSON writes …7000.
		{read: read[*float64], text: "1152921504606847000", refused: "rounded"}, // Written, but not held.
		{read: read[*float64], text: "0.12345678901234567890", refused: "rounded"},
		{read: read[*float64], text: "1e-999", refused: "rounded"},
		{read: read[*float64], text: "1e999", refused: "out of range"},
		{read: read[*float64], text: "NaN", refused: "not a number"},
		{read: read[*float64], text: "Inf", refused: "not a number"},
		{read: read[*bool], text: "false", want: "false"},
		{read: read[bool], text: "true", want: "true"},
		{read: read[*bool], text: "1", refused: "neither true nor false"},
		{read: read[string], text: "007", want: `"007"`},
	} {
		t.Run(c.text, func(t *testing.T) {
			got, err := c.read(toThing(), things("a=" + c.text)[0])
			if c.refused != "" {
				wantError(t, err, "spec.x", `Thing "a"`, strconv.Quote(c.text), c.refused)
				wantEqual(t, got, "null")
				return
			}
			wantNoError(t, err)
			wantEqual(t, got, c.want)
		})
	}
}

func TestAnyIntegerArrivesDigitForDigitOrIsRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	refused := 0
	for range 200 {
		n := int64(random.Uint64()) >> random.IntN(20)
		target := things("a=" + strconv.FormatInt(n, 10))[0]
		got, err := read[*int64](toThing(), target)
		wantNoError(t, err)
		wantEqual(t, got, strconv.FormatInt(n, 10))

		got, err = read[*float64](toThing(), target)
		if err == nil {
			wantEqual(t, got, strconv.FormatInt(n, 10))
			continue
		}
		refused++
		if n > -1<<53 && n < 1<<53 {
			t.Errorf("a float64 holds %d, but: %v", n, err)
		}
	}
	if refused == 0 {
		t.Error("no integer was too large for a float64")
	}
}

func TestSources(t *testing.T) {
	target := fromJSON[Thing](`{"metadata":{"name":"a","annotations":{"crossplane.io/external-name":"item"}},
		"spec":{"forProvider":{"name":"from-spec","repoId":1}},
		"status":{"atProvider":{"repoId":9007199254740993,"ratio":1e-7,"enabled":false,"tags":{"a.b":"dotted","team":"ops"},
			"listed":[{"port":80},{"port":9007199254740993},{"port":18446744073709551617000}],"single":{"port":12345678}}}}`)
	s := toThing()
	for name, c := range map[string]struct {
		from          *resolve.Source
		want, refused string
	}{
		"status wins":          {from: s.Attributes("repo_id"), want: "9007199254740993"},
		"else spec":            {from: s.Attributes("name"), want: "from-spec"},
		"spec alone":           {from: s.Spec("repo_id"), want: "1"},
		"status alone":         {from: s.Status("name"), refused: "not ready"},
		"plain decimal":        {from: s.Attributes("ratio"), want: "0.0000001"},
		"false is a value":     {from: s.Attributes("enabled"), want: "false"},
		"map key":              {from: s.Attributes("tags.team"), want: "ops"},
		"map key with a dot":   {from: s.Attributes("tags[a.b]"), want: "dotted"},
		"absent key":           {from: s.Attributes("tags.none"), refused: "not ready"},
		"index":                {from: s.Attributes("listed[0].port"), want: "80"},
		"dotted index":         {from: s.Attributes("listed.0.port"), want: "80"},
		"index past the end":   {from: s.Attributes("listed[3].port"), refused: "not ready"},
		"no index":             {from: s.Attributes("listed.port"), refused: "list of 3"},
		"embedded":             {from: s.Attributes("single.port"), want: "12345678"},
		"embedded, with index": {from: s.Attributes("single[0].port"), want: "12345678"},
		"already rounded":      {from: s.Attributes("listed[1].port"), refused: "may have been rounded"},
		"rounded past 64 bits": {from: s.Attributes("listed[2].port"), refused: "may have been rounded"},
		"no such attribute":    {from: s.Attributes("nope"), refused: "no attribute nope"},
		"a block":              {from: s.Attributes("single"), refused: "not a string, number or bool"},
		"format":               {from: s.Attributes("name", "single.port").Format("%s:%s%%"), want: "from-spec:12345678%"},
		"format of the name":   {from: s.Format("%s-2"), want: "item-2"},
		"never half filled":    {from: s.Attributes("name", "tags.none").Format("%s:%s"), refused: "tags.none is not set yet"},
		"extractor":            {from: s.Extractor(func(mg resource.Managed) string { return mg.GetName() + "!" }), want: "a!"},
		"imported type":        {from: resolve.Type(&Thing{}, &ThingList{}), want: "item"},
		"not in the scheme":    {from: resolve.Kind("test.example.com", "v1", "Other"), refused: "scheme lacks Other"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := read[*string](c.from, target)
			if c.refused != "" {
				wantError(t, err, c.refused)
				return
			}
			wantNoError(t, err)
			wantEqual(t, got, strconv.Quote(c.want))
		})
	}
}

func TestLists(t *testing.T) {
	const optional, always = `"policy":{"resolution":"Optional"}`, `"policy":{"resolve":"Always"}`
	c := newClient(things("a=100", "b=9", "c=10", "d=9")...)
	for name, tc := range map[string]struct {
		set          bool
		before, want string
	}{
		"the user's order": {
			before: `{"refs":[{"name":"a"},{"name":"b"},{"name":"d"}]}`,
			want:   `{"values":[100,9,9],"refs":[{"name":"a"},{"name":"b"},{"name":"d"}]}`,
		},
		"a set": {
			set: true, before: `{"refs":[{"name":"b"},{"name":"a"},{"name":"d"}]}`,
			want: `{"values":[9,100],"refs":[{"name":"b"},{"name":"a"},{"name":"d"}]}`,
		},
		"numeric order": {
			before: `{"selector":{}}`, want: `{"values":[9,10,100],"refs":[{"name":"d"},{"name":"c"},{"name":"a"}],"selector":{}}`,
		},
		"optional": {
			before: `{"refs":[{"name":"x",` + optional + `},{"name":"c"}]}`,
			want:   `{"values":[10],"refs":[{"name":"x",` + optional + `},{"name":"c"}]}`,
		},
		"literals stay": {before: `{"values":[0,0],"refs":[{"name":"c"}]}`, want: `{"values":[0,0],"refs":[{"name":"c"}]}`},
		"always": {
			before: `{"values":[1],"refs":[{"name":"c",` + always + `}]}`, want: `{"values":[10],"refs":[{"name":"c",` + always + `}]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, fill := fromJSON[many[*int64]](tc.before), resolve.List[*int64, xpv2.Reference, xpv2.Selector]
			if tc.set {
				fill = resolve.Set
			}
			wantNoError(t, pass(c, &Thing{}, func(r *resolve.Pass) { fill(r, "spec.x", &f.Values, &f.Refs, f.Selector, toThing()) }))
			wantEqual(t, toJSON(f), tc.want)
		})
	}
}

func TestJoin(t *testing.T) {
	f := fromJSON[many[*string]](`{"refs":[{"name":"b"},{"name":"a"}]}`)
	var query *string
	wantNoError(t, pass(newClient(things("a=7", "b=8")...), &Thing{}, func(r *resolve.Pass) {
		resolve.Join(r, "spec.query", &query, &f.Refs, f.Selector, toThing().Format("!%s"), " && ")
	}))
	wantEqual(t, toJSON(query), `"!8 && !7"`)
}

func TestZeroFalseAndLiteralsAreLeftAlone(t *testing.T) {
	ref := &xpv2.Reference{Name: "a"}
	zero, no, literal, empty := one[*int64]{Value: new(int64(0)), Ref: ref}, one[*bool]{Value: new(false),
		Ref: ref}, one[*float64]{Value: new(99.9)}, one[*string]{Value: new("")}
	// A nil client shows that nothing is read.
	wantNoError(t, pass(nil, &Thing{}, func(r *resolve.Pass) {
		resolve.One(r, "zero", &zero.Value, &zero.Ref, zero.Selector, toThing())
		resolve.One(r, "no", &no.Value, &no.Ref, no.Selector, toThing())
		resolve.One(r, "literal", &literal.Value, &literal.Ref, literal.Selector, toThing())
		resolve.One(r, "empty", &empty.Value, &empty.Ref, empty.Selector, toThing())
	}))
	wantEqual(t, toJSON(zero.Value)+toJSON(no.Value)+toJSON(literal.Value)+toJSON(empty.Value), `0false99.9""`)
}

func TestOneFailureLeavesEveryFieldUnchanged(t *testing.T) {
	const before = `[{"selector":{"matchLabels":{"pick":"me"}}},{"ref":{"name":"bad"}},{"ref":{"name":"gone"}}]`
	fields, mg := *fromJSON[[]one[*int64]](before), &Thing{}
	appended := fromJSON[many[*int64]](`{"refs":[{"name":"a"}]}`)
	err := pass(newClient(things("a=7", "bad=abc")...), mg, func(r *resolve.Pass) {
		resolve.Append(r, "spec.more", &appended.Values, &appended.Refs, appended.Selector, toThing())
		for i := range fields {
			resolve.One(r, "spec.m[].rule[].id", &fields[i].Value, &fields[i].Ref, fields[i].Selector, toThing(), resolve.Key("k"), resolve.Index(i))
		}
	})
	wantError(t, err, `spec.m["k"].rule[1].id: cannot use "abc"`, `spec.m["k"].rule[2].id: cannot get referenced resource Thing "gone"`)
	if !kerrors.IsNotFound(err) {
		t.Error("the API's error is not wrapped")
	}
	wantEqual(t, toJSON(fields), before)
	wantEqual(t, toJSON(mg.Annotations), "null")
}

func TestOptionalSkipsOnlyWhatIsMissing(t *testing.T) {
	down := interceptor.NewClient(newClient().(client.WithWatch), interceptor.Funcs{
		Get: func(context.Context, client.WithWatch, client.ObjectKey, client.Object, ...client.GetOption) error {
			return errors.New("connection refused")
		},
	})
	for want, c := range map[string]client.Reader{
		"connection refused": down, "not a number": newClient(things("a=abc")...),
		"no scheme": struct{ client.Reader }{down}, "a test's client": &xptest.MockClient{},
	} {
		f := fromJSON[one[*int64]](`{"ref":{"name":"a","policy":{"resolution":"Optional"}}}`)
		wantError(t, pass(c, &Thing{}, func(r *resolve.Pass) { resolve.One(r, "x", &f.Value, &f.Ref, f.Selector, toThing()) }), want)
	}
}

func TestNoWorkDuringDeletion(t *testing.T) {
	mg := &Thing{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: new(metav1.Now())}}
	wantNoError(t, pass(nil, mg, func(*resolve.Pass) { t.Error("a field was visited") }))
}

func TestAnUnknownTypeOfReferenceOrSelectorIsAnError(t *testing.T) {
	type homeMade struct{ Name string }
	c := newClient(things("a=7")...)
	for _, value := range []*int64{nil, new(int64(5))} {
		var none *xpv2.Reference
		err := pass(c, &Thing{}, func(r *resolve.Pass) { resolve.One(r, "spec.x", &value, &none, &homeMade{}, toThing()) })
		wantError(t, err, "spec.x", "homeMade", "Selector or NamespacedSelector")
		refs, values := []homeMade{{"a"}}, []*int64{value}
		err = pass(c, &Thing{}, func(r *resolve.Pass) { resolve.List(r, "spec.x", &values, &refs, (*xpv2.Selector)(nil), toThing()) })
		wantError(t, err, "spec.x", "homeMade", "Reference or NamespacedReference")
	}
}

func TestAMissMentionsWhatElseCouldBeMeant(t *testing.T) {
	either := resolve.AnyOf(toThing().Named("Team"), toThing().Named("App"), toThing().Named("Bot"))
	controlled := fromJSON[Thing](`{"metadata":{"ownerReferences":[{"kind":"XStack","name":"shop","uid":"1","controller":true}]}}`)
	for want, c := range map[string]struct {
		field string
		from  *resolve.Source
		mg    *Thing
	}{
		"set kind to one of App, Bot":                          {`{"ref":{"name":"gone"}}`, either, &Thing{}},
		"change the selector; if you mean another kind":        {`{"selector":{"matchLabels":{"pick":"none"}}}`, either, &Thing{}},
		`controlled by XStack "shop", as matchControllerRef`:   {`{"selector":{"matchControllerRef":true}}`, toThing(), controlled},
		"matchControllerRef is set and this object has no con": {`{"selector":{"matchControllerRef":true}}`, toThing(), &Thing{}},
	} {
		f := fromJSON[one[*int64]](c.field)
		wantError(t,
			pass(newClient(things("a=7")...), c.mg, func(r *resolve.Pass) { resolve.One(r, "x", &f.Value, &f.Ref, f.Selector, c.from) }), want)
	}
}
