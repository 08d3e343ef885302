package naming

import (
	"slices"
	"strings"

	"github.com/gobuffalo/flect"
)

// lengthenAmbiguous gives a kind its service's words back if kubectl could take it for another.
// All that share a name get them, so that none wins by its place in the alphabet.
func lengthenAmbiguous(stems []*stem) {
	for changed := true; changed; {
		changed = false
		claims := pluralsOfEveryCluster()
		for _, s := range stems {
			claims[plural(camel(s.kindWords()))]++
		}

		for _, s := range stems {
			if s.service > 0 && claims[plural(camel(s.kindWords()))] > 1 {
				s.service, changed = 0, true
			}
		}
	}
}

// plural is one name for a kind and for the kind that is its plural.
func plural(kind string) string {
	return flect.Pluralize(strings.ToLower(kind))
}

// pluralsOfEveryCluster claims those kinds of Kubernetes and Crossplane that a vendor may have too.
func pluralsOfEveryCluster() map[string]int {
	claims := map[string]int{}
	for kind := range strings.FieldsSeq(`
		Binding ClusterRole ClusterRoleBinding ConfigMap CronJob DaemonSet Deployment Endpoints Event Ingress IPAddress Job Lease
		Namespace NetworkPolicy Node Pod ReplicaSet ResourceQuota Role RoleBinding Secret Service ServiceAccount StorageClass
		Composition Configuration Function Operation Provider Usage`) {
		claims[plural(kind)]++
	}
	return claims
}

// IsProviderConfig reports whether a kind has the name of one that a whole provider has in its root group.
func IsProviderConfig(kind string) bool {
	own := []string{"providerconfigs", "clusterproviderconfigs", "providerconfigusages"}
	return slices.Contains(own, plural(strings.TrimSuffix(kind, "List")))
}
