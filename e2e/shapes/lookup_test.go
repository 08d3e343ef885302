package shapes

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

// addLookup does what the docs tell the author of a provider that is configured in Go.
func addLookup(t *testing.T, dir string) {
	rig.Replace(t, filepath.Join(dir, "config", "provider.go"), "p.ConfigureResources()", `
	if err := trconfig.AddDataSources(p, schemaJSON, "acme_next"); err != nil {
		panic(err)
	}
	p.ConfigureResources()`)
}

// aLookupFromGoIsRead has each scope fill a field from one.
func aLookupFromGoIsRead(t *testing.T, dir string, env []string) {
	c, vendor := rig.Start(t), mock.Things(t)
	c.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	c.Run(t, rig.Build(t, dir, "./cmd/provider"), env, "-endpoint="+vendor.URL, "-poll=1h")

	for group, namespace := range map[string]string{"cloud.acme.crossplane.io": "", "cloud.acme.m.crossplane.io": "default"} {
		create := func(kind, spec string) rig.Object {
			const manifest = "{apiVersion: %s/v1alpha1, kind: %s, metadata: {name: after, namespace: %q}, spec: {%s}}"
			return c.Create(t, fmt.Sprintf(manifest, group, kind, namespace, spec))[0]
		}
		lookup := create("NextLookup", `forProvider: {after: "`+even+`"}`)
		probe := create("Probe", "forProvider: {name: after}, references: [{field: seats, from: [{kind: NextLookup, name: after}]}]")
		site{Cluster: c, t: t, vendor: vendor}.wantAtVendor(probe, map[string]string{"seats": "[" + odd + "]"})
		lookup.WaitReady(t)
	}
}
