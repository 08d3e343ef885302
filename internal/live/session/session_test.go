package session_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/testkit/kinds"
)

const referencedFields = "ReferencedFields"

// cluster has one target, whose name is a and whose value is 7.
func cluster() client.Client {
	target := &kinds.Node{}
	target.Name, target.Namespace = "a", "team"
	meta.SetExternalName(target, "7")
	return fake.NewClientBuilder().WithScheme(kinds.Scheme()).WithObjects(target).Build()
}

func referrer(target string) *kinds.Node {
	n := &kinds.Node{}
	n.Name, n.Namespace, n.Spec.Following = "n", "team", true
	n.Spec.ForProvider.OneRef = &xpv2.NamespacedReference{Name: target}
	return n
}

// visit resolves an object at a time, and returns its condition References.
func visit(t *testing.T, n *kinds.Node, now time.Time) xpv2.Condition {
	t.Helper()
	s := session.New(n, session.Reporting)
	err := s.Run(t.Context(), cluster())
	if err == nil {
		err = s.Save()
	}
	n.SetConditions(s.Conditions(err, now)...)
	return n.GetCondition(session.ConditionType)
}

func TestTheConditionsSayWhatWasResolved(t *testing.T) {
	n := referrer("a")
	n.Spec.ForProvider.Rule = []kinds.Fields{n.Spec.ForProvider, n.Spec.ForProvider}
	got := visit(t, n, time.Now())
	if got.Status != corev1.ConditionTrue || !strings.HasPrefix(got.Message, `spec.forProvider.one: 7 from Node "`) {
		t.Errorf("References is %+v", got)
	}
	const fields = "spec.forProvider.one,spec.forProvider.rule"
	if got := n.GetCondition(referencedFields).Reason; got != fields {
		t.Errorf("the fields are %q", got)
	}

	n.Spec.ForProvider.SetRefs = []xpv2.NamespacedReference{{Name: "absent"}}
	if got := visit(t, n, time.Now()); got.Status != corev1.ConditionFalse || got.Reason != "Unresolved" {
		t.Errorf("with a missing target, References is %+v", got)
	}
	if got := n.GetCondition(referencedFields).Reason; got != fields {
		t.Errorf("an object that is stopped has the fields %q", got)
	}
}

func TestAnObjectWithoutReferencesGetsNoCondition(t *testing.T) {
	n := &kinds.Node{}
	visit(t, n, time.Now())
	if len(n.Status.Conditions) > 0 {
		t.Errorf("got %+v", n.Status.Conditions)
	}
}

func TestABadAnnotationIsReported(t *testing.T) {
	n := referrer("a")
	n.Annotations = map[string]string{decide.FollowAnnotation: "maybe"}
	if got := visit(t, n, time.Now()); got.Reason != "InvalidAnnotation" || !strings.Contains(got.Message, `"maybe"`) {
		t.Errorf("got %+v", got)
	}
	if got := n.GetCondition(referencedFields).Reason; got != "spec.forProvider.one" {
		t.Errorf("the fields are %q", got)
	}
}

// replaced has lost its reference and its record to kubectl replace. Only status is left.
func replaced(conditions ...xpv2.Condition) *kinds.Node {
	n := referrer("a")
	n.Spec.ForProvider.OneRef, n.Status.AtProvider.One = nil, new(int64(7))
	n.SetConditions(conditions...)
	return n
}

func TestARemovedReferenceIsKnownFromStatusAlone(t *testing.T) {
	references := func(message string) xpv2.Condition {
		return xpv2.Condition{Type: session.ConditionType, Status: corev1.ConditionTrue, Reason: "Resolved", Message: message}
	}
	listed := func(fields xpv2.ConditionReason) xpv2.Condition {
		return xpv2.Condition{Type: referencedFields, Status: corev1.ConditionTrue, Reason: fields}
	}
	const line, others = `spec.forProvider.one: 7 from Node "a"`, "\nother fields with references: spec.forProvider.join, spec.forProvider.one"
	for name, c := range map[string]struct {
		object *kinds.Node
		want   xpv2.ConditionReason
	}{
		"by the list, whatever the message": {replaced(references("in other words"), listed("spec.forProvider.one")), "Removing"},
		"not by the message beside a list":  {replaced(references(line), listed("None")), "NoReferences"},
		"by the release's line":             {replaced(references(line)), "Removing"},
		"by the release's other fields":     {replaced(references("spec.forProvider.set: 8" + others)), "Removing"},
		"not by the release's other line":   {replaced(references("spec.forProvider.set: 8")), "NoReferences"},
	} {
		if got := visit(t, c.object, time.Now()); got.Reason != c.want {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
}

func TestARemovalThatLastsIsNotRemoved(t *testing.T) {
	n, start := referrer("a"), time.Now()
	visit(t, n, start)
	n.Spec.ForProvider.OneRef, n.Status.AtProvider.One = nil, new(int64(7))

	var reasons []xpv2.ConditionReason
	for _, after := range []time.Duration{0, session.RemovalTime - time.Second, session.RemovalTime, time.Hour} {
		reasons = append(reasons, visit(t, n, start.Add(after)).Reason)
	}
	if !slices.Equal(reasons, []xpv2.ConditionReason{"Removing", "Removing", "NotRemoved", "NotRemoved"}) {
		t.Errorf("got %q", reasons)
	}
}

func TestASurveyFindsLinksAndChangesNothing(t *testing.T) {
	n := referrer("a")
	n.Spec.ForProvider.SetSelector = &xpv2.NamespacedSelector{MatchLabels: map[string]string{"tier": "web"}}
	links, err := session.Survey(t.Context(), kinds.Scheme(), n)
	if err != nil || len(links) != 3 {
		t.Fatalf("got %+v, %v", links, err)
	}
	named, selected, held := links[0], links[1], links[2]
	if named.Name != "a" || named.Reads == nil || selected.Selection.Labels["tier"] != "web" || selected.Reads == nil {
		t.Errorf("the object waits for %+v and %+v", named, selected)
	}
	if held.Name != "a" || held.Reads != nil {
		t.Errorf("the object holds %+v", held)
	}
	if n.Annotations[record.Annotation] != "" || n.Spec.ForProvider.One != nil {
		t.Errorf("the object became %+v", n)
	}
}

// A handWritten kind has a resolver of the test's choosing.
type handWritten struct {
	kinds.Node
	resolve func(client.Reader) error
}

func (h *handWritten) DeepCopyObject() runtime.Object { return &handWritten{resolve: h.resolve} }

func (h *handWritten) ResolveReferences(_ context.Context, c client.Reader) error {
	return h.resolve(c)
}

func TestAPanicInASurveyIsReported(t *testing.T) {
	_, err := session.Survey(t.Context(), kinds.Scheme(), &handWritten{resolve: func(client.Reader) error { panic("a mistake") }})
	if err == nil || !strings.Contains(err.Error(), "panicked: a mistake") || !strings.Contains(err.Error(), "session_test.go") {
		t.Errorf("got %v, want the panic and its place", err)
	}
}

func TestTheReaderBringsTheSessionForItsObjectAlone(t *testing.T) {
	h := &handWritten{}
	s := session.New(h, session.Quiet)
	var own, other *session.Session
	var isClient bool
	h.resolve = func(c client.Reader) error {
		own, _ = session.From(c, h)
		other, _ = session.From(c, referrer("a"))
		_, isClient = c.(client.Client)
		return nil
	}
	if err := s.Run(t.Context(), cluster()); err != nil || own != s || other != nil || !isClient {
		t.Errorf("the object got %p, want %p; another got %p; a whole client: %t; error: %v", own, s, other, isClient, err)
	}
}

func TestDoesGoesByThePolicies(t *testing.T) {
	n := &kinds.Node{}
	byDefault := session.Does(n, xpv2.ManagementActionUpdate)
	n.Spec.Policies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
	updates, observes := session.Does(n, xpv2.ManagementActionUpdate), session.Does(n, xpv2.ManagementActionObserve)
	n.Annotations = map[string]string{meta.AnnotationKeyReconciliationPaused: "true"}
	if paused := session.Does(n, xpv2.ManagementActionObserve); !byDefault || updates || !observes || paused {
		t.Errorf("by default %t; under Observe it updates %t and observes %t; paused %t", byDefault, updates, observes, paused)
	}
}

// Objects keep the annotation, so its spelling is a stored format.
func TestAMarkNamesTheKindThatRefers(t *testing.T) {
	const stored = "typedref.github.io/referrer-f947294017f1c193"
	target := &kinds.Node{}
	target.Annotations = map[string]string{stored: "Node.example.org", "typedref.github.io/refresh": "1"}
	key, value := session.Mark(kinds.Kind().GroupKind())
	if key != stored || value != target.Annotations[stored] {
		t.Errorf("the mark is %s: %s", key, value)
	}
	if got := session.Marks(target); len(got) != 1 || got[0] != kinds.Kind().GroupKind() {
		t.Errorf("got %v", got)
	}
}
