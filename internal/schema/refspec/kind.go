package refspec

import (
	"slices"
	"strings"
)

// SpecPackage has the type of spec.references.
const SpecPackage = "github.com/typedref/typedref/pkg/spec"

// GroupsMeant returns which of the groups that have a kind a manifest can mean by the start of one, which may be empty.
// A group that is written in full wins, and with none written, the object's own.
func GroupsMeant(start, own string, groups []string) []string {
	whole := start
	if start == "" {
		whole = own
	}
	if slices.Contains(groups, whole) {
		return []string{whole}
	}
	return slices.DeleteFunc(slices.Clone(groups), func(group string) bool { return start != "" && !strings.HasPrefix(group, start+".") })
}
