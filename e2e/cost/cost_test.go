package cost

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"

	"github.com/typedref/typedref/e2e/rig"
)

var objects = flag.Int("objects", 1000, "how many objects each mode makes")

const group = "cloud.acme.m.crossplane.io"

func BenchmarkSideBySide(b *testing.B) {
	for _, m := range []struct {
		name  string
		build func(*testing.B) mode
	}{
		{"direct", direct}, {"direct-unused-references", withUnusedReferences},
		{"in-process", inProcess}, {"shared-plugin", sharedPlugin}, {"cli", cli},
	} {
		b.Run(m.name, func(b *testing.B) { measure(b, m.build(b), *objects, 100) })
	}
}

// BenchmarkScale has a rate of reconciles that limits nothing.
func BenchmarkScale(b *testing.B) {
	for _, n := range []int{*objects, 10 * *objects} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { measure(b, direct(b), n, 500) })
	}
}

func measure(b *testing.B, m mode, n, rate int) {
	c := rig.Start(b)
	c.InstallCRDs(b, filepath.Join(m.module, "package", "crds"))
	endpoint := c.StartAcmeAPI(b, example())
	binary := rig.Build(b, m.module, "./cmd/provider")

	servers := make([]rig.Object, n)
	for i := range servers {
		const manifest = "{apiVersion: %s/v1alpha1, kind: Server, metadata: {namespace: default, name: s%d}, spec: {forProvider: {name: s%[2]d}}}"
		servers[i] = c.Create(b, fmt.Sprintf(manifest, group, i))[0]
	}
	ready := countReady(b, c)

	began := time.Now()
	p := c.Run(b, binary, m.env, "--endpoint="+endpoint, "--poll=24h", fmt.Sprint("--max-reconcile-rate=", rate))
	peak := 0
	for ready.Load() < int64(n) {
		if !p.Running() || time.Since(began) > time.Hour {
			b.Fatalf("%d of %d objects are Ready", ready.Load(), n)
		}
		peak = max(peak, p.Memory())
		time.Sleep(time.Second)
	}
	b.ReportMetric(time.Since(began).Seconds(), "s-to-Ready")
	p.WaitQuiet(b)
	b.ReportMetric(milliseconds(p.CPU())/float64(n), "CPU-ms/creation")

	sample, rounds := servers[:min(n, 1000)], 5
	if m.isSlow {
		sample, rounds = servers[:min(n, 100)], 1
	}
	b.ReportMetric(milliseconds(p.IdleCost(b, sample, rounds)), "CPU-ms/idle")
	b.ReportMetric(float64(p.Memory())/1e6, "MB-at-rest")
	b.ReportMetric(float64(max(peak, p.Memory()))/1e6, "MB-peak")
	b.ReportMetric(0, "ns/op")
}

func milliseconds(d time.Duration) float64 {
	return d.Seconds() * 1000
}

// countReady counts the Servers that have been Ready and Synced.
func countReady(b *testing.B, c *rig.Cluster) *atomic.Int64 {
	servers := schema.GroupVersionResource{Group: group, Version: "v1alpha1", Resource: "servers"}
	informer := dynamicinformer.NewFilteredDynamicInformer(dynamic.NewForConfigOrDie(c.Config), servers, "", 0, nil, nil).Informer()
	count, seen := &atomic.Int64{}, map[string]bool{}
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, now any) {
		if u := now.(*unstructured.Unstructured); !seen[u.GetName()] && rig.Ready(u) == nil {
			seen[u.GetName()] = true
			count.Add(1)
		}
	}})
	rig.Must(b, err)

	ctx, stop := context.WithCancel(b.Context())
	b.Cleanup(stop)
	go informer.RunWithContext(ctx)
	cache.WaitForCacheSync(ctx.Done(), informer.HasSynced)
	return count
}
