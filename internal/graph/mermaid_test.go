package graph

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	trconfig "github.com/typedref/typedref/pkg/config"
	"github.com/typedref/typedref/pkg/types/reference"
)

// planOf plans references such as "a->b", which is optional, "a=>b", which is
// required, and "a=>b|c". A resource x is p_x, in the group of its first letter.
func planOf(t *testing.T, refs ...string) *reference.Plan {
	t.Helper()
	p := &config.Provider{RootGroup: "p.example.com", ModulePath: "example.com/p", Resources: map[string]*config.Resource{}}
	resource := func(x string) *config.Resource {
		if p.Resources["p_"+x] == nil {
			r := config.DefaultResource("p_"+x, &schema.Resource{Schema: map[string]*schema.Schema{}}, nil, nil)
			r.ShortGroup, r.Kind, r.ExternalName = x[:1], strings.ToUpper(x), config.IdentifierFromProvider
			p.Resources["p_"+x] = r
		}
		return p.Resources["p_"+x]
	}
	for _, ref := range refs {
		from, to, _ := strings.Cut(ref, ">")
		r, required := resource(from[:len(from)-1]), strings.HasSuffix(from, "=")
		var choices []config.Reference
		for x := range strings.SplitSeq(to, "|") {
			choices = append(choices, trconfig.To(resource(x).Name))
		}
		field := fmt.Sprintf("f%d", len(r.References))
		r.TerraformResource.Schema[field] = &schema.Schema{Type: schema.TypeFloat, Required: required, Optional: !required}
		r.References[field] = choices[0]
		if len(choices) > 1 {
			r.References[field] = trconfig.AnyOf(choices)
		}
	}
	plan := reference.NewPlan(p)
	if err := plan.Err(); err != nil {
		t.Fatal(err)
	}
	return plan
}

func render(t *testing.T, plan *reference.Plan, filter Filter, written ...Written) string {
	t.Helper()
	var b strings.Builder
	if err := Render(&b, plan, filter, written...); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestRender(t *testing.T) {
	const want = `flowchart LR
  subgraph g0["a"]
    n0["p_a1"]
    n1["p_a2"]
  end
  subgraph g2["b"]
    n2["p_b"]
  end
  n0 -.->|"f1: number as *int64, one of 2 kinds"| n1
  n0 -->|"f0: number as *int64<br><b>required cycle: never resolves</b><br>f1: number as *int64, one of 2 kinds"| n2
  n2 -->|"f0: number as *int64<br><b>required cycle: never resolves</b>"| n0
  linkStyle 1,2 stroke:#d1242f,stroke-width:3px
  classDef cycle stroke:#d1242f,stroke-width:3px
  class n0,n2 cycle
`
	if diff := cmp.Diff(want, render(t, planOf(t, "a1=>b", "a1->a2|b", "b=>a1"), Filter{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := render(t, planOf(t, "a->a"), Filter{}); !strings.Contains(got, `n0["another p_a"]`) || !strings.Contains(got, `*int64"| n0`) {
		t.Errorf("a reference to the same kind gives:\n%s", got)
	}
	if got := render(t, planOf(t), Filter{}); !strings.Contains(got, "no references") {
		t.Errorf("an empty plan gives %q", got)
	}
}

func names(links []link, keep func(link) bool) string {
	var out []string
	for _, l := range links {
		if keep(l) {
			out = append(out, strings.ReplaceAll(l.from.name+">"+l.to.name, "p_", ""))
		}
	}
	return strings.Join(out, " ")
}

func TestCycles(t *testing.T) {
	for refs, want := range map[string]string{
		"a=>a":                     "a>a",
		"a->a":                     "",
		"a=>b b=>c c=>a":           "a>b b>c c>a",
		"a=>b b->a":                "",
		"a=>b a=>c b=>d c=>d":      "",
		"a=>b b=>c c=>b c=>d":      "b>c c>b",
		"a=>a a=>b b=>c c=>c":      "a>a c>c",
		"a=>b|c b=>a":              "",
		"a=>b|c b=>a c=>d":         "",
		"a=>b|c b=>a c=>a":         "a>b a>c b>a c>a",
		"a=>b|c a=>b b=>a":         "a>b b>a",
		"a=>b b=>a c=>d d=>c b=>c": "a>b b>a c>d d>c",
	} {
		links := linksOf(planOf(t, strings.Fields(refs)...).Bindings())
		markCycles(links)
		if got := names(links, func(l link) bool { return l.cycle > 0 }); got != want {
			t.Errorf("%s: the cycles are %q, want %q", refs, got, want)
		}
	}
}

func TestJoinedTextIsNoCycle(t *testing.T) {
	bindings := planOf(t, "a=>a").Bindings()
	bindings[0].Options.Join = new(" && ")
	links := linksOf(bindings)
	markCycles(links)
	if links[0].cycle > 0 {
		t.Error("a query that can join others of its kind is marked as a cycle")
	}
}

func TestFilter(t *testing.T) {
	plan := planOf(t, "a1->a2", "a2->b", "c->a1", "c->b", "w=>x", "x=>y", "y=>z", "z=>w")
	for filter, want := range map[Filter]string{
		{Group: "a"}:                   "a1>a2 a2>b c>a1",
		{Resource: "p_b"}:              "a2>b c>b",
		{Group: "a", Resource: "p_a1"}: "a1>a2 c>a1",
		{Resource: "p_w"}:              "w>x x>y y>z z>w",
		{Group: "storage"}:             `no reference starts or ends in the group "storage": choose one that the whole graph shows`,
		{Resource: "pa1"}:              `no reference starts or ends at the resource "pa1": did you mean "p_a1"?`,
		{Group: "b", Resource: "p_c"}:  `the resource "p_c" is in the group "c", not "b": give only one of the two`,
	} {
		links := linksOf(plan.Bindings())
		markCycles(links)
		links, err := filter.apply(links)
		got := names(links, func(link) bool { return true })
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", filter, got, want)
		}
	}
	var b strings.Builder
	if err := Render(&b, plan, Filter{Group: "storage"}); err == nil || b.Len() > 0 {
		t.Errorf("an unknown group gives the error %v and the output %q", err, b.String())
	}
}

func TestTextStaysText(t *testing.T) {
	code := regexp.MustCompile(`#\d+;`)
	for _, text := range []string{
		`a"] --> b["`, "<img src=x>", "`**a**`", "%%{init: {}}%%", "_a_", "a|b",
		"#35;", "&lt;", "$$x$$", "fa:fa-car", `a\nb`, "direction TB", "é😀",
	} {
		escaped := escape(text)
		if rest := code.ReplaceAllString(escaped, ""); !regexp.MustCompile(`^[a-zA-Z0-9-]*$`).MatchString(rest) {
			t.Errorf("%q leaves %q unescaped", text, rest)
		}
		back := code.ReplaceAllStringFunc(escaped, func(c string) string {
			n, _ := strconv.Atoi(strings.Trim(c, "#;"))
			return string(rune(n))
		})
		if back != text {
			t.Errorf("%q reads as %q", text, back)
		}
	}
}

func TestTooLarge(t *testing.T) {
	var refs []string
	for i := range maxEdges + 1 {
		refs = append(refs, fmt.Sprintf("a%d->b", i))
	}
	if TooLarge(render(t, planOf(t, refs[1:]...), Filter{})) || !TooLarge(render(t, planOf(t, refs...), Filter{})) {
		t.Errorf("the limit is not at %d edges", maxEdges)
	}
}
