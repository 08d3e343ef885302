package rig_test

import (
	"slices"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
)

// The load case trusts Requests to see a provider's reads and nobody else's.
func TestRequestsAreTheProvidersOwn(t *testing.T) {
	c := rig.Start(t)
	c.Create(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}}")[0].Get(t)
	p := c.Run(t, rig.Program(t, "kubectl"), nil, "--cache-dir", t.TempDir(), "get", "configmap", "a")
	want := []rig.Request{{Verb: "get", Resource: "configmaps", Namespace: "default", Name: "a", Code: 200}}
	rig.Eventually(t, func() error {
		if got := p.Requests(t); !slices.Equal(got, want) {
			return errors.Errorf("got %v, want %v", got, want)
		}
		return nil
	})
}
