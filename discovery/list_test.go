package discovery_test

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/path"
	sdkschema "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/discovery"
)

func setup() terraform.Setup {
	return terraform.Setup{Configuration: map[string]any{"endpoint": "mock", "not_in_the_schema": true}}
}

func query() discovery.Query {
	return discovery.Query{Resource: "acme_thing", Config: map[string]any{"region": "eu"}}
}

func things(ids ...int64) script {
	return func(c call) iter.Seq[list.ListResult] {
		return func(push func(list.ListResult) bool) {
			for _, id := range ids {
				if !push(c.result(id)) {
					return
				}
			}
		}
	}
}

// endless never looks at its limit or its context.
type endless struct {
	call    call
	pushed  int64
	stopped bool
}

func (e *endless) run(c call) iter.Seq[list.ListResult] {
	e.call = c
	return func(push func(list.ListResult) bool) {
		e.pushed = 1
		for ; push(c.result(e.pushed)); e.pushed++ {
		}
		e.stopped = true
	}
}

func (e *endless) wantStoppedAt(t *testing.T, n int64) {
	t.Helper()
	if !e.stopped || e.pushed != n || e.call.ctx.Err() == nil {
		t.Errorf("stopped is %t after %d results, with the context's error %v; want a stop after %d", e.stopped, e.pushed, e.call.ctx.Err(), n)
	}
}

func events(results iter.Seq2[discovery.Result, error]) (out []string) {
	for r, err := range results {
		for _, w := range r.Warnings {
			out = append(out, "warning: "+w)
		}
		if r.Manifest != nil {
			out = append(out, meta.GetExternalName(r.Manifest))
		}
		if err != nil {
			out = append(out, "error: "+err.Error())
		}
	}
	return out
}

func wantEvents(t *testing.T, results iter.Seq2[discovery.Result, error], prefixes ...string) {
	t.Helper()
	got := events(results)
	if !slices.EqualFunc(got, prefixes, func(got, want string) bool {
		return got == want || strings.Contains(want, ": ") && strings.HasPrefix(got, want)
	}) {
		t.Errorf("got  %q\nwant %q", got, prefixes)
	}
}

func TestEveryStyleOfListResource(t *testing.T) {
	const want = `---
apiVersion: acme.acme.upbound.io/v1alpha1
kind: Thing
metadata:
  name: thing-2iualb3eoqvp
  namespace: team
  annotations:
    crossplane.io/external-name: "9007199254740993"
    typedref.github.io/display-name: Thing
  labels:
    identity.typedref.github.io/id: "9007199254740993"
    tier: web
    typedref.github.io/discovered: "true"
    typedref.github.io/name: thing
spec:
  managementPolicies: [Observe]
  providerConfigRef:
    name: main
    kind: ProviderConfig
  forProvider:
    region: eu
# Discovered 1 object.
`
	for _, s := range []style{onResource, ownType, rawV5, rawV6} {
		t.Run(string(s), func(t *testing.T) {
			q := query()
			q.Namespace, q.ProviderConfig, q.Labels = "team", "ProviderConfig/main", map[string]string{"tier": "web"}
			var out strings.Builder
			err := discovery.Write(&out, io.Discard, discovery.List(t.Context(), newProvider(s, things(9007199254740993)), setup(), q))
			if diff := cmp.Diff(want, out.String()); err != nil || diff != "" {
				t.Errorf("%v\n%s", err, diff)
			}

			var e endless
			for range discovery.List(t.Context(), newProvider(s, e.run), setup(), q) {
				break
			}
			e.wantStoppedAt(t, 1)
			if e.call.Limit != 1_000_000 {
				t.Errorf("the provider got the limit %d", e.call.Limit)
			}
		})
	}
}

func TestLargeIDsAreExact(t *testing.T) {
	// The protocol sends some whole numbers as floats.
	p := newProvider(ownType, things(0, 12345678, 1<<53, 1<<53+1, 1<<62, 1<<63-1))
	wantEvents(t, discovery.List(t.Context(), p, setup(), query()), "0", "12345678",
		"9007199254740992", "9007199254740993", "4611686018427387904", "9223372036854775807")
}

func TestProviderGetsItsConfigAndLimit(t *testing.T) {
	var e endless
	q := query()
	q.Limit, q.Config["owner"] = 2, int64(9007199254740993)
	wantEvents(t, discovery.List(t.Context(), newProvider(ownType, e.run), setup(), q),
		"1", "2", "warning: acme_thing: stopped at the limit of 2")
	e.wantStoppedAt(t, 2)

	var owner int64
	e.call.Config.GetAttribute(t.Context(), path.Root("owner"), &owner)
	if e.call.Limit != 2 || e.call.endpoint != "mock" || owner != 9007199254740993 {
		t.Errorf("got the limit %d, the endpoint %q and the owner %d", e.call.Limit, e.call.endpoint, owner)
	}
}

func TestExternalNameIsTheProviders(t *testing.T) {
	p := newProvider(onResource, things(12345678))
	p.Resources["acme_thing"].ExternalName.GetExternalNameFn = func(state map[string]any) (string, error) {
		return fmt.Sprint(state["region"], "/", state["id"]), nil
	}
	wantEvents(t, discovery.List(t.Context(), p, setup(), query()), "eu/12345678")
}

func TestEndedContextIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var e endless
	var last error
	for _, last = range discovery.List(ctx, newProvider(ownType, e.run), setup(), query()) {
		cancel()
	}
	e.wantStoppedAt(t, 1)
	if !errors.Is(last, context.Canceled) {
		t.Errorf("got %v", last)
	}

	// This provider ends quietly when its context does.
	ctx, cancel = context.WithCancel(t.Context())
	defer cancel()
	p := newProvider(ownType, func(c call) iter.Seq[list.ListResult] {
		return func(push func(list.ListResult) bool) {
			push(c.result(1))
			cancel()
			<-c.ctx.Done()
		}
	})
	wantEvents(t, discovery.List(ctx, p, setup(), query()), "1", "error: acme_thing: the list is cut off after 1 object: context canceled")
	wantEvents(t, discovery.List(ctx, p, setup(), query()), "error: acme_thing: the list did not start")
}

func TestDiagnosticsAreSurfaced(t *testing.T) {
	p := newProvider(ownType, func(c call) iter.Seq[list.ListResult] {
		stale, bare := c.result(1), c.result(3)
		stale.Diagnostics.AddWarning("Stale", "From a\ncache.")
		bare.Resource = nil
		return slices.Values([]list.ListResult{
			stale,
			{Diagnostics: diag.Diagnostics{diag.NewWarningDiagnostic("Skipped one", "")}},
			{Diagnostics: diag.Diagnostics{diag.NewErrorDiagnostic("Denied", "No access.")}},
			{DisplayName: "no identity"},
			c.result(2), c.result(2), bare,
		})
	})
	s := setup()
	s.Configuration["endpoint"] = "old"
	results := discovery.List(t.Context(), p, s, query())
	wantEvents(t, results, "warning: acme_thing: Old endpoint",
		"warning: acme_thing: Stale: From a cache.", "1", "warning: acme_thing: Skipped one",
		"error: acme_thing: Denied: No access.", "error: acme_thing: Incomplete List Result",
		"2", "warning: acme_thing: Incomplete List Result", "3")

	var out strings.Builder
	if err := discovery.Write(&out, io.Discard, results); err == nil || !strings.Contains(out.String(), "\nincomplete: ") {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func TestMistakesStopTheListBeforeItStarts(t *testing.T) {
	const invalid = "error: acme_thing: the list's config is not valid: "
	for want, edit := range map[string]func(*discovery.Query, *terraform.Setup){
		invalid + "region: Unknown region: Use eu.":  func(q *discovery.Query, _ *terraform.Setup) { q.Config["region"] = "mars" },
		invalid + "region: Missing Configuration":    func(q *discovery.Query, _ *terraform.Setup) { q.Config = nil },
		invalid + "owner does not fit its type":      func(q *discovery.Query, _ *terraform.Setup) { q.Config["owner"] = "me" },
		invalid + "filter does not fit its type":     func(q *discovery.Query, _ *terraform.Setup) { q.Config["filter"] = "me" },
		invalid + `there is no argument "onwer": di`: func(q *discovery.Query, _ *terraform.Setup) { q.Config["onwer"] = 1 },
		invalid + `filter: there is no argument "nam": did you mean "name"?`: func(q *discovery.Query, _ *terraform.Setup) {
			q.Config["filter"] = []map[string]string{{"nam": "a"}}
		},
		"error: acme_thing: cannot configure the provider: " +
			"No endpoint: Set one.": func(_ *discovery.Query, s *terraform.Setup) { s.Configuration = nil },
		`error: thing: the Terraform provider has no list resource of that name: ` +
			`did you mean "acme_thing"?`: func(q *discovery.Query, _ *terraform.Setup) { q.Resource = "thing" },
		"error: the limit is -1":          func(q *discovery.Query, _ *terraform.Setup) { q.Limit = -1 },
		`error: "A b" is not a namespace`: func(q *discovery.Query, _ *terraform.Setup) { q.Namespace = "A b" },
	} {
		q, s := query(), setup()
		edit(&q, &s)
		wantEvents(t, discovery.List(t.Context(), newProvider(ownType, things(1)), s, q), want)
	}

	p := newProvider(ownType, things(1))
	clear(p.Resources)
	wantEvents(t, discovery.List(t.Context(), p, setup(), query()), `error: the resource "acme_thing" is not configured`)
	p.TerraformPluginFrameworkProvider = nil
	wantEvents(t, discovery.List(t.Context(), p, setup(), query()), "error: acme_thing: there is no Plugin Framework provider")
}

func TestPanicsStayWithTheirOwner(t *testing.T) {
	p := newProvider(ownType, func(c call) iter.Seq[list.ListResult] {
		return func(push func(list.ListResult) bool) {
			push(c.result(1))
			push(c.result(2)) // Even when it was told to stop.
			panic("oops")
		}
	})
	results := discovery.List(t.Context(), p, setup(), query())
	wantEvents(t, results, "1", "2", "error: acme_thing: the Terraform provider panicked: oops")

	defer func() {
		if v := recover(); v != "mine" {
			t.Errorf("recovered %v", v)
		}
	}()
	for range results {
		panic("mine")
	}
}

// upjet's Framework client gives a whole number as an int64, and its others do not.
func TestTheExternalNameIsMadeOfTheControllersTypes(t *testing.T) {
	for want, opts := range map[string][]config.ProviderOption{
		"float64 int": nil,
		"int64 int64": {config.WithIncludeList(nil), config.WithTerraformPluginFrameworkIncludeList([]string{"acme_thing"})},
	} {
		p := newProvider(onResource, things(100, 9007199254740993), opts...)
		var seen typeNotes
		p.Resources["acme_thing"].TerraformConversions = []config.TerraformConversion{&seen}
		wantEvents(t, discovery.List(t.Context(), p, setup(), query()), "100", "9007199254740993")
		if got := strings.Join(seen, " "); got != want {
			t.Errorf("the provider's functions got %s, want %s", got, want)
		}
	}
}

type typeNotes []string

func (n *typeNotes) Convert(state map[string]any, _ *config.Resource, _ config.Mode) (map[string]any, error) {
	*n = append(*n, fmt.Sprintf("%T", state["id"]))
	return state, nil
}

func TestAFieldThatStaysAFloat64RefusesALargeIdentifier(t *testing.T) {
	p := newProvider(onResource, func(c call) iter.Seq[list.ListResult] {
		result := c.result(7)
		result.Diagnostics.Append(result.Resource.SetAttribute(c.ctx, path.Root("region"), "10000000000000000")...)
		return slices.Values([]list.ListResult{result})
	})
	r, q := p.Resources["acme_thing"], query()
	r.TerraformResource.Schema["region"].Type, r.ExternalName.IdentifierFields = sdkschema.TypeFloat, []string{"region"}
	r.References["region"] = config.Reference{TerraformName: "acme_thing"}
	wantEvents(t, discovery.List(t.Context(), p, setup(), q), "7")
	q.KeepFloat64 = true
	wantEvents(t, discovery.List(t.Context(), p, setup(), q),
		`error: acme_thing: "7": cannot write spec.forProvider.region: 10000000000000000 does not fit`)
}
