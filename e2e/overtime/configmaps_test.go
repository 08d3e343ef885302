package overtime

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/kinds"
	"github.com/typedref/typedref/pkg/resolve/watch"
)

// newConfigMapTally has a ConfigMap as its fence, since only one kind's events come in order.
func newConfigMapTally(t testing.TB) *tally {
	q := newTally(t)
	q.mgr = watch.WithConfigMaps(q.mgr)
	q.cluster.Object("example.org/v1", "Node", "default", "fenced").Patch(t,
		`{"spec":{"forProvider":{"oneRef":null,"textRef":{"name":"fence","key":"id"}}}}`)
	fence := q.configMap("fence", "", "")
	q.moveFence = func(to string) { fence.Patch(t, `{"data":{"id":"`+to+`"}}`) }
	return q
}

func (q *tally) configMap(name, metadata, data string) rig.Object {
	return q.cluster.Create(q.t,
		fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: %s, %s}, data: {%s}}", name, metadata, data))[0]
}

func TestOnlyTheKeyThatIsReadWakes(t *testing.T) {
	t.Parallel()
	q := newConfigMapTally(t)
	q.node("waits", "", "textRef: {name: a, key: id}")
	q.node("other", "", "textRef: {name: a, key: other}")
	q.node("selects", "", "textSelector: {matchLabels: {team: red}, key: id}")
	q.node("literal", "", "text: 1, textRef: {name: a, key: id}")
	q.start()

	var a rig.Object
	q.play([]step{
		{"appears", func() { a = q.configMap("a", "", "") }, "other waits"},
		{"gets the key", func() { a.Patch(t, `{"data":{"id":"7"}}`) }, "waits"},
		{"changes elsewhere", func() { a.Patch(t, `{"metadata":{"annotations":{"x":"y"}},"data":{"third":"3"}}`) }, ""},
		{"comes to match", func() { a.Patch(t, `{"metadata":{"labels":{"team":"red"}}}`) }, "selects"},
		{"changes the key", func() { a.Patch(t, `{"data":{"id":"8"}}`) }, "selects waits"},
		{"goes", func() { a.Delete(t) }, "other selects waits"},
	})
}

// It measures the whole process, and so does not run in parallel.
func TestOtherConfigMapsAreNotHeld(t *testing.T) {
	const count, size = 250, 200 << 10
	q := newConfigMapTally(t)
	fill := func(prefix string) {
		text := strings.Repeat("x", size)
		for i := range count / 2 {
			// As kubectl apply leaves it.
			applied := metav1.ObjectMeta{
				Namespace: "default", Name: fmt.Sprint(prefix, i), Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: text},
			}
			rig.Must(t, q.cluster.Client.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: applied, Data: map[string]string{"page": text}}))
		}
	}
	fill("listed")
	before := heap()
	q.start()
	fill("watched")
	q.configMap("last", "", `id: "7"`)
	q.node("x", "", "textRef: {name: last, key: id}")
	rig.Eventually(t, func() error {
		n := &kinds.Node{}
		if err := q.mgr.GetClient().Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "x"}, n); err != nil {
			return err
		}
		return n.ResolveReferences(t.Context(), q.mgr.GetClient())
	})
	ours := heap() - before

	control := &metav1.PartialObjectMetadataList{}
	control.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("ConfigMapList"))
	rig.Must(t, q.mgr.GetCache().List(t.Context(), control))
	if !slices.ContainsFunc(control.Items, func(m metav1.PartialObjectMetadata) bool { return m.Name == "last" }) {
		t.Fatal("the control has not listed them")
	}
	theirs := heap() - before - ours
	t.Logf("the watch holds %.1f MiB, and a cache of metadata %.1f MiB", ours/(1<<20), theirs/(1<<20))
	if ours > count*size/10 || theirs < count*size/2 {
		t.Error("the watch holds their data, or the control does not")
	}
}
