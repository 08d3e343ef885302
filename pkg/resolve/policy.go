package resolve

import (
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// Policies returns what both spec.managementPolicy, which crossplane-runtime v1.12 had,
// and spec.managementPolicies allow. A kind that keeps the older field calls it in GetManagementPolicies.
func Policies(older string, policies xpv2.ManagementPolicies) xpv2.ManagementPolicies {
	allowed := xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
	switch older {
	case "", "FullControl":
		return policies
	case "OrphanOnDelete":
		allowed = append(allowed, xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate, xpv2.ManagementActionLateInitialize)
	}
	if policies == nil || slices.Contains(policies, xpv2.ManagementActionAll) {
		return allowed
	}

	both := slices.DeleteFunc(allowed, func(a xpv2.ManagementAction) bool { return !slices.Contains(policies, a) })
	if len(both) == 0 {
		// With the feature off, a reconciler takes no policy for every policy. This one it refuses.
		return xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
	}
	return both
}
