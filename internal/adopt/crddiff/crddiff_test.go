package crddiff

import (
	"fmt"
	"strings"
	"testing"
)

const crd = `
kind: CustomResourceDefinition
metadata: {name: NAME}
spec:
  scope: Cluster
  conversion: {strategy: Webhook}
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        type: object
        description: A thing.
        required: [a]
        properties:
          a: {type: string, enum: [p, q]}
          ids: {type: array, items: {type: number}}
          tags: {type: object, additionalProperties: {type: string}}
`

func TestEachChangeIsFoundOnceAndRanked(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"scope: Cluster", "scope:   Cluster # The same.", ""},
		{"A thing.", "An item.", "false  descriptions changed"},
		{"{type: number}", "{type: integer}", "true ids[*] was number, is integer"},
		{"Properties: {type: string}", "Properties: {type: boolean}", "true tags[*] was string, is boolean"},
		{"ids:", "more:", "true ids removed; false more added"},
		{"[a]", "[ids]", "true ids now required; false a no longer required"},
		{"[p, q]", "[p]", `true a enum was ["p","q"], is ["p"]`},
		{", enum: [p, q]", "", `false a lost enum: ["p","q"]`},
		{"type: array", "type: array, x-kubernetes-list-type: set", `true ids gained x-kubernetes-list-type: "set"`},
		{"type: array", "type: array, x-kubernetes-validations: [{rule: 'true'}]", `true ids has the new rule "true"`},
		{"conversion: {strategy: Webhook}", "", "true  its spec.conversion changed"},
		{"served: true", "served: false", "true  version v1 now has served: false, storage: false"},
		{"name: v1", "name: v2", "true  version v1 is removed; false  version v2 is new"},
		{"Cluster", "Namespaced", "true  its scope or its names changed"},
		{"name: NAME", "name: NAME2", "true  the CRD is removed; false  the CRD is new"},
	} {
		files := func(text string) map[string][]byte {
			return map[string][]byte{"a": []byte(strings.Replace(text, "NAME", "a", 1)), "b": []byte(strings.Replace(text, "NAME", "b", 1))}
		}
		changes, err := Compare(files(crd), files(strings.Replace(crd, c.old, c.replacement, 1)))
		var got []string
		for _, change := range changes {
			got = append(got, fmt.Sprint(change.Breaking, " ", change.Path, " ", change.Change))
			if len(change.CRDs) != 2 {
				t.Errorf("%v is not of both CRDs", change)
			}
		}
		if strings.Join(got, "; ") != c.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", c.replacement, got, err, c.want)
		}
	}
}
