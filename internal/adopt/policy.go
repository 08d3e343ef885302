package adopt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/crddiff"
	"github.com/typedref/typedref/internal/text/spell"
)

// olderPolicy finds the values of spec.managementPolicy, which crossplane-runtime v1.12 had.
var olderPolicy = regexp.MustCompile(`(?m)^ +- ObserveOnly\r?\n +- OrphanOnDelete\r?$`)

const policyFix = `For a generated kind, pass pipeline.KeepManagementPolicy() to the pipeline.
Give the spec of a hand-written Kind the field
  ManagementPolicy string ` + "`json:\"managementPolicy,omitempty\"`" + `
and, with the import github.com/typedref/typedref/pkg/resolve, the method
  func (mg *Kind) GetManagementPolicies() xpv1.ManagementPolicies {
    return resolve.Policies(mg.Spec.ManagementPolicy, mg.Spec.ManagementPolicies)
  }
Then commit, and run adopt again`

// keepOlderPolicy keeps the field with which users have protected their objects.
func (m *move) keepOlderPolicy() {
	for name, content := range m.files {
		if layout.IsCRD(name) && olderPolicy.Match(content) {
			m.pass("KeepManagementPolicy")
			return
		}
	}
}

// checkProtection refuses CRDs that would drop a policy of stored objects.
func checkProtection(changes []crddiff.Change) error {
	i := slices.IndexFunc(changes, func(c crddiff.Change) bool { return c.Harm == crddiff.Endangers })
	if i < 0 {
		return nil
	}
	fix := "Keep that field in the kind's spec, commit, and run adopt again"
	if changes[i].Path == "spec.managementPolicy" {
		fix = policyFix
	}
	return errors.Errorf("nothing was written, since %s would lose %s, and the provider could then change or delete what that protects.\n%s",
		strings.Join(spell.Few(changes[i].CRDs), ", "), changes[i].Path, fix)
}
