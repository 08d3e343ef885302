package session

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// Does reports whether an object's reconciler takes an action at the vendor. The
// reconciler's own package would be too much for an API package to link.
func Does(mg resource.Managed, action xpv2.ManagementAction) bool {
	policies := mg.GetManagementPolicies()
	if meta.IsPaused(mg) {
		return false
	}
	if policies != nil && !slices.Contains(policies, xpv2.ManagementActionAll) {
		return slices.Contains(policies, action)
	}
	legacy, hasPolicy := mg.(resource.Orphanable)
	return action != xpv2.ManagementActionDelete || !hasPolicy || legacy.GetDeletionPolicy() != xpv2.DeletionOrphan
}

// CreationSucceeded reports whether the last creation that Crossplane recorded did.
func CreationSucceeded(mg resource.Managed) bool {
	return meta.GetExternalCreateSucceeded(mg).After(meta.GetExternalCreateFailed(mg))
}
