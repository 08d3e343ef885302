package reference

import (
	"fmt"
	"strings"

	"github.com/typedref/typedref/internal/schema/crdsize"
)

// checkSize warns of a CRD that a cluster would refuse. It is no error, since the
// provider's other kinds work.
func (p *planner) checkSize(r *resource) {
	estimate := crdsize.Of(r.Resource, r.changes())
	if !estimate.TooLarge() {
		return
	}
	fix := "set omit on the fields that nobody needs"
	if len(estimate.Fold) > 0 {
		fix = fmt.Sprintf("set the type of %s to json", strings.Join(estimate.Fold, " and "))
	}
	p.at(r.name, "").add(Warning,
		"its CRD would be too large to install, with about %.1f MB as JSON and %.1f MB as YAML where Kubernetes takes 1.5 and 3: %s",
		float64(estimate.Stored)/(1<<20), float64(estimate.Manifest)/(1<<20), fix)
}
