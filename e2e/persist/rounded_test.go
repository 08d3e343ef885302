package persist

import (
	"fmt"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
)

const even = "9007199254740992" // What a float64 makes of big.

func (n node) expectRefusal(parts ...string) {
	n.t.Helper()
	_, err := n.try()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(err), part) {
			n.t.Fatalf("got %v, want %q", err, part)
		}
	}
}

func (n node) patchAs(manager, patch string) {
	n.t.Helper()
	_, err := n.cluster.Kubectl("", "patch", "nodes.example.org", n.Name, "--type=merge", "--field-manager="+manager, "--patch="+patch)
	rig.Must(n.t, err)
}

// rewrite is a tool's patch of an object whose vendor has other fields. BIG and EVEN are numbers.
func (n node) rewrite(vendor, forProvider string) {
	n.t.Helper()
	expand := strings.NewReplacer("BIG", big, "EVEN", even).Replace
	n.apply("note: x", "--server-side")
	n.PatchStatus(n.t, expand(`{"atProvider":`+vendor+`}`))
	n.patchAs("a-tool", expand(`{"spec":{"forProvider":`+forProvider+`}}`))
}

func TestALiteralThatAToolHasRounded(t *testing.T) {
	cases := map[string]func(node){}
	for name, c := range map[string]struct{ vendor, patched, at, manifest string }{
		"one value":          {`{"one":BIG}`, `{"one":EVEN}`, "one", "one: " + big},
		"meant after all":    {`{"one":BIG}`, `{"one":EVEN}`, "one", "one: " + even},
		"a key":              {`{"keys":{"k":BIG}}`, `{"keys":{"k":EVEN}}`, "keys.k", "keys: {k: " + big + "}"},
		"with its neighbour": {`{"each":[EVEN,BIG]}`, `{"each":[EVEN,EVEN]}`, "each[0]", "each: [" + even + ", " + big + "]"},
		"in a moved block":   {`{"rule":[{"one":BIG}]}`, `{"rule":[{},{"one":EVEN}]}`, "rule[1].one", "rule: [{}, {one: " + big + "}]"},
	} {
		cases["refused "+name] = func(n node) {
			n.rewrite(c.vendor, c.patched)
			n.expectRefusal("spec.forProvider."+c.at+": the object has "+even+" where the vendor has "+big,
				"--server-side --force-conflicts")
			n.apply(c.manifest, "--server-side", "--force-conflicts")
			n.resolve()
		}
	}
	for name, c := range map[string]struct{ vendor, patched string }{
		"a new number":        {`{"one":7}`, `{"one":EVEN}`},
		"a neighbour added":   {`{"set":[BIG]}`, `{"set":[BIG,EVEN]}`},
		"a neighbour removed": {`{"set":[BIG,EVEN]}`, `{"set":[EVEN]}`},
		"another field":       {`{"rule":[{"text":BIG}]}`, `{"rule":[{"one":EVEN}]}`},
	} {
		cases["accepted "+name] = func(n node) {
			n.rewrite(c.vendor, c.patched)
			_, err := n.try()
			rig.Must(n.t, err)
		}
	}
	cases["by the provider before an upgrade"] = func(n node) {
		n.apply("one: " + big)
		const finalized = `"metadata":{"finalizers":["finalizer.managedresource.crossplane.io"]}`
		n.patchAs("provider", `{`+finalized+`,"spec":{"forProvider":{"one":`+even+`}}}`)
		n.expectRefusal("spec.forProvider.one: the manifest has "+big+" but the object has "+even, "a provider whose field is a float64")

		n.apply("one: "+big, "--server-side", "--force-conflicts")
		n.resolve()
		n.expect("one=" + big)
	}
	runNodes(t, cases)
}
