package wire

import (
	"slices"
	"strings"

	"github.com/pkg/errors"
)

// A Hook names one change to the generated code that can be turned off.
type Hook string

// The hooks. Their names are what users write to turn them off.
const (
	// PersistReferences saves resolved references without rounding them or
	// unsetting earlier ones.
	PersistReferences Hook = "persist-references"
	// ReportReferences keeps the condition References. It needs PersistReferences.
	ReportReferences Hook = "report-references"
	// WakeOnTarget reconciles an object when its target changes. It needs
	// PersistReferences.
	WakeOnTarget Hook = "wake-on-target"
	// ExactNumbers carries large integers to Terraform and back, and refuses
	// those that cannot be carried.
	ExactNumbers Hook = "exact-numbers"
	// TypedValues carries JSON fields, and the Secrets that upjet cannot, and keeps
	// secrets out of upjet's logs. It needs ExactNumbers.
	TypedValues Hook = "typed-values"
	// ConvertVersions generates the conversion between a kind's API versions. It needs ExactNumbers.
	ConvertVersions Hook = "convert-versions"
	// Guard keeps text as it is and secrets hidden, wakes an object when its Secret
	// changes, and lets no restart double or orphan it.
	Guard Hook = "guard"
	// NumericID supports resources whose id attribute is a number.
	NumericID Hook = "numeric-id"
	// DecimalNames prints numbers in templated IDs as plain decimals.
	DecimalNames Hook = "decimal-names"
	// AtomicSets makes sets of integers atomic lists, since the API
	// server rounds the keys of a set. Package upjetgen applies it.
	AtomicSets Hook = "atomic-sets"
)

// All returns every hook.
func All() []Hook {
	return []Hook{
		PersistReferences, ReportReferences, WakeOnTarget, ExactNumbers, TypedValues, ConvertVersions, Guard, NumericID, DecimalNames, AtomicSets,
	}
}

// A Set holds the hooks that are on. In the zero Set, all are.
type Set struct {
	off []Hook
	// Follow and OrderDeletion are off unless a provider asks for them.
	Follow, OrderDeletion bool
}

// NewSet returns every hook but those named.
func NewSet[Name ~string](off ...Name) (Set, error) {
	var s Set
	for _, name := range off {
		if !slices.Contains(All(), Hook(name)) {
			return Set{}, errors.Errorf("unknown hook %q: the hooks are %s", name, namesOf(All()))
		}
		s.off = append(s.off, Hook(name))
	}
	return s, nil
}

func namesOf(hooks []Hook) string {
	names := make([]string, len(hooks))
	for i, h := range hooks {
		names[i] = string(h)
	}
	return strings.Join(names, ", ")
}

// Has reports whether h is on.
func (s Set) Has(h Hook) bool {
	if (h == ReportReferences || h == WakeOnTarget) && !s.Has(PersistReferences) {
		return false
	}
	if (h == TypedValues || h == ConvertVersions) && !s.Has(ExactNumbers) {
		return false
	}
	return !slices.Contains(s.off, h)
}
