package overtime

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/kinds"
	"github.com/typedref/typedref/pkg/resolve/watch"
)

const nodeCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: nodes.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: Node, plural: nodes}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`

// A tally is the source alone, on a real cache, with a queue that counts.
type tally struct {
	workqueue.TypedRateLimitingInterface[reconcile.Request]

	t       testing.TB
	cluster *rig.Cluster
	mgr     manager.Manager
	fences  int
	// moveFence changes what the Node "fenced" waits for.
	moveFence func(to string)

	mu    sync.Mutex
	woken map[string]int
}

func (q *tally) Forget(reconcile.Request) {}

func (q *tally) Add(r reconcile.Request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.woken[r.Name]++
}

func newTally(t testing.TB) *tally {
	q := &tally{t: t, cluster: rig.Start(t), woken: map[string]int{}}
	q.cluster.Create(t, nodeCRD)[0].WaitCondition(t, "Established", "True")
	rig.Eventually(t, func() error { // Discovery lags behind that condition.
		_, err := q.cluster.Client.RESTMapper().RESTMapping(kinds.Kind().GroupKind(), kinds.Kind().Version)
		return err
	})
	scheme := kinds.Scheme()
	metav1.AddToGroupVersion(scheme, kinds.Kind().GroupVersion())
	var err error
	q.mgr, err = manager.New(q.cluster.Config, manager.Options{Scheme: scheme, Metrics: metrics.Options{BindAddress: "0"}})
	rig.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = q.mgr.Start(ctx) }) // A failure shows in what follows.
	t.Cleanup(func() { cancel(); running.Wait() })
	q.mgr.GetCache().WaitForCacheSync(ctx)
	q.node("fenced", "", "oneRef: {name: fence}")
	fence := q.node("fence", "", "")
	q.moveFence = func(to string) { setID(t, fence, to) }
	return q
}

func (q *tally) node(name, metadata, forProvider string) rig.Object {
	return q.cluster.Create(q.t, fmt.Sprintf("---\n{apiVersion: example.org/v1, kind: Node, metadata: "+
		"{namespace: default, name: %s, %s}, spec: {forProvider: {%s}}}", name, metadata, forProvider))[0]
}

func (q *tally) start() {
	s := watch.Targets(q.mgr, resource.ManagedKind(kinds.Kind())).(source.SyncingSource)
	rig.Must(q.t, s.Start(q.t.Context(), q))
	rig.Must(q.t, s.WaitForSync(q.t.Context()))
	q.take()
}

// take returns the wake-ups since the last call. Events come in order, so all
// have come once that of a later change has.
func (q *tally) take() (woken map[string]int) {
	q.fences++
	q.mu.Lock()
	delete(q.woken, "fenced")
	q.mu.Unlock()
	q.moveFence(fmt.Sprint(q.fences))
	rig.Eventually(q.t, func() error {
		q.mu.Lock()
		defer q.mu.Unlock()
		if q.woken["fenced"] == 0 {
			return errors.New("the fence has not been seen")
		}
		// The targets are of the same kind, and so are woken by their own changes.
		maps.DeleteFunc(q.woken, func(name string, _ int) bool { return name == "a" || strings.HasPrefix(name, "fence") })
		woken, q.woken = q.woken, map[string]int{}
		return nil
	})
	return woken
}

func setID(t testing.TB, o rig.Object, id string) {
	o.Patch(t, fmt.Sprintf(`{"metadata":{"annotations":{"crossplane.io/external-name":%q}}}`, id))
}

func TestOnlyWhatMattersWakes(t *testing.T) {
	t.Parallel()
	q := newTally(t)
	const selector = "Selector: {matchLabels: {team: red}}"
	q.node("waits", "", "oneRef: {name: a}, rule: [{setRefs: [{name: a}]}]")
	q.node("selects", "", "set"+selector)
	q.node("ready", "", "readyRef: {name: a}")
	q.node("always", "", "one: 1, oneRef: {name: a, policy: {resolve: Always}}")
	q.node("literal", "annotations: {"+follow+": 'true'}", "one: 1, oneRef: {name: a}")
	q.node("elsewhere", "", "oneRef: {name: a, namespace: other}, setRefs: [{name: b}]")
	q.start()

	var a rig.Object
	q.play([]step{
		{"appears", func() { a = q.node("a", "", "") }, "always ready waits"},
		{"gets a value", func() { setID(t, a, "7") }, "always ready waits"},
		{"changes elsewhere", func() { a.Patch(t, `{"metadata":{"labels":{"x":"y"}},"status":{"atProvider":{"note":"n"}}}`) }, ""},
		{"comes to match", func() { a.Patch(t, `{"metadata":{"labels":{"team":"red"},"finalizers":["example.org/held"]}}`) }, "selects"},
		{"is Ready", func() { a.Patch(t, `{"status":{"conditions":[{"type":"Ready","status":"True"}]}}`) }, "ready"},
		{"changes its value", func() { setID(t, a, "8") }, "always ready selects waits"},
		{"terminates", func() { a.StartDeleting(t) }, "selects"},
		{"goes", func() { a.Patch(t, `{"metadata":{"finalizers":null}}`) }, "always ready waits"},
	})
}

// A step is a change of a target, and the objects that it must wake, once each.
type step struct {
	name string
	do   func()
	want string
}

func (q *tally) play(steps []step) {
	for _, step := range steps {
		step.do()
		var got []string
		for name, times := range q.take() {
			got = append(got, slices.Repeat([]string{name}, times)...)
		}
		slices.Sort(got)
		if strings.Join(got, " ") != step.want {
			q.t.Errorf("when the target %s, %q are woken, want %q", step.name, got, step.want)
		}
	}
}

func heap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// BenchmarkDependents reports what 2,000 waiting objects cost the watch, over the
// cache that their controller has anyway, and how often their target wakes each.
func BenchmarkDependents(b *testing.B) {
	const dependents = 2000
	q := newTally(b)
	for i := range dependents {
		q.node(fmt.Sprint("waits", i), "", "oneRef: {name: a}")
	}
	rig.Must(b, q.mgr.GetCache().List(b.Context(), &kinds.NodeList{}))
	before := heap()
	q.start()
	grown := heap() - before
	most := 0
	for b.Loop() {
		a := q.node("a", "annotations: {crossplane.io/external-name: '7'}", "")
		woken := q.take()
		if len(woken) != dependents {
			b.Fatalf("%d objects were woken", len(woken))
		}
		most = max(most, slices.Max(slices.Collect(maps.Values(woken))))
		a.Delete(b)
		q.take()
	}
	b.ReportMetric(grown/1024, "KiB")
	b.ReportMetric(float64(most), "wakes-of-one")
	b.ReportMetric(0, "ns/op")
}
