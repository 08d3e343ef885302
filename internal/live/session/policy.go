package session

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// Does reports whether an object's reconciler takes an action at the vendor. The
// reconciler's own package would be too much for an API package to link.
func Does(mg resource.Managed, action xpv2.ManagementAction) bool {
	policies := mg.GetManagementPolicies()
	if meta.IsPaused(mg) || (action == xpv2.ManagementActionDelete && IsLookup(mg)) {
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

// IsLookup reports whether an object is of a data source.
func IsLookup(mg resource.Managed) bool {
	terraformed, isTerraformed := mg.(interface{ GetTerraformResourceType() string })
	return isTerraformed && fieldspec.IsDataSource(terraformed.GetTerraformResourceType())
}
