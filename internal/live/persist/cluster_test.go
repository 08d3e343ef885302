package persist_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/internal/live/declared"
	"github.com/typedref/typedref/internal/live/persist"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/testkit/kinds"
)

const (
	resolved = "typedref.github.io/resolved"
	follow   = "typedref.github.io/follow"
	refresh  = "typedref.github.io/refresh"
)

// A cluster has one object with references, whose fields have owners as on an
// API server, and its targets.
type cluster struct {
	t      testing.TB
	client client.Client
	// provider is the client that the resolver has.
	provider client.Client
	resolver managed.ReferenceResolver
	key      client.ObjectKey
	// following is the provider's default.
	following bool
	// references is the inside of spec.references, as YAML.
	references string
	// generation counts the user's writes, which the fake client does not.
	generation int64

	targets map[client.ObjectKey]*kinds.Node
	// unreadable, when set, is the answer to every read of a target.
	unreadable     error
	reads, patches int
	events         []*corev1.Event
}

func newCluster(t testing.TB, targets ...string) *cluster {
	c := &cluster{t: t, key: client.ObjectKey{Namespace: "here", Name: "x"}, targets: map[client.ObjectKey]*kinds.Node{}}
	store := fake.NewClientBuilder().WithScheme(kinds.Scheme()).WithTypeConverters(managedfields.NewDeducedTypeConverter()).
		WithStatusSubresource(&kinds.Node{}).WithReturnManagedFields().Build()
	c.client, c.provider = store, interceptor.NewClient(store, interceptor.Funcs{
		Get: func(_ context.Context, _ client.WithWatch, key client.ObjectKey, o client.Object, _ ...client.GetOption) error {
			c.reads++
			if c.unreadable != nil {
				return c.unreadable
			} else if c.targets[key] == nil {
				return kerrors.NewNotFound(schema.GroupResource{Resource: "nodes"}, key.Name)
			}
			if u, ok := o.(*unstructured.Unstructured); ok {
				*u = configMapOf(c.targets[key])
			} else {
				*o.(*kinds.Node) = *c.targets[key]
			}
			return nil
		},
		List: func(_ context.Context, _ client.WithWatch, l client.ObjectList, opts ...client.ListOption) error {
			o := new(client.ListOptions).ApplyOptions(opts)
			for _, n := range c.targets {
				if n.Namespace != o.Namespace || !o.LabelSelector.Matches(labels.Set(n.Labels)) {
					continue
				}
				switch list := l.(type) {
				case *kinds.NodeList:
					list.Items = append(list.Items, *n)
				case *unstructured.UnstructuredList:
					list.Items = append(list.Items, configMapOf(n))
				}
			}
			c.reads++
			return c.unreadable
		},
		Patch: func(ctx context.Context, store client.WithWatch, o client.Object, p client.Patch, opts ...client.PatchOption) error {
			c.patches++
			if target := c.targets[client.ObjectKeyFromObject(o)]; target != nil && client.ObjectKeyFromObject(o) != c.key {
				annotations, _ := p.Data(o) // It is raw.
				return json.Unmarshal(annotations, target)
			}
			return store.Patch(ctx, o, p, opts...)
		},
		Create: func(_ context.Context, _ client.WithWatch, o client.Object, _ ...client.CreateOption) error {
			if !slices.ContainsFunc(c.events, func(e *corev1.Event) bool { return e.Name == o.GetName() }) {
				c.events = append(c.events, o.(*corev1.Event))
			}
			return nil
		},
	})
	c.restart()
	c.put(targets...)
	return c
}

// configMapOf gives each target a twin, which has its external name as the key id.
func configMapOf(n *kinds.Node) unstructured.Unstructured {
	u := unstructured.Unstructured{
		Object: map[string]any{"data": map[string]any{"id": meta.GetExternalName(n), "note": n.Spec.ForProvider.Note}},
	}
	u.SetNamespace(n.Namespace)
	u.SetName(n.Name)
	u.SetLabels(n.Labels)
	return u
}

// elementsOf returns the list in a target's status: its ID, and up to two more.
func elementsOf(id string) (texts []string) {
	n, err := strconv.ParseInt(id, 10, 64)
	for i := int64(0); err == nil && i < 1+n%3; i++ {
		texts = append(texts, strconv.FormatInt(n+i*1000, 10))
	}
	return texts
}

func (c *cluster) restart() {
	c.resolver = persist.NewResolver(c.provider, session.Reporting)
}

// put makes a target of each [namespace/]name=externalName[,team].
func (c *cluster) put(targets ...string) {
	for _, text := range targets {
		name, rest, _ := strings.Cut(text, "=")
		id, team, _ := strings.Cut(rest, ",")
		n := &kinds.Node{}
		n.Namespace, n.Name, _ = strings.Cut(name, "/")
		if n.Name == "" {
			n.Namespace, n.Name = "here", name
		}
		n.Labels = map[string]string{"team": team}
		meta.SetExternalName(n, id)
		c.must(json.Unmarshal([]byte("["+strings.Join(elementsOf(id), ",")+"]"), &n.Status.AtProvider.Set))
		c.targets[client.ObjectKeyFromObject(n)] = n
	}
}

func (c *cluster) target(name string) *kinds.Node {
	return c.targets[client.ObjectKey{Namespace: c.key.Namespace, Name: name}]
}

func (c *cluster) remove(name string) {
	delete(c.targets, client.ObjectKey{Namespace: c.key.Namespace, Name: name})
}

func (c *cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// manifest takes the inside of forProvider as YAML.
func (c *cluster) manifest(forProvider string) *unstructured.Unstructured {
	c.t.Helper()
	text, err := yaml.YAMLToJSON(fmt.Appendf(nil, `{apiVersion: example.org/v1, kind: Node, metadata: {namespace: `+
		`%s, name: %q}, spec: {following: %t, forProvider: {%s}, references: [%s]}}`,
		c.key.Namespace, c.key.Name, c.following, forProvider, c.references))
	c.must(err)
	u := &unstructured.Unstructured{}
	c.must(u.UnmarshalJSON(text))
	c.generation++
	return u
}

// apply is a server-side apply that forces conflicts, as GitOps tools do.
func (c *cluster) apply(forProvider string) {
	c.t.Helper()
	c.must(c.client.Apply(c.t.Context(), client.ApplyConfigurationFromUnstructured(c.manifest(forProvider)),
		client.FieldOwner("gitops"), client.ForceOwnership))
}

func (c *cluster) get() *kinds.Node {
	c.t.Helper()
	n := &kinds.Node{}
	c.must(c.client.Get(c.t.Context(), c.key, n))
	return n
}

func (c *cluster) update(manager string, change func(*kinds.Node)) {
	c.t.Helper()
	n := c.get()
	change(n)
	c.generation++
	c.must(c.client.Update(c.t.Context(), n, client.FieldOwner(manager)))
}

func (c *cluster) annotate(key, value string) {
	c.t.Helper()
	c.update("kubectl-annotate", func(n *kinds.Node) {
		meta.AddAnnotations(n, map[string]string{key: value})
		if value == "" {
			meta.RemoveAnnotations(n, key)
		}
	})
}

// editRule is kubectl edit of the first rule, which rounds the whole list.
func (c *cluster) editRule(change func(*kinds.Fields)) {
	c.t.Helper()
	c.update("kubectl-edit", func(n *kinds.Node) {
		change(&n.Spec.ForProvider.Rule[0])
		rounded := regexp.MustCompile(`[:,\[]\d{16,}`).ReplaceAllFunc([]byte(toJSON(n.Spec.ForProvider.Rule)), func(digits []byte) []byte {
			f, _ := strconv.ParseFloat(string(digits[1:]), 64)
			return strconv.AppendFloat(bytes.Clone(digits[:1]), f, 'f', -1, 64)
		})
		n.Spec.ForProvider.Rule = nil
		c.must(json.Unmarshal(rounded, &n.Spec.ForProvider.Rule))
	})
}

// copyTo creates a manifest under another key, with the object's annotations.
func (c *cluster) copyTo(key client.ObjectKey, forProvider string) {
	c.t.Helper()
	annotations := maps.Clone(c.get().Annotations)
	c.key, c.generation = key, 0
	c.apply(forProvider)
	c.update("kubectl-annotate", func(n *kinds.Node) { n.Annotations = annotations })
	c.generation = 1
}

// An outcome is one reconcile's.
type outcome struct {
	sent kinds.Fields
	// declared has the values of spec.references, by field.
	declared  map[string][]string
	condition xpv2.Condition
	err       error
}

// reconcile resolves, and stores status. The vendor takes what it is sent, and
// keeps what it has in the computed fields when they are empty.
func (c *cluster) reconcile(computed ...func(sent *kinds.Fields, has kinds.Fields)) (o outcome) {
	c.t.Helper()
	n := c.get()
	n.Generation = c.generation
	o.err = c.resolver.ResolveReferences(c.t.Context(), n)
	if o.err == nil {
		var err error
		o.sent, err = n.Sent()
		c.must(err)
		o.declared = c.declaredIn(n)
		has := n.Status.AtProvider
		n.Status.AtProvider = o.sent
		for _, keep := range computed {
			keep(&n.Status.AtProvider, has)
		}
	}
	o.condition = n.GetCondition("References")
	c.must(c.client.Status().Update(c.t.Context(), n, client.FieldOwner("provider")))
	return o
}

// declaredIn reads the record as the connector does.
func (c *cluster) declaredIn(n *kinds.Node) map[string][]string {
	c.t.Helper()
	all := map[string][]string{}
	for _, ref := range declared.Read(c.client.Scheme(), n) {
		values, isResolved := ref.Recorded(record.Read(n))
		if !isResolved {
			c.t.Fatalf("%s is not resolved, and there is no error: %s", ref.At, toJSON(n))
		}
		all[ref.At] = ref.Compose(values)
	}
	return all
}

// want reconciles until the vendor has answered. Terraform must get sent, and
// the condition must have the reason and the parts. Then nothing more is written.
func (c *cluster) want(sent, reason string, parts ...string) {
	c.t.Helper()
	first := c.reconcile()
	patches, o := c.patches, c.reconcile()
	c.must(first.err)
	c.must(o.err)
	if toJSON(first.sent) != sent || toJSON(o.sent) != sent {
		c.t.Fatalf("Terraform gets %s and then %s, want %s; the condition is %s", toJSON(first.sent), toJSON(o.sent), sent, toJSON(o.condition))
	}
	if string(o.condition.Reason) != reason {
		c.t.Fatalf("the condition is %s, want the reason %q", toJSON(o.condition), reason)
	}
	c.wantParts(o.condition.Message, parts...)
	if c.patches != patches {
		c.t.Fatal("a settled object was written")
	}
}

func (c *cluster) wantRefusal(parts ...string) {
	c.t.Helper()
	o := c.reconcile()
	if o.err == nil {
		c.t.Fatalf("Terraform gets %s, want an error", toJSON(o.sent))
	}
	c.wantParts(o.err.Error(), parts...)
	if o.condition.Status != corev1.ConditionFalse || o.condition.Message != o.err.Error() {
		c.t.Fatalf("the condition is %s", toJSON(o.condition))
	}
}

func (c *cluster) wantParts(text string, parts ...string) {
	c.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.t.Fatalf("%q lacks %q", text, part)
		}
	}
}

func toJSON[T any](v T) string {
	text, _ := json.Marshal(v) // The tests' types all encode.
	return string(text)
}
