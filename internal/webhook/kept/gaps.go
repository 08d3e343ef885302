package kept

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/typedref/typedref/internal/object"
)

// Open returns the gaps of a generated object that its user has yet to fill, and forgets the others with their values.
// given has the paths that spec.references fills.
func Open(o metav1.Object, given []object.Path) []Gap {
	m := Read(o)
	var open []Gap
	for _, g := range m.Gaps {
		to := object.ParseQuoted(g.To)
		isGiven := slices.ContainsFunc(given, func(p object.Path) bool { return p.HasPrefix(to) })
		if g.To == "" || g.Lost || (!isGiven && isUnset(object.Root(o), to)) {
			open = append(open, g)
		} else {
			remove(m.Values[g.In], object.ParseQuoted(g.From))
		}
	}
	if len(open) < len(m.Gaps) {
		m.Gaps = open
		Write(o, m)
	}
	return open
}

// isUnset is false when the field is gone, or a block around it.
func isUnset(n object.Node, at object.Path) bool {
	for _, step := range at {
		if n.IsNil() || (n.Kind() != object.Struct && !n.Has(step)) {
			return false
		}
		n = n.At(object.Path{step})
	}
	return n.Kind() != object.None && n.IsZero()
}

// remove also takes the objects that this leaves empty, unless they are in a list.
func remove(doc map[string]any, at object.Path) {
	for len(at) > 0 {
		holder, isObject := at.Parent().Get(doc).(map[string]any)
		delete(holder, at.Last().Name())
		at = at.Parent()
		if !isObject || len(holder) > 0 || len(at.UntilList()) < len(at) {
			return
		}
	}
}

// Stops reports whether the vendor would get another value than the user wrote.
func (g Gap) Stops() bool {
	return g.To != ""
}

// Explain takes the API version that the object is in.
func (g Gap) Explain(version string) string {
	const forget = "remove the annotation " + Annotation
	value := g.Value
	if value == "" {
		value = "its value"
	}
	switch {
	case g.Lost && g.Stops():
		return fmt.Sprintf("%s: a value was lost between API versions, since the annotations had no room for it: "+
			"apply the whole manifest in %s, and then %s", g.To, version, forget)
	case g.Stops():
		return fmt.Sprintf("%s: %s, from %s in %s, cannot be converted, since %s: set the field in %s, or to leave it unset, %s",
			g.To, value, g.From, g.In, g.Why, version, forget)
	}
	return fmt.Sprintf("%s: %s, from %s, is not sent to the vendor, since %s has no such field: write the manifest for %[4]s, and %s",
		g.From, value, g.In, version, forget)
}
