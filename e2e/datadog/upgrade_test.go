package datadog

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/pkg/pipeline"
)

// TestUpgrade follows docs/maintaining/int64.md, from a provider with upjet's own types
// and runtime to the example, and back.
func TestUpgrade(t *testing.T) {
	t.Parallel()
	old, current := variant(t, "float64", nil, pipeline.KeepFloat64(), withoutHooks()), committed(t)
	e := start(t, old)
	crd := e.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "servicelevelobjectives.slo.datadog.crossplane.io")
	const itemType = "spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.forProvider.properties.monitorIds.items.type"
	expect(t, "the old type", crd.Field(t, itemType), `"number"`)
	switchTo := func(b build, want string) {
		e.provider.Kill()
		e.InstallCRDs(t, b.crds)
		expect(t, "the type", crd.Field(t, itemType), want)
		e.run(t, b)
	}

	for name, id := range map[string]string{"small": "7", "other": "8", "medium": "12345678"} {
		e.target(t, name, id)
	}
	literalManifest := slo("literal", "monitorIds: [7, 12345678]")
	referringManifest := downtime("referring", "monitorIdRef: {name: medium}")
	literal := e.Apply(t, literalManifest, "--server-side")[0]
	referring := e.Apply(t, referringManifest, "--server-side")[0]
	unchanged := func(ids string) {
		t.Helper()
		for o, want := range map[rig.Object]string{literal: ids, referring: "12345678"} {
			e.settle(t, o)
			e.arrives(t, o, want)
		}
	}
	unchanged("[7,12345678]")

	// The check that the manual gives finds what an int64 cannot hold.
	fraction := e.Create(t,
		strings.Replace(slo("fraction", "monitorIds: [1.5]"), "metadata: {", `metadata: {annotations: {crossplane.io/paused: "true"}, `, 1))[0]
	out, err := e.Kubectl("", "get", crd.Name, "-A", "-o", `jsonpath={range .items[*]}{.metadata.name}={..monitorIds}{"\n"}{end}`)
	rig.Must(t, err)
	found := regexp.MustCompile(`(?m)^(.*)=.*(\.|e|[0-9]{19})`).FindAllStringSubmatch(out, -1)
	if len(found) != 1 || found[0][1] != "fraction" {
		t.Fatalf("the check found %q in:\n%s", found, out)
	}

	writes := len(e.vendor.Writes(""))
	switchTo(current, `"integer"`)
	// Left in place, it stops the provider from listing the kind until it is mended.
	rig.Eventually(t, func() error {
		if !strings.Contains(e.provider.Output(), "cannot unmarshal number 1.5") {
			return errors.New("the provider does not report the fraction")
		}
		return nil
	})
	fraction.Patch(t, `{"spec":{"forProvider":{"monitorIds":[7]}}}`)
	e.Apply(t, literalManifest+"---"+referringManifest, "--server-side")
	unchanged("[7,12345678]")
	if since := e.vendor.Writes("")[writes:]; len(since) > 0 {
		t.Errorf("the upgrade wrote to Datadog: %v", since)
	}
	literalManifest = slo("literal", "monitorIds: [8, 12345678]")
	e.Apply(t, literalManifest, "--server-side")
	e.arrives(t, literal, "[8,12345678]")

	writes = len(e.vendor.Writes(""))
	switchTo(old, `"number"`)
	e.Apply(t, literalManifest+"---"+referringManifest, "--server-side")
	unchanged("[8,12345678]")
	if since := e.vendor.Writes("")[writes:]; len(since) > 0 {
		t.Errorf("the way back wrote to Datadog: %v", since)
	}
	e.Apply(t, slo("literal", "monitorIds: [7, 8]"), "--server-side")
	e.arrives(t, literal, "[7,8]")
}
