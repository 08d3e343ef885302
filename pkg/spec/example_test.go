package spec_test

import (
	"fmt"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/pkg/spec"
)

// A composition function can set Spec.References of any kind.
func Example() {
	web := spec.Reference{
		Field: "monitorIds",
		From:  []spec.Target{{Kind: "Monitor", Selector: &xpv2.Selector{MatchLabels: map[string]string{"tier": "web"}}}},
	}
	var db spec.Reference
	web.DeepCopyInto(&db)
	db.From[0].Selector.MatchLabels["tier"] = "db"

	text, _ := yaml.Marshal(web)
	fmt.Print(string(text))
	// Output:
	// field: monitorIds
	// from:
	// - kind: Monitor
	//   selector:
	//     matchLabels:
	//       tier: web
}
