// Package naming chooses the kinds and API groups of a new provider, from the names of all its resources.
//
// A name is read as words. Those that say nothing are dropped: the provider's, those that nearly every
// name starts with, and a version. What is left is the name's stem. Stems that start alike are a family,
// whose first words name either a service or a thing:
//
//	acme_dns_zone, acme_dns_record            Zone and Record, in the group dns
//	acme_team, acme_team_link, acme_team_key  Team, TeamLink and TeamKey, in the group team
//	acme_ssh_key                              SSHKey, in the root group
//
// The package knows nothing of what Go or an API server refuses. The Plan does.
package naming

import (
	"maps"
	"slices"
	"strconv"
)

// A Name is what a resource is called in Kubernetes.
type Name struct {
	Kind string
	// Group is the first label of the API group, or empty for the provider's root group.
	Group string
	// LongKind is Kind with its service's words, for when Kind cannot be used.
	LongKind string
}

// Above this many stems, a provider is a catalogue of services. Its maintainers let each service
// have its own Cluster, and its users name the group.
const catalogueSize = 300

// Choose names each resource. prefix is the word that their names start with.
//
// No two kinds of a group share a singular or a plural. Unless the provider is a catalogue,
// no two kinds do at all. The order of the resources does not matter.
func Choose(prefix string, resources []string) map[string]Name {
	stems := stemsOf(prefix, resources)
	catalogue := len(stems) > catalogueSize

	group(stems, prefix, catalogue)
	if !catalogue {
		lengthenAmbiguous(stems)
	}

	names := map[string]Name{}
	for _, s := range stems {
		for resource, version := range s.versions {
			names[resource] = Name{
				Kind:     kindOf(prefix, s.kindWords(), version),
				Group:    s.group,
				LongKind: kindOf(prefix, s.words, version),
			}
		}
	}
	numberTwins(names, nil, catalogue)
	return names
}

// numberTwins is the last resort, for names such as a_bc and ab_c. Those that are fixed come first.
func numberTwins(names, fixed map[string]Name, catalogue bool) {
	type claim struct{ group, plural string }
	claimOf := func(group, kind string) claim {
		if !catalogue {
			group = ""
		}
		return claim{group, plural(kind)}
	}

	taken := map[claim]bool{}
	for _, n := range fixed {
		taken[claimOf(n.Group, n.Kind)] = true
	}
	for _, resource := range slices.Sorted(maps.Keys(names)) {
		n := names[resource]
		if fixed != nil && taken[claimOf(n.Group, n.Kind)] {
			n.Kind = n.LongKind
		}
		wanted := n.Kind
		for number := 2; taken[claimOf(n.Group, n.Kind)]; number++ {
			n.Kind = wanted + strconv.Itoa(number)
		}
		taken[claimOf(n.Group, n.Kind)] = true
		names[resource] = n
	}
}
