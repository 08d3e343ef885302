package persist_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpfake "github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/persist"
	"github.com/typedref/typedref/internal/live/session"
)

// These are about a resolver that typedref did not write. Ownership of fields is
// checked on a real API server, in e2e/persist.

const always = `{"name":"a","policy":{"resolve":"Always"}}`

func TestIntegersAreExact(t *testing.T) {
	w := newWorld(t, nil)
	w.apply(`{"idRef":` + always + `,"rules":[{"idRef":` + always + `}]}`)
	// The last two are one float64.
	for _, id := range []int64{0, 7, 12345678, -1 << 63, 9007199254740992, 9007199254740993} {
		w.targets = map[string]int64{"a": id}
		w.resolve(fmt.Sprintf(`{"id":%d,"idRef":%s,"rules":[{"id":%[1]d,"idRef":%[2]s}]}`, id, always))
	}
}

func TestSettledObjectIsNotWritten(t *testing.T) {
	w := newWorld(t, map[string]int64{"a": 7})
	w.apply(`{"idRef":` + always + `,"rules":[{"idRef":` + always + `}]}`)
	want := `{"id":7,"idRef":` + always + `,"rules":[{"id":7,"idRef":` + always + `}]}`
	w.resolve(want)
	w.patches = 0
	w.resolve(want)
	if w.patches != 0 {
		t.Errorf("%d writes", w.patches)
	}
}

func TestLaterResolutionKeepsEarlierOne(t *testing.T) {
	const later = `{"name":"b","policy":{"resolution":"Optional"}}`
	w := newWorld(t, map[string]int64{"a": 7})
	w.apply(`{"idRef":{"name":"a"},"other":{"idRef":` + later + `}}`)
	w.resolve(`{"id":7,"idRef":{"name":"a"},"other":{"idRef":` + later + `}}`)
	w.targets = map[string]int64{"b": 8}
	w.resolve(`{"id":7,"idRef":{"name":"a"},"other":{"id":8,"idRef":` + later + `}}`)
}

func TestRemovalsAndAnnotationsAreStored(t *testing.T) {
	w := newWorld(t, nil)
	w.apply(`{"id":7,"note":"n"}`)
	w.edit(func(x *thing) { x.Annotations = map[string]string{"old": "1"} })
	w.during = func(x *thing) { x.Spec.ID, x.Annotations = nil, map[string]string{"new": "1"} }
	w.resolve(`{"note":"n"}`)
	if got := fmt.Sprint(w.get().Annotations); got != "map[new:1]" {
		t.Errorf("annotations are %s", got)
	}
}

func TestConcurrentEditWins(t *testing.T) {
	w := newWorld(t, map[string]int64{"a": 7, "b": 8})
	w.apply(`{"idRef":{"name":"a"}}`)
	w.during = func(*thing) { w.edit(func(x *thing) { x.Spec.Ref.Name = "b" }) }
	x, err := w.try()
	if !kerrors.IsConflict(err) {
		t.Fatalf("got %v, want a conflict, which the reconciler retries", err)
	}
	w.want(x, `{"idRef":{"name":"a"}}`)
	w.during = nil
	w.resolve(`{"id":8,"idRef":{"name":"b"}}`)
}

func TestFailureChangesNothing(t *testing.T) {
	const spec = `{"idRef":{"name":"a"},"other":{"idRef":{"name":"gone"}}}`
	w := newWorld(t, map[string]int64{"a": 7})
	w.apply(spec)
	x, err := w.try()
	if err == nil || !strings.Contains(err.Error(), "no gone") {
		t.Fatalf("got %v", err)
	}
	w.want(x, spec)
	if w.patches != 0 || len(x.Annotations) != 0 {
		t.Errorf("%d writes, annotations %v", w.patches, x.Annotations)
	}
}

func TestObjectWithoutReferences(t *testing.T) {
	if err := persist.NewResolver(nil, session.Reporting).ResolveReferences(t.Context(), &xpfake.Managed{}); err != nil {
		t.Error(err)
	}
}

// reset is what any apply does to a list of blocks.
func reset(x *thing) {
	for i := range x.Spec.Rules {
		x.Spec.Rules[i].ID = nil
		for _, l := range x.Spec.Rules[i].Inner {
			l.ID = nil
		}
	}
}

func TestReappliedListGetsItsValuesBack(t *testing.T) {
	const later = `{"name":"b","policy":{"resolution":"Optional"}}`
	const shape = `{"rules":[{%s"idRef":{"name":"a"}},{"inner":{"k/~1":{%s"idRef":` + later + `}}}]}`
	w := newWorld(t, map[string]int64{"a": 9007199254740993})
	w.apply(fmt.Sprintf(shape, "", ""))
	w.resolve(fmt.Sprintf(shape, `"id":9007199254740993,`, ""))
	w.targets = map[string]int64{"b": 8}
	both := fmt.Sprintf(shape, `"id":9007199254740993,`, `"id":8,`)
	w.resolve(both)

	w.targets = nil
	for range 2 {
		w.edit(reset)
		w.resolve(both)
	}
}

func TestChangedListIsResolvedAgain(t *testing.T) {
	w := newWorld(t, map[string]int64{"a": 7, "b": 8})
	w.apply(`{"rules":[{"idRef":{"name":"a"}}]}`)
	w.resolve(`{"rules":[{"id":7,"idRef":{"name":"a"}}]}`)
	w.edit(func(x *thing) { reset(x); x.Spec.Rules[0].Ref.Name = "b" })
	w.resolve(`{"rules":[{"id":8,"idRef":{"name":"b"}}]}`)

	// A value typed over a resolved one is the user's, and is not recorded.
	w.edit(func(x *thing) { x.Spec.Rules[0].ID = new(int64(5)) })
	w.resolve(`{"rules":[{"id":5,"idRef":{"name":"b"}}]}`)
	if record, ok := w.get().Annotations[resolved]; ok {
		t.Errorf("still recorded: %s", record)
	}
}

func TestDamagedRecordIsMadeAgain(t *testing.T) {
	const want = `{"rules":[{"id":7,"idRef":{"name":"a"}}]}`
	for name, damage := range map[string]*strings.Replacer{
		"not JSON":      strings.NewReplacer("{", "["),
		"another value": strings.NewReplacer(":7", ":8"),
		"wrong type":    strings.NewReplacer(":7", `:"x"`),
		"no such block": strings.NewReplacer("/0/", "/9/"),
		"odd pointer":   strings.NewReplacer("/0/id", "/0/idRef/name/x/"),
		"empty pointer": strings.NewReplacer("/0/id", ""),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, map[string]int64{"a": 7})
			w.apply(`{"rules":[{"idRef":{"name":"a"}}]}`)
			w.resolve(want)
			record := w.get().Annotations[resolved]
			w.edit(func(x *thing) { reset(x); meta.AddAnnotations(x, map[string]string{resolved: damage.Replace(record)}) })
			w.resolve(want)
			if got := w.get().Annotations[resolved]; got != record {
				t.Errorf("record is %s, want %s", got, record)
			}
		})
	}
}

func TestLiteralRoundedByClientSideApply(t *testing.T) {
	for name, c := range map[string]struct {
		manifest, manager, want string
	}{
		"rounded":       {`{"id":9007199254740993}`, "editor", "spec.id: the manifest has 9007199254740993 but the object has 9007199254740992"},
		"in a list":     {`{"rules":[{"id":9007199254740993}]}`, "editor", "spec.rules[0].id: the manifest has 9007199254740993"},
		"exact":         {`{"id":9007199254740992}`, "editor", ""},
		"another value": {`{"id":9007199254741992}`, "editor", ""},
		"set since":     {`{"id":9007199254740993}`, "somebody else", ""},
		"damaged":       {`{"id":9007199254740993`, "editor", ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, nil)
			w.apply(`{"note":"n"}`)
			w.edit(func(x *thing) {
				x.Annotations = map[string]string{"kubectl.kubernetes.io/last-applied-configuration": `{"spec":` + c.manifest + `}`}
			})
			x := w.get()
			x.Spec.ID = new(int64(9007199254740992))
			x.Spec.Rules = []Link{{ID: x.Spec.ID}}
			w.must(w.Update(t.Context(), x, client.FieldOwner(c.manager)))
			if _, err := w.try(); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
