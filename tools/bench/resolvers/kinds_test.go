package resolvers

import (
	"context"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource/json"
	"github.com/pkg/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/pkg/resolve"
)

// uncalled supplies the methods that neither resolver calls.
type uncalled struct{ resource.Terraformed }

// GetManagementPolicies gives the default.
func (uncalled) GetManagementPolicies() xpv2.ManagementPolicies { return nil }

// GetTerraformResourceType is not that of a data source.
func (uncalled) GetTerraformResourceType() string { return "example_subnet" }

// Subnet is a small target. A larger one would favour typedref.
type Subnet struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	uncalled
	Spec struct {
		xpv2.ClusterManagedResourceSpec
		ForProvider SubnetFields
	}
	Status struct {
		xpv2.ManagedResourceStatus
		AtProvider SubnetFields
	}
}

type SubnetFields struct {
	Arn       *string            `tf:"arn,omitempty"`
	CidrBlock *string            `tf:"cidr_block,omitempty"`
	ID        *string            `tf:"id,omitempty"`
	OwnerID   *string            `tf:"owner_id,omitempty"`
	Public    *bool              `tf:"public,omitempty"`
	Region    *string            `tf:"region,omitempty"`
	Tags      map[string]*string `tf:"tags,omitempty"`
	VPCID     *string            `tf:"vpc_id,omitempty"`
}

func clone[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

func (f SubnetFields) deepCopy() SubnetFields {
	out := SubnetFields{
		clone(f.Arn), clone(f.CidrBlock), clone(f.ID), clone(f.OwnerID), clone(f.Public), clone(f.Region), maps.Clone(f.Tags), clone(f.VPCID),
	}
	for k, v := range out.Tags {
		out.Tags[k] = clone(v)
	}
	return out
}

func (s *Subnet) DeepCopyObject() runtime.Object {
	out := &Subnet{TypeMeta: s.TypeMeta}
	s.DeepCopyInto(&out.ObjectMeta)
	s.Spec.DeepCopyInto(&out.Spec.ClusterManagedResourceSpec)
	s.Status.DeepCopyInto(&out.Status.ManagedResourceStatus)
	out.Spec.ForProvider, out.Status.AtProvider = s.Spec.ForProvider.deepCopy(), s.Status.AtProvider.deepCopy()
	return out
}

func (s *Subnet) GetObservation() (map[string]any, error) {
	text, err := json.TFParser.Marshal(s.Status.AtProvider)
	if err != nil {
		return nil, err
	}
	fields := map[string]any{}
	return fields, json.TFParser.Unmarshal(text, &fields)
}

type SubnetList struct {
	metav1.TypeMeta
	metav1.ListMeta
	Items []Subnet
}

func (l *SubnetList) DeepCopyObject() runtime.Object {
	out := &SubnetList{TypeMeta: l.TypeMeta, ListMeta: l.ListMeta, Items: make([]Subnet, len(l.Items))}
	for i := range l.Items {
		out.Items[i] = *l.Items[i].DeepCopyObject().(*Subnet)
	}
	return out
}

func (l *SubnetList) GetItems() []xpresource.Managed {
	items := make([]xpresource.Managed, len(l.Items))
	for i := range l.Items {
		items[i] = &l.Items[i]
	}
	return items
}

// Server refers to subnets: to one and to many by name, and to many by ARN.
type Server struct {
	metav1.ObjectMeta
	uncalled
	ServerFields
}

type ServerFields struct {
	ID          *string
	IDRef       *xpv2.Reference
	IDSelector  *xpv2.Selector
	IDs         []*string
	IDsRefs     []xpv2.Reference
	IDsSelector *xpv2.Selector
	Arns        []*string
	ArnsRefs    []xpv2.Reference
}

var (
	toSubnet    = resolve.Kind("example.org", "v1", "Subnet")
	toSubnetArn = toSubnet.Attributes("arn")
)

// The methods come in pairs, one field each, so that no case pays for another.

func (f *ServerFields) typedrefOne(ctx context.Context, c client.Reader, mg xpresource.Managed) (err error) {
	for r := resolve.Begin(ctx, c, mg); r.Next(&err); {
		resolve.One(&r, "spec.forProvider.id", &f.ID, &f.IDRef, f.IDSelector, toSubnet)
	}
	return err
}

func (f *ServerFields) stockOne(ctx context.Context, c client.Reader, mg xpresource.Managed) error {
	rsp, err := reference.NewAPIResolver(c, mg).Resolve(ctx, reference.ResolutionRequest{
		CurrentValue: reference.FromPtrValue(f.ID), Extract: reference.ExternalName(), Namespace: mg.GetNamespace(),
		Reference: f.IDRef, Selector: f.IDSelector, To: reference.To{List: &SubnetList{}, Managed: &Subnet{}},
	})
	if err != nil {
		return errors.Wrap(err, "id")
	}
	f.ID, f.IDRef = reference.ToPtrValue(rsp.ResolvedValue), rsp.ResolvedReference
	return nil
}

func (f *ServerFields) typedrefMany(ctx context.Context, c client.Reader, mg xpresource.Managed) (err error) {
	for r := resolve.Begin(ctx, c, mg); r.Next(&err); {
		resolve.Set(&r, "spec.forProvider.ids", &f.IDs, &f.IDsRefs, f.IDsSelector, toSubnet)
	}
	return err
}

func (f *ServerFields) stockMany(ctx context.Context, c client.Reader, mg xpresource.Managed) error {
	return stockList(ctx, c, mg, &f.IDs, &f.IDsRefs, f.IDsSelector, reference.ExternalName())
}

func (f *ServerFields) typedrefArns(ctx context.Context, c client.Reader, mg xpresource.Managed) (err error) {
	for r := resolve.Begin(ctx, c, mg); r.Next(&err); {
		resolve.List(&r, "spec.forProvider.arns", &f.Arns, &f.ArnsRefs, (*xpv2.Selector)(nil), toSubnetArn)
	}
	return err
}

func (f *ServerFields) stockArns(ctx context.Context, c client.Reader, mg xpresource.Managed) error {
	return stockList(ctx, c, mg, &f.Arns, &f.ArnsRefs, nil, resource.ExtractParamPath("arn", true))
}

func stockList(
	ctx context.Context, c client.Reader, mg xpresource.Managed, values *[]*string,
	refs *[]xpv2.Reference, selector *xpv2.Selector, extract reference.ExtractValueFn,
) error {
	rsp, err := reference.NewAPIResolver(c, mg).ResolveMultiple(ctx, reference.MultiResolutionRequest{
		CurrentValues: reference.FromPtrValues(*values), Extract: extract, Namespace: mg.GetNamespace(),
		References: *refs, Selector: selector, To: reference.To{List: &SubnetList{}, Managed: &Subnet{}},
	})
	if err != nil {
		return errors.Wrap(err, "list")
	}
	*values, *refs = reference.ToPtrValues(rsp.ResolvedValues), rsp.ResolvedReferences
	return nil
}
