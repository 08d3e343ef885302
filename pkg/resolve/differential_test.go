package resolve_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/pkg/resolve"
)

// A world is random targets, and a resource with random references to them.
type world struct {
	client   client.Client
	mg       *Thing
	values   []string
	refs     []xpv2.NamespacedReference
	selector *xpv2.NamespacedSelector
}

func newWorld(random *rand.Rand, namespaces []string) world {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	policy := func() *xpv2.Policy {
		return *fromJSON[*xpv2.Policy](pick(`null`, `null`, `{"resolve":"Always"}`,
			`{"resolution":"Optional"}`, `{"resolve":"Always","resolution":"Optional"}`))
	}
	owned := func(t *Thing, namespace string) *Thing {
		t.Namespace = namespace
		if uid := pick("", "one", "one", "two"); uid != "" {
			t.OwnerReferences = []metav1.OwnerReference{{UID: types.UID(uid), Controller: new(true)}}
		}
		return t
	}
	var targets []*Thing
	for _, namespace := range namespaces {
		for _, name := range []string{"a", "b", "c"} {
			t := owned(things(name + "=" + pick("9", "10", "100", "x", "y", "z", "w", ""))[0], namespace)
			t.Labels["pick"] = pick("me", "me", "other")
			targets = append(targets, t)
		}
	}
	w := world{client: newClient(targets...), mg: owned(&Thing{}, namespaces[0])}
	if random.IntN(10) == 0 {
		w.mg.DeletionTimestamp = new(metav1.Now())
	}
	if random.IntN(3) == 0 {
		w.values = []string{"literal"}
	}
	for range random.IntN(3) {
		w.refs = append(w.refs,
			xpv2.NamespacedReference{Name: pick("a", "b", "c", "a", "b", "c", "gone"), Namespace: pick("", pick(namespaces...)), Policy: policy()})
	}
	if random.IntN(2) == 0 {
		w.selector = &xpv2.NamespacedSelector{
			MatchLabels: map[string]string{"pick": pick("me", "me", "me", "none")}, MatchControllerRef: new(random.IntN(3) == 0),
			Namespace: pick("", pick(namespaces...)), Policy: policy(),
		}
	}
	return w
}

// An outcome is a field after resolution, in a form that both sides share.
type outcome struct {
	Values []string                   `json:"values,omitempty"`
	Refs   []xpv2.NamespacedReference `json:"refs,omitempty"`
	Failed bool                       `json:"failed,omitempty"`
}

func outcomeOf[R any](values []string, refs []R, err error) outcome {
	if err != nil {
		return outcome{Failed: true}
	}
	refs = append([]R(nil), refs...)
	o := outcome{Values: values, Refs: *fromJSON[[]xpv2.NamespacedReference](toJSON(refs))}
	for i := range o.Refs {
		o.Refs[i].Policy = nil // We leave a reference alone when a selector chooses it again.
	}
	return o
}

func first[T any](list []T) *T {
	if len(list) == 0 {
		return nil
	}
	return &list[0]
}

func single[R any](value string, ref *R, err error) outcome {
	var values []string
	var refs []R
	if value != "" {
		values = []string{value}
	}
	if ref != nil {
		refs = []R{*ref}
	}
	return outcomeOf(values, refs, err)
}

func ours[R, S any](w world) (scalar, list outcome) {
	refs, selector := *fromJSON[[]R](toJSON(w.refs)), *fromJSON[*S](toJSON(w.selector))
	value, ref := reference.FromPtrValue(first(w.values)), first(slices.Clone(refs))
	err := pass(w.client, w.mg, func(r *resolve.Pass) { resolve.One(r, "x", &value, &ref, selector, toThing()) })
	scalar = single(value, ref, err)
	values := slices.Clone(w.values)
	err = pass(w.client, w.mg, func(r *resolve.Pass) { resolve.List(r, "x", &values, &refs, selector, toThing()) })
	return scalar, outcomeOf(values, refs, err)
}

func to() reference.To { return reference.To{Managed: &Thing{}, List: &ThingList{}} }

func stockCluster(t *testing.T, w world) (scalar, list outcome) {
	refs, selector := *fromJSON[[]xpv2.Reference](toJSON(w.refs)), *fromJSON[*xpv2.Selector](toJSON(w.selector))
	r := reference.NewAPIResolver(w.client, w.mg)
	a, err := r.Resolve(t.Context(), reference.ResolutionRequest{
		CurrentValue: reference.FromPtrValue(first(w.values)), Reference: first(refs),
		Selector: selector, To: to(), Extract: reference.ExternalName(),
	})
	scalar = single(a.ResolvedValue, a.ResolvedReference, err)
	b, err := r.ResolveMultiple(t.Context(), reference.MultiResolutionRequest{
		CurrentValues: w.values, References: refs, Selector: selector, To: to(), Extract: reference.ExternalName(),
	})
	return scalar, outcomeOf(b.ResolvedValues, b.ResolvedReferences, err)
}

func stockNamespaced(t *testing.T, w world) (scalar, list outcome) {
	r := reference.NewAPINamespacedResolver(w.client, w.mg)
	a, err := r.Resolve(t.Context(), reference.NamespacedResolutionRequest{
		CurrentValue: reference.FromPtrValue(first(w.values)), Reference: first(w.refs),
		Selector: w.selector, To: to(), Extract: reference.ExternalName(),
	})
	scalar = single(a.ResolvedValue, a.ResolvedReference, err)
	b, err := r.ResolveMultiple(t.Context(), reference.MultiNamespacedResolutionRequest{
		CurrentValues: w.values, References: w.refs, Selector: w.selector, To: to(), Extract: reference.ExternalName(),
	})
	return scalar, outcomeOf(b.ResolvedValues, b.ResolvedReferences, err)
}

// mended reports whether Crossplane lost something to an optional target, which
// is where typedref differs on purpose. TestLists has those cases.
func (w world) mended(stock outcome) bool {
	bySelector := w.selector != nil && (len(w.refs) == 0 || w.selector.Policy.IsResolvePolicyAlways())
	return !stock.Failed && (slices.Contains(stock.Values, "") || (!bySelector && len(w.refs) > 0 && len(stock.Refs) == 0))
}

func TestStringsResolveAsInCrossplane(t *testing.T) {
	for name, scope := range map[string]struct {
		namespaces []string
		ours       func(world) (outcome, outcome)
		stock      func(*testing.T, world) (outcome, outcome)
	}{
		"cluster":    {[]string{""}, ours[xpv2.Reference, xpv2.Selector], stockCluster},
		"namespaced": {[]string{"here", "there"}, ours[xpv2.NamespacedReference, xpv2.NamespacedSelector], stockNamespaced},
	} {
		t.Run(name, func(t *testing.T) {
			const worlds = 400
			compared := 0
			for seed := range uint64(worlds) {
				w := newWorld(rand.New(rand.NewPCG(seed, 0)), scope.namespaces)
				gotScalar, gotList := scope.ours(w)
				wantScalar, wantList := scope.stock(t, w)
				if len(w.values) > 0 && len(wantScalar.Values) == 0 && !wantScalar.Failed {
					// Crossplane empties the field, and late initialization fills it again.
					wantScalar = outcomeOf(w.values, w.refs[:min(len(w.refs), 1)], nil)
				}
				for i, pair := range [][2]outcome{{gotScalar, wantScalar}, {gotList, wantList}} {
					got, want := pair[0], pair[1]
					if w.mended(want) {
						continue
					}
					if w.mg.DeletionTimestamp != nil {
						got.Refs, want.Refs = nil, nil // Crossplane never reaches them; we never touch them.
					}
					compared++
					if toJSON(got) != toJSON(want) {
						t.Errorf("seed %d, field %d, %s:\ngot  %s\nwant %s", seed, i,
							fmt.Sprint(w.values, toJSON(w.refs), toJSON(w.selector)), toJSON(got), toJSON(want))
					}
				}
			}
			if compared < 2*worlds*9/10 {
				t.Errorf("only %d of %d cases were compared", compared, 2*worlds)
			}
		})
	}
}
