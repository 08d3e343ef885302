package resolvers

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/pkg/resolve/persist"
)

// A Stored is a small object as an API server returns it. A larger one would
// favour typedref.
type Stored struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	xpv2.ManagedResourceStatus
	Spec   xpv2.ClusterManagedResourceSpec
	Fields ServerFields
	Ours   bool
}

func (*Stored) GetManagementPolicies() xpv2.ManagementPolicies { return nil }
func (*Stored) SetManagementPolicies(xpv2.ManagementPolicies)  {}

func (s *Stored) DeepCopyObject() runtime.Object {
	out := &Stored{TypeMeta: s.TypeMeta, Ours: s.Ours}
	s.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	s.ManagedResourceStatus.DeepCopyInto(&out.ManagedResourceStatus)
	s.Spec.DeepCopyInto(&out.Spec)
	out.Fields = ServerFields{IDs: slices.Clone(s.Fields.IDs), IDsRefs: slices.Clone(s.Fields.IDsRefs)}
	for i, id := range out.Fields.IDs {
		out.Fields.IDs[i] = clone(id)
	}
	return out
}

func (s *Stored) ResolveReferences(ctx context.Context, c client.Reader) error {
	if s.Ours {
		return s.Fields.typedrefMany(ctx, c, s)
	}
	return s.Fields.stockMany(ctx, c, s)
}

// storing counts what would be requests, and reads from the cache.
type storing struct {
	client.Client
	cache    *reader
	requests int
}

func (s *storing) Scheme() *runtime.Scheme { return s.cache.scheme }

func (s *storing) Get(ctx context.Context, key client.ObjectKey, o client.Object, opts ...client.GetOption) error {
	return s.cache.Get(ctx, key, o, opts...)
}

func (s *storing) Patch(context.Context, client.Object, client.Patch, ...client.PatchOption) error {
	s.requests++
	return nil
}

func newStored(references int, ours bool) *Stored {
	s := &Stored{Ours: ours}
	s.Name, s.UID, s.Finalizers = "web", "0a1b2c3d", []string{managed.FinalizerName}
	meta.SetExternalName(s, "i-0123456789")
	s.SetConditions(xpv2.Available(), xpv2.ReconcileSuccess())
	for i := range references {
		s.Fields.IDsRefs = append(s.Fields.IDsRefs, xpv2.Reference{Name: name(i)})
	}
	for manager, fields := range map[string]string{
		"kubectl": `{"f:spec":{"f:forProvider":{"f:region":{},"f:idsRefs":{}}}}`,
		"provider": `{"f:metadata":{"f:annotations":{".":{},` +
			`"f:crossplane.io/external-name":{}},"f:finalizers":{}},"f:status":{"f:conditions":{}}}`,
		"typedref.github.io/resolver": `{"f:spec":{"f:forProvider":{"f:ids":{}}}}`,
	} {
		s.ManagedFields = append(s.ManagedFields, metav1.ManagedFieldsEntry{Manager: manager, FieldsV1: &metav1.FieldsV1{Raw: []byte(fields)}})
	}
	return s
}

// BenchmarkSettled runs all that a reconciler calls for an object that needs no
// change. typedref also reads each target, and makes the condition.
func BenchmarkSettled(b *testing.B) {
	c := &storing{cache: newReader(b, false)}
	for _, references := range []int{2, 100} {
		for side, r := range map[string]managed.ReferenceResolver{
			"stock": managed.NewAPISimpleReferenceResolver(c), "typedref": persist.NewResolver(c),
		} {
			b.Run(fmt.Sprint(references, "/", side), func(b *testing.B) {
				s := newStored(references, side == "typedref")
				var mg xpresource.Managed = s
				if err := s.ResolveReferences(b.Context(), c); err != nil {
					b.Fatal(err)
				}
				if err := r.ResolveReferences(b.Context(), mg); err != nil {
					b.Fatal(err)
				}
				c.requests = 0
				for b.Loop() {
					if err := r.ResolveReferences(b.Context(), mg); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(c.requests)/float64(b.N), "requests/op")
				message := s.GetCondition("References").Message
				if len(s.Fields.IDs) != references ||
					s.Ours != strings.Contains(message, "from Subnet") {
					b.Fatalf("%d values, and the condition %q", len(s.Fields.IDs), message)
				}
			})
		}
	}
}
