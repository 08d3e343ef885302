// Package features names the feature flags that generated controllers check.
package features

import "github.com/crossplane/crossplane-runtime/v2/pkg/feature"

// EnableBetaManagementPolicies must be on for Observe-only resources.
const EnableBetaManagementPolicies = feature.EnableBetaManagementPolicies
