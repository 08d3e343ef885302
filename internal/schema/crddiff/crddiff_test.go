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
          ids: {type: array, maxItems: 3, items: {type: number}}
          tags: {type: object, additionalProperties: {type: string}}
          status: {properties: {conditions: {description: How it is.}}}
          spec:
            properties: {deletionPolicy: {type: string}, managementPolicy: {type: string}, forProvider: {required: [q]}}
            x-kubernetes-validations: [{rule: has(self.forProvider.p), message: p is a required parameter}]
`

func TestEachChangeIsFoundOnceAndRanked(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"scope: Cluster", "scope:   Cluster # The same.", ""},
		{"A thing.", "An item.", "0  descriptions changed"},
		{"{type: number}", "{type: integer}", "2 ids[*] was number, is integer"},
		{"Properties: {type: string}", "Properties: {type: boolean}", "4 tags[*] was string, is boolean"},
		{"ids:", "more:", "3 ids removed; 0 more added"},
		{"[a]", "[ids]", "2 ids now required; 0 a no longer required"},
		{"[p, q]", "[p]", `2 a enum was ["p","q"], is ["p"]`},
		{", enum: [p, q]", "", `0 a lost enum: ["p","q"]`},
		{"type: array", "type: array, x-kubernetes-list-type: set", `2 ids gained x-kubernetes-list-type: "set"`},
		{"type: array", "type: array, x-kubernetes-validations: [{rule: 'true'}]", `2 ids has the new rule "true"`},
		{"type: array", "type: array, x-kubernetes-validations: [{rule: 'true', message: b is a required parameter}]", "2 b now required"},
		{"conditions: {", "conditions: {x-kubernetes-list-type: map, ", `0 status.conditions gained x-kubernetes-list-type: "map"`},
		{"maxItems: 3", "maxItems: 2", "2 ids maxItems was 3, is 2"},
		{"maxItems: 3", "maxItems: 4", "0 ids maxItems was 3, is 4"},
		{"conversion: {strategy: Webhook}", "", "4  its spec.conversion changed"},
		{"served: true", "served: false", "2  version v1 now has served: false, storage: false"},
		{"name: v1", "name: v2", "4  version v1 is removed; 0  version v2 is new"},
		{"Cluster", "Namespaced", "4  its scope or its kind changed"},
		{"scope: Cluster", "scope: Cluster\n  names: {categories: [x]}", "1  its categories or its other names changed"},
		{"deletionPolicy: {type: string}, ", "", "5 spec.deletionPolicy removed"},
		{"managementPolicy:", "managementPolicies:", "5 spec.managementPolicy removed; 0 spec.managementPolicies added"},
		{"message: p is", "message: spec.forProvider.p is", ""},
		{"validations: [", "validations: [{rule: has(self.forProvider.q), message: q is a required parameter}, ", ""},
		{"validations: [", "validations: [{rule: has(self.forProvider.r), message: r is a required parameter}, ",
			"2 spec.forProvider.r now required"},
		{"name: NAME", "name: NAME2", "4  the CRD is removed; 0  the CRD is new"},
	} {
		files := func(text string) map[string][]byte {
			return map[string][]byte{"a": []byte(strings.Replace(text, "NAME", "a", 1)), "b": []byte(strings.Replace(text, "NAME", "b", 1))}
		}
		changes, err := Compare(files(crd), files(strings.Replace(crd, c.old, c.replacement, 1)))
		var got []string
		for _, change := range changes {
			got = append(got, fmt.Sprint(int(change.Harm), " ", change.Path, " ", change.Change))
			if len(change.CRDs) != 2 || change.Breaking != (change.Harm != Harmless) {
				t.Errorf("%v is not of both CRDs", change)
			}
		}
		if strings.Join(got, "; ") != c.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", c.replacement, got, err, c.want)
		}
	}
}
