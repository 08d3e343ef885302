// Package kinds has a managed resource with every shape of reference, written
// as the generator would, for the tests of the run-time packages.
package kinds

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/pkg/resolve"
	"github.com/typedref/typedref/pkg/spec"
)

// Kind is that of a Node.
func Kind() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: "example.org", Version: "v1", Kind: "Node"}
}

// Scheme knows Node and NodeList.
func Scheme() *runtime.Scheme {
	s := runtime.NewScheme()
	s.AddKnownTypes(Kind().GroupVersion(), &Node{}, &NodeList{})
	return s
}

var (
	toNode      = resolve.Kind(Kind().Group, Kind().Version, Kind().Kind)
	toReadyNode = toNode.WaitReady()
	toEach      = toNode.Attributes("set[*]")
	toKey       = resolve.AnyOf(resolve.ConfigMap().Named("ConfigMap"))
)

// A Node refers to other Nodes by their external names.
type Node struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		// Following stands for the provider's default.
		Following   bool                    `json:"following,omitempty"`
		LooksUp     bool                    `json:"looksUp,omitempty"`
		ForProvider Fields                  `json:"forProvider"`
		Policies    xpv2.ManagementPolicies `json:"managementPolicies,omitempty"`
		References  []spec.Reference        `json:"references,omitempty"`
	} `json:"spec"`
	Status struct {
		xpv2.ConditionedStatus `json:",inline"`
		AtProvider             Fields `json:"atProvider,omitzero"`
	} `json:"status,omitzero"`
}

// Fields are those of a Node, and of each of its rules.
type Fields struct {
	Note string   `json:"note,omitempty"`
	Rule []Fields `json:"rule,omitempty" tf:"rule"`

	// Only spec.references can fill these.
	Plain  *int64   `json:"plain,omitempty" tf:"plain"`
	Plains []*int64 `json:"plains,omitempty" tf:"plains"`
	Phrase *string  `json:"phrase,omitempty" tf:"phrase"`

	One         *int64                    `json:"one,omitempty" tf:"one"`
	OneRef      *xpv2.NamespacedReference `json:"oneRef,omitempty"`
	OneSelector *xpv2.NamespacedSelector  `json:"oneSelector,omitempty"`

	Ready    *int64                    `json:"ready,omitempty" tf:"ready"`
	ReadyRef *xpv2.NamespacedReference `json:"readyRef,omitempty"`

	Set         []*int64                   `json:"set,omitempty" tf:"set"`
	SetRefs     []xpv2.NamespacedReference `json:"setRefs,omitempty"`
	SetSelector *xpv2.NamespacedSelector   `json:"setSelector,omitempty"`

	Join         *string                    `json:"join,omitempty" tf:"join"`
	JoinRefs     []xpv2.NamespacedReference `json:"joinRefs,omitempty"`
	JoinSelector *xpv2.NamespacedSelector   `json:"joinSelector,omitempty"`

	More         []*int64                   `json:"more,omitempty" tf:"more"`
	MoreRefs     []xpv2.NamespacedReference `json:"moreRefs,omitempty"`
	MoreSelector *xpv2.NamespacedSelector   `json:"moreSelector,omitempty"`

	Each         []*int64                   `json:"each,omitempty" tf:"each"`
	EachRefs     []xpv2.NamespacedReference `json:"eachRefs,omitempty"`
	EachSelector *xpv2.NamespacedSelector   `json:"eachSelector,omitempty"`

	Text         *int64        `json:"text,omitempty" tf:"text"`
	TextRef      *KeyReference `json:"textRef,omitempty"`
	TextSelector *KeySelector  `json:"textSelector,omitempty"`

	Keys     map[string]*int64                    `json:"keys,omitempty" tf:"keys"`
	KeysRefs map[string]*xpv2.NamespacedReference `json:"keysRefs,omitempty"`
}

func (f *Fields) appends(r *resolve.Pass, path string, at ...resolve.Step) {
	resolve.Append(r, path+"more", &f.More, &f.MoreRefs, f.MoreSelector, toNode, at...)
}

func (f *Fields) references(r *resolve.Pass, path string, at ...resolve.Step) {
	resolve.One(r, path+"one", &f.One, &f.OneRef, f.OneSelector, toNode, at...)
	resolve.One(r, path+"ready", &f.Ready, &f.ReadyRef, (*xpv2.NamespacedSelector)(nil), toReadyNode, at...)
	resolve.Set(r, path+"set", &f.Set, &f.SetRefs, f.SetSelector, toNode, at...)
	resolve.Join(r, path+"join", &f.Join, &f.JoinRefs, f.JoinSelector, toNode, "+", at...)
	resolve.Map(r, path+"keys", &f.Keys, &f.KeysRefs, toNode, at...)
	resolve.List(r, path+"each", &f.Each, &f.EachRefs, f.EachSelector, toEach, at...)
	resolve.One(r, path+"text", &f.Text, &f.TextRef, f.TextSelector, toKey, at...)
	f.appends(r, path, at...)
}

func (n *Node) visit(r resolve.Pass, each func(*Fields, *resolve.Pass, string, ...resolve.Step)) (err error) {
	for r.Next(&err) {
		each(&n.Spec.ForProvider, &r, "spec.forProvider.")
		for i := range n.Spec.ForProvider.Rule {
			each(&n.Spec.ForProvider.Rule[i], &r, "spec.forProvider.rule[].", resolve.Index(i))
		}
		resolve.Declared(&r)
	}
	return err
}

// ResolveReferences resolves every field.
func (n *Node) ResolveReferences(ctx context.Context, c client.Reader) error {
	if n.Spec.Following {
		return n.visit(resolve.BeginFollowing(ctx, c, n), (*Fields).references)
	}
	return n.visit(resolve.Begin(ctx, c, n), (*Fields).references)
}

// GetTerraformResourceType makes a data source of a Node that says so.
func (n *Node) GetTerraformResourceType() string {
	if n.Spec.LooksUp {
		return "data.example_node"
	}
	return "example_node"
}

// ReferencedKinds is for the order of deletion.
func (*Node) ReferencedKinds() []string {
	return []string{Kind().GroupKind().String()}
}

// DeclaredReferences returns spec.references, beside which a Node has others.
func (n *Node) DeclaredReferences() (all []spec.Reference, only bool) {
	return n.Spec.References, false
}

// Sent returns what Terraform gets, but for the values of spec.references.
func (n *Node) Sent() (Fields, error) {
	n = n.deepCopy()
	err := n.visit(resolve.Merge(n), (*Fields).appends)
	return n.Spec.ForProvider.values(), err
}

func (f Fields) values() Fields {
	out := Fields{One: f.One, Ready: f.Ready, Set: f.Set, Join: f.Join, More: f.More, Each: f.Each, Text: f.Text, Keys: f.Keys}
	out.Plain, out.Plains, out.Phrase = f.Plain, f.Plains, f.Phrase
	for _, r := range f.Rule {
		out.Rule = append(out.Rule, r.values())
	}
	return out
}

func clone[T Node | NodeList](v *T) *T {
	out := new(T)
	text, _ := json.Marshal(v) // Both types go to JSON and back.
	_ = json.Unmarshal(text, out)
	return out
}

// deepCopy keeps the empty lists and maps of the spec, as a generated one does.
func (n *Node) deepCopy() *Node {
	out := clone(n)
	out.Spec.ForProvider.copyEmpties(n.Spec.ForProvider)
	return out
}

func (f *Fields) copyEmpties(from Fields) {
	for field, value := range reflect.ValueOf(from).Fields() {
		switch to := reflect.ValueOf(f).Elem().FieldByIndex(field.Index); {
		case value.IsZero() || !to.IsZero():
		case value.Kind() == reflect.Slice:
			to.Set(reflect.MakeSlice(field.Type, 0, 0))
		case value.Kind() == reflect.Map:
			to.Set(reflect.MakeMap(field.Type))
		}
	}
	for i := range f.Rule {
		f.Rule[i].copyEmpties(from.Rule[i])
	}
}

// These make a Node a managed resource.

func (n *Node) DeepCopyObject() runtime.Object                   { return n.deepCopy() }
func (n *Node) GetCondition(t xpv2.ConditionType) xpv2.Condition { return n.Status.GetCondition(t) }
func (n *Node) SetConditions(c ...xpv2.Condition)                { n.Status.SetConditions(c...) }
func (n *Node) GetManagementPolicies() xpv2.ManagementPolicies   { return n.Spec.Policies }
func (n *Node) SetManagementPolicies(p xpv2.ManagementPolicies)  { n.Spec.Policies = p }

// A NodeList is a list of Nodes.
type NodeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []Node `json:"items"`
}

func (l *NodeList) DeepCopyObject() runtime.Object { return clone(l) }

func (l *NodeList) GetItems() []resource.Managed {
	items := make([]resource.Managed, len(l.Items))
	for i := range l.Items {
		items[i] = &l.Items[i]
	}
	return items
}
