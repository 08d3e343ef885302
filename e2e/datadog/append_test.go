package datadog

import (
	"fmt"
	"strings"
	"testing"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/e2e/rig"
	trconfig "github.com/typedref/typedref/pkg/config"
)

// TestAppend covers a set of numbers (monitorIds), a set of strings (tags) and
// an atomic list (scope), with late initialization on, as it is by default.
func TestAppend(t *testing.T) {
	t.Parallel()
	e := start(t, variant(t, "append", func(p *ujconfig.Provider) {
		p.Resources["datadog_service_level_objective"].References["monitor_ids"] = trconfig.To("datadog_monitor", trconfig.Append())
		p.Resources["datadog_downtime"].References["scope"] = trconfig.To("datadog_monitor", trconfig.Format("monitor:%s"), trconfig.Append())
	}))
	for _, id := range []string{"555", "7", big} {
		e.target(t, "m"+id, id)
	}
	for name, flags := range map[string][]string{"client-side": nil, "server-side": {"--server-side"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e.testAppend(t, name, flags)
		})
	}
}

func (e *env) testAppend(t *testing.T, name string, flags []string) {
	apply := func(ids ...string) (mixed, bare, ordered rig.Object) {
		refs := "[{name: m" + strings.Join(ids, "}, {name: m") + "}]"
		objects := e.Apply(t, strings.Join([]string{
			slo(name, fmt.Sprintf(`monitorIds: [555], monitorIdsRefs: %s, tags: ["monitor:555"], tagsRefs: %[1]s`, refs)),
			// With no literals, late initialization would fill the lists.
			slo(name+"-bare", fmt.Sprintf("monitorIdsRefs: %s, tagsRefs: %[1]s", refs)),
			strings.Replace(downtime(name, "scopeRefs: "+refs), "scope: ["+name+"]", `scope: ["monitor:555"]`, 1),
		}, "---"), flags...)
		return objects[0], objects[1], objects[2]
	}
	for _, step := range []struct {
		refs                       []string
		mixed, bare, tags, ordered string
	}{
		{
			refs:  []string{big},
			mixed: "[555," + big + "]", bare: "[" + big + "]",
			tags: `["monitor:555","monitor:` + big + `"]`, ordered: `["monitor:555","monitor:` + big + `"]`,
		},
		{ // One more, and one that equals the literal.
			refs:  []string{big, "555", "7"},
			mixed: "[7,555," + big + "]", bare: "[7,555," + big + "]",
			tags: `["monitor:555","monitor:7","monitor:` + big + `"]`, ordered: `["monitor:555","monitor:` + big + `","monitor:7"]`,
		},
		{ // The literal outlives its equal.
			refs:  []string{"7"},
			mixed: "[7,555]", bare: "[7]",
			tags: `["monitor:555","monitor:7"]`, ordered: `["monitor:555","monitor:7"]`,
		},
	} {
		mixed, bare, ordered := apply(step.refs...)
		mixed.WaitField(t, "status.atProvider.monitorIds", step.mixed)
		e.waitVendor(t, mixed, "monitor_ids", step.mixed)
		e.waitVendor(t, mixed, "tags", step.tags)
		bare.WaitField(t, "status.atProvider.monitorIds", step.bare)
		e.waitVendor(t, bare, "monitor_ids", step.bare)
		ordered.WaitField(t, "status.atProvider.scope", step.ordered)
		expect(t, "Datadog's scope", e.vendor.Field("downtime", ordered.ExternalName(t), "scope"), step.ordered)
		ordered.WaitField(t, "spec.forProvider.timezone", `"UTC"`) // Late initialization did run.
		e.settle(t, bare)

		// The lists are as the user wrote them, so a re-apply has nothing to change.
		expect(t, "monitorIds", mixed.Field(t, "spec.forProvider.monitorIds"), "[555]")
		expect(t, "tags", mixed.Field(t, "spec.forProvider.tags"), `["monitor:555"]`)
		expect(t, "scope", ordered.Field(t, "spec.forProvider.scope"), `["monitor:555"]`)
		expect(t, "the lists without literals", bare.Field(t, "spec.forProvider.monitorIds")+bare.Field(t, "spec.forProvider.tags"), "")
		state := func() (s string) {
			for _, o := range []rig.Object{mixed, bare, ordered} {
				s += o.Field(t, "spec") + o.Field(t, "metadata.annotations[typedref.github.io/resolved]")
			}
			return s
		}
		before := state()
		apply(step.refs...)
		expect(t, "the state after a re-apply", state(), before)
	}

	// With the last reference gone, late initialization must not adopt its value.
	bare := e.Apply(t, slo(name+"-bare", "monitorIdsRefs: [{name: m7}]"), flags...)[0]
	bare.WaitField(t, "status.atProvider.tags", "")
	expect(t, "Datadog's tags", strings.Trim(e.vendor.Field("slo", bare.ExternalName(t), "tags"), "[]"), "")
	expect(t, "tags", bare.Field(t, "spec.forProvider.tags"), "")
}
