package tfschema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/tfschema"
)

type fields = map[string]*schema.Schema

func listOf[E *schema.Schema | *schema.Resource](elem E) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Optional: true, Elem: elem}
}

func sample() *schema.Resource {
	text := &schema.Schema{Type: schema.TypeString}
	lazy := func() fields { return fields{"seen": text} }
	return &schema.Resource{Schema: fields{
		"broken": nil,
		"edited": listOf(&schema.Resource{Schema: fields{"added": text}, SchemaFunc: lazy}),
		"grid":   listOf(listOf(&schema.Resource{Schema: fields{"cell": text}})),
		"lazy":   listOf(&schema.Resource{SchemaFunc: lazy}),
		"tags":   {Type: schema.TypeMap},
	}}
}

func TestViews(t *testing.T) {
	for want, view := range map[string]tfschema.View{
		"broken edited edited.added grid grid[] grid.cell lazy tags tags[]":           tfschema.Generated,
		"broken edited edited.seen grid grid[] grid.cell lazy lazy.seen tags tags[]":  tfschema.Seen,
		"broken edited edited.added grid grid[] grid.cell lazy lazy.seen tags tags[]": tfschema.Referable,
	} {
		var paths []string
		err := tfschema.Walk(sample(), view, func(n tfschema.Node) bool {
			paths = append(paths, n.Path+map[bool]string{true: "[]"}[n.IsElement])
			return true
		})
		if got := strings.Join(paths, " "); got != want || err != nil {
			t.Errorf("got  %s, %v\nwant %s", got, err, want)
		}
		for _, path := range []string{"edited.added", "edited.seen", "lazy.seen", "tags.key", "broken.below"} {
			if found := tfschema.Find(sample(), view, path) != nil; found != strings.Contains(want, path) {
				t.Errorf("Find(%s) is %t in the view that has %s", path, found, want)
			}
		}
	}
}

func TestABlockThatHoldsItselfTwiceEndsAtOnce(t *testing.T) {
	block := &schema.Resource{}
	block.Schema = fields{"and": listOf(block), "or": listOf(block)}
	nodes, err := tfschema.Fold(tfschema.Root(block), tfschema.Generated, func(_ tfschema.Node, children []tfschema.Child[int]) int {
		n := 1
		for _, c := range children {
			n += c.Value
		}
		return n
	})
	if !strings.Contains(fmt.Sprint(err), "limit of 200 levels") || nodes > 3*tfschema.MaxDepth {
		t.Errorf("got %v after %d nodes", err, nodes)
	}
}

func TestFillable(t *testing.T) {
	for goType, want := range map[string]bool{"string": true, "bool": true, "int64": true, "float64": true, "int": false, "": false} {
		if tfschema.Fillable(goType) != want {
			t.Errorf("Fillable(%q) is not %t", goType, want)
		}
	}
}
