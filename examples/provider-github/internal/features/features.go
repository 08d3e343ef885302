// Package features names the feature flags that generated controllers read.
package features

import "github.com/crossplane/crossplane-runtime/v2/pkg/feature"

// EnableBetaManagementPolicies makes controllers honour spec.managementPolicies.
const EnableBetaManagementPolicies = feature.EnableBetaManagementPolicies
