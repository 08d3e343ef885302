package object

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestSpellings(t *testing.T) {
	p := Path{Field("rule"), Index(2), Field("owners"), Key("a.b/c~")}
	for want, got := range map[string]string{
		"rule[2].owners[a.b/c~]":   p.String(),
		`rule[2].owners["a.b/c~"]`: p.Quoted(),
		`rule[].owners["a.b/c~"]`:  p.WithoutIndices().Quoted(),
		"/rule/2/owners/a.b~1c~0":  p.Pointer(),
		"rule.owners":              p.Attribute(),
		`rule[2].by["[]"].id[7]`:   Fill("rule[].by[].id[]", Path{Index(2), Key("[]"), Index(7)}),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnyKeyComesBackFromItsQuotedSpelling(t *testing.T) {
	pieces := []string{"", "a", ".", "[", "]", `"`, `\`, " ", "*", "0", "\n", "é"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		key := pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))]
		p := Path{Field("spec"), Key(key), Index(random.IntN(3)), Every(), Field("id")}
		if back := ParseQuoted(p.Quoted()); !reflect.DeepEqual(back, p) {
			t.Fatalf("%s came back as %s", p.Quoted(), back.Quoted())
		}
	}
}

func TestSetMakesTheBlocksOnTheWay(t *testing.T) {
	doc := map[string]any{}
	p, err := ParseFieldPath("rule[1].id")
	if err != nil {
		t.Fatal(err)
	}
	p.Set(doc, 7)
	if got := p.GetAll(doc); p.Get(doc) != 7 || !reflect.DeepEqual(got, []any{nil, 7}) {
		t.Errorf("%v gives %v", doc, got)
	}
}
