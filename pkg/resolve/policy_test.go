package resolve_test

import (
	"fmt"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/typedref/typedref/pkg/resolve"
)

func TestPoliciesAllowNoMoreThanTheOlderField(t *testing.T) {
	for _, c := range []struct {
		older    string
		policies xpv2.ManagementPolicies
		want     string
	}{
		{"", xpv2.ManagementPolicies{"*"}, "[*]"},
		{"FullControl", xpv2.ManagementPolicies{"Observe", "Delete"}, "[Observe Delete]"},
		{"FullControl", xpv2.ManagementPolicies{}, "[]"},
		{"ObserveOnly", nil, "[Observe]"},
		{"ObserveOnly", xpv2.ManagementPolicies{"*"}, "[Observe]"},
		{"ObserveOnly", xpv2.ManagementPolicies{"Delete"}, "[Observe]"},
		{"OrphanOnDelete", xpv2.ManagementPolicies{"*"}, "[Observe Create Update LateInitialize]"},
		{"OrphanOnDelete", xpv2.ManagementPolicies{"Observe", "Create", "Delete"}, "[Observe Create]"},
		{"Unknown", xpv2.ManagementPolicies{"*"}, "[Observe]"},
	} {
		if got := fmt.Sprint(resolve.Policies(c.older, c.policies)); got != c.want {
			t.Errorf("%s with %v allows %s, want %s", c.older, c.policies, got, c.want)
		}
	}
}
