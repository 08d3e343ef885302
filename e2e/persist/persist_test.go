package persist

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/typedref/typedref/e2e/rig"
	org "github.com/typedref/typedref/examples/provider-github/apis/cluster/org/v1alpha1"
	"github.com/typedref/typedref/pkg/resolve/persist"
)

const (
	actors  = "spec.forProvider.bypassActors"
	actorID = actors + "[0].actorId"
	big     = "9007199254740993"
)

// A ruleset is one case's object. Its teams are labelled with its name.
type ruleset struct {
	rig.Object
	t       *testing.T
	cluster *rig.Cluster
	client  client.WithWatch
}

func (r ruleset) team(suffix, id string) rig.Object {
	return r.cluster.Create(r.t, fmt.Sprintf(`
apiVersion: org.github.crossplane.io/v1alpha1
kind: Team
metadata: {name: %s-%s, labels: {for: %[1]s}, annotations: {crossplane.io/external-name: %[3]q}}
spec: {forProvider: {name: x}}
`, r.Name, suffix, id))[0]
}

// apply applies a ruleset with one actor, or none. NAME is the ruleset's name.
func (r ruleset) apply(actor string, flags ...string) error {
	if actor != "" {
		actor = "bypassActors: [{actorType: Team, bypassMode: always, " + actor + "}]"
	}
	_, err := r.cluster.Kubectl(strings.ReplaceAll(`
apiVersion: org.github.crossplane.io/v1alpha1
kind: Ruleset
metadata: {name: NAME}
spec: {forProvider: {name: x, target: branch, enforcement: active, rules: [{deletion: true}], `+actor+`}}
`, "NAME", r.Name), append([]string{"apply", "-f", "-"}, flags...)...)
	return err
}

func (r ruleset) read() *org.Ruleset {
	mg := &org.Ruleset{}
	rig.Must(r.t, r.client.Get(r.t.Context(), client.ObjectKey{Name: r.Name}, mg))
	return mg
}

func (r ruleset) resolve() {
	r.t.Helper()
	rig.Must(r.t, persist.NewResolver(r.client).ResolveReferences(r.t.Context(), r.read()))
}

func (r ruleset) resolveWithStock() {
	r.t.Helper()
	mg := r.read()
	mg.SetGroupVersionKind(org.Ruleset_GroupVersionKind) // As a manager's cache does.
	rig.Must(r.t, managed.NewAPISimpleReferenceResolver(r.client).ResolveReferences(r.t.Context(), mg))
}

// intercepted returns r with a client that asks before each patch, counting from 1.
func (r ruleset) intercepted(allow func(n int) error) ruleset {
	n := 0
	r.client = interceptor.NewClient(r.client, interceptor.Funcs{
		Patch: func(ctx context.Context, c client.WithWatch, o client.Object, p client.Patch, opts ...client.PatchOption) error {
			n++
			if err := allow(n); err != nil {
				return err
			}
			return c.Patch(ctx, o, p, opts...)
		},
	})
	return r
}

func (r ruleset) expect(path, want string) {
	r.t.Helper()
	if got := r.Field(r.t, path); got != want {
		r.t.Fatalf("%s is %q, want %q", path, got, want)
	}
}

func (r ruleset) expectSettled() {
	r.t.Helper()
	r.intercepted(func(int) error { return errors.New("a settled object was written") }).resolve()
}

func TestReferencesInListsOfBlocks(t *testing.T) {
	cluster := rig.Start(t)
	cluster.InstallCRDs(t, rig.Path("examples", "provider-github", "package", "crds"))
	scheme := runtime.NewScheme()
	rig.Must(t, org.AddToScheme(scheme))
	c, err := client.NewWithWatch(cluster.Config, client.Options{Scheme: scheme})
	rig.Must(t, err)
	run := func(name string, f func(*testing.T, ruleset)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f(t, ruleset{cluster.Object(org.CRDGroupVersion.String(), "Ruleset", "", strings.ReplaceAll(name, " ", "-")), t, cluster, c})
		})
	}
	const (
		byName     = "actorIdRef: {name: NAME-b}"
		bySelector = "actorIdSelector: {matchLabels: {for: NAME}}"
		serverSide = "--server-side"
	)

	for name, flags := range map[string][2][]string{
		"client-side":                  {nil, nil},
		"server-side":                  {{serverSide}, {serverSide}},
		"client-side then server-side": {nil, {serverSide}},
	} {
		run("a selection survives "+name, func(t *testing.T, r ruleset) {
			r.team("b", big)
			rig.Must(t, r.apply(bySelector, flags[0]...))
			r.resolve()
			r.expect(actorID, big)
			r.expectSettled()
			r.team("a", "7") // A selector would choose this one now.
			for range 2 {
				rig.Must(t, r.apply(bySelector, flags[1]...))
				r.resolve()
				r.expect(actorID, big)
				r.expect(actors+"[0].actorIdRef", "")
				r.expectSettled()
			}
		})
	}

	run("a client-side apply that rounds a literal is refused", func(t *testing.T, r ruleset) {
		rig.Must(t, r.apply("actorId: 7"))
		rig.Must(t, r.apply("actorId: "+big))
		if r.Field(t, actorID) == big {
			t.Fatal("this kubectl does not round, so the refusal and its docs can go")
		}
		err := persist.NewResolver(c).ResolveReferences(t.Context(), r.read())
		if want := actorID + ": the manifest has " + big; err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %s", err, want)
		}
		rig.Must(t, r.apply("actorId: "+big, serverSide, "--force-conflicts"))
		r.expect(actorID, big)
		r.expectSettled()
	})

	run("a neighbour set by a patch is not taken for rounding", func(t *testing.T, r ruleset) {
		rig.Must(t, r.apply("actorId: "+big))
		r.expect(actorID, big)
		r.Patch(t, `{"spec":{"forProvider":{"bypassActors":[{"actorType":"Team","bypassMode":"always","actorId":9007199254740992}]}}}`)
		r.expectSettled()
	})

	run("an applier can still remove the list", func(t *testing.T, r ruleset) {
		r.team("b", "7")
		rig.Must(t, r.apply(byName, serverSide))
		r.resolve()
		rig.Must(t, r.apply("", serverSide))
		r.expect(actors, "")
		r.resolve()
		r.expect("metadata.annotations[typedref.github.io/filled]", "")
	})

	run("always follows its target through a re-apply", func(t *testing.T, r ruleset) {
		const always = "actorIdRef: {name: NAME-b, policy: {resolve: Always}}"
		team := r.team("b", "7")
		rig.Must(t, r.apply(always, serverSide))
		r.resolve()
		team.Delete(t)
		r.team("b", "8")
		rig.Must(t, r.apply(always, serverSide))
		r.resolve()
		r.expect(actorID, "8")
		r.expectSettled()
	})

	run("a concurrent edit wins", func(t *testing.T, r ruleset) {
		r.team("b", "7")
		rig.Must(t, r.apply(byName, serverSide))
		racing := r.intercepted(func(int) error { return r.apply("actorId: 5", serverSide) })
		if err := persist.NewResolver(racing.client).ResolveReferences(t.Context(), r.read()); !kerrors.IsConflict(err) {
			t.Fatalf("got %v, want a conflict", err)
		}
		r.expect(actorID, "5")
	})

	run("a lost second write is made up for", func(t *testing.T, r ruleset) {
		r.team("b", "7")
		rig.Must(t, r.apply(byName, serverSide))
		lost := errors.New("connection refused")
		failing := r.intercepted(func(n int) error { return map[int]error{2: lost}[n] })
		if err := persist.NewResolver(failing.client).ResolveReferences(t.Context(), r.read()); !errors.Is(err, lost) {
			t.Fatalf("got %v", err)
		}
		r.resolve()
		r.expect(actorID, "7")
		r.expectSettled()
		rig.Must(t, r.apply(byName, serverSide))
	})

	run("the stock resolver conflicts until ours runs", func(t *testing.T, r ruleset) {
		r.team("b", "7")
		rig.Must(t, r.apply(byName, serverSide))
		r.resolveWithStock()
		if err := r.apply(byName, serverSide); err == nil || !strings.Contains(err.Error(), "api-simple-reference-resolver") {
			t.Fatalf("the control gave %v, want a conflict", err)
		}
		r.resolve()
		r.expect(actorID, "7")
		r.expectSettled()
		rig.Must(t, r.apply(byName, serverSide))
		r.resolve()
		r.expect(actorID, "7")
	})
}
