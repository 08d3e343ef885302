package resolvers

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const targets = 1000

// reader gives a cache a scheme.
type reader struct {
	cache  client.Reader
	scheme *runtime.Scheme
}

func (r *reader) Scheme() *runtime.Scheme { return r.scheme }

func (r *reader) Get(ctx context.Context, key client.ObjectKey, o client.Object, opts ...client.GetOption) error {
	return r.cache.Get(ctx, key, o, opts...)
}

func (r *reader) List(ctx context.Context, l client.ObjectList, opts ...client.ListOption) error {
	return r.cache.List(ctx, l, opts...)
}

// subnets stands in for the API server, which is never dialled.
type subnets struct{}

func (subnets) IsWatchListSemanticsUnSupported() bool { return true }

func (subnets) Watch(metav1.ListOptions) (watch.Interface, error) { return watch.NewFake(), nil }

func (subnets) List(metav1.ListOptions) (runtime.Object, error) {
	list := &SubnetList{Items: make([]Subnet, targets)}
	for i := range list.Items {
		s, id := &list.Items[i], fmt.Sprintf("subnet-%017d", i)
		s.Name, s.Labels = name(i), map[string]string{"tier": "web"}
		meta.SetExternalName(s, id)
		s.Status.SetConditions(xpv2.Available(), xpv2.ReconcileSuccess())
		s.Spec.ForProvider = SubnetFields{
			CidrBlock: new("10.0.0.0/24"), Public: new(true), Region: new("eu-west-1"),
			VPCID: new("vpc-1"), Tags: map[string]*string{"team": new("web")},
		}
		s.Status.AtProvider = s.Spec.ForProvider
		s.Status.AtProvider.ID, s.Status.AtProvider.Arn, s.Status.AtProvider.OwnerID = &id, new("arn:example:"+id), new("123456789012")
	}
	return list, nil
}

func name(i int) string { return fmt.Sprintf("web-%04d", i) }

func newReader(b *testing.B, neverCopy bool) *reader {
	b.Helper()
	gv := schema.GroupVersion{Group: "example.org", Version: "v1"}
	scheme, mapper := runtime.NewScheme(), kmeta.NewDefaultRESTMapper(nil)
	scheme.AddKnownTypes(gv, &Subnet{}, &SubnetList{})
	mapper.Add(gv.WithKind("Subnet"), kmeta.RESTScopeRoot)
	c, err := cache.New(&rest.Config{Host: "127.0.0.1"}, cache.Options{
		Scheme: scheme, Mapper: mapper, DefaultUnsafeDisableDeepCopy: &neverCopy,
		NewInformer: func(
			_ toolscache.ListerWatcher, o runtime.Object, resync time.Duration, indexers toolscache.Indexers,
		) toolscache.SharedIndexInformer {
			return toolscache.NewSharedIndexInformer(subnets{}, o, resync, indexers)
		},
	})
	if err == nil {
		_, err = c.GetInformer(b.Context(), &Subnet{})
	}
	if err != nil {
		b.Fatal(err)
	}
	ctx := b.Context()
	go c.Start(ctx) //nolint:errcheck // It fails only when started twice.
	if !c.WaitForCacheSync(ctx) {
		b.Fatal("the cache did not fill")
	}
	return &reader{cache: c, scheme: scheme}
}

type resolver func(*ServerFields, context.Context, client.Reader, xpresource.Managed) error

func BenchmarkResolve(b *testing.B) {
	// With a cache that copies for neither side, what is left is the extraction.
	usual, neverCopies := newReader(b, false), newReader(b, true)
	refs := make([]xpv2.Reference, 100)
	for i := range refs {
		refs[i].Name = name(i)
	}
	web := &xpv2.Selector{MatchLabels: map[string]string{"tier": "web"}}
	for _, bc := range []struct {
		name            string
		reader          *reader
		fields          ServerFields
		stock, typedref resolver
		values          int
	}{
		{"one", usual, ServerFields{IDRef: &refs[0]}, (*ServerFields).stockOne, (*ServerFields).typedrefOne, 1},
		{"hundred", usual, ServerFields{IDsRefs: refs}, (*ServerFields).stockMany, (*ServerFields).typedrefMany, len(refs)},
		{"select-one", usual, ServerFields{IDSelector: web}, (*ServerFields).stockOne, (*ServerFields).typedrefOne, 1},
		{"select-all", usual, ServerFields{IDsSelector: web}, (*ServerFields).stockMany, (*ServerFields).typedrefMany, targets},
		{"attribute", neverCopies, ServerFields{ArnsRefs: refs}, (*ServerFields).stockArns, (*ServerFields).typedrefArns, len(refs)},
	} {
		run := func(resolve resolver) func(*testing.B) {
			return func(b *testing.B) {
				b.ReportAllocs()
				mg, ctx := &Server{}, b.Context()
				for b.Loop() {
					mg.ServerFields = bc.fields
					if err := resolve(&mg.ServerFields, ctx, bc.reader, mg); err != nil {
						b.Fatal(err)
					}
				}
				got := len(mg.IDs) + len(mg.Arns)
				if mg.ID != nil {
					got++
				}
				if got != bc.values {
					b.Fatalf("resolved %d values, want %d", got, bc.values)
				}
			}
		}
		b.Run(bc.name+"/stock", run(bc.stock))
		b.Run(bc.name+"/typedref", run(bc.typedref))
	}
}
