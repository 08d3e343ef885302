package inprocess

import (
	"path/filepath"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/released"
)

// The example is not generated again: its controllers, resolvers and CRDs are
// the release's, and only the typedref that they call is today's.
func TestTheReleasesProviderRunsOnTodaysCode(t *testing.T) {
	t.Parallel()
	module := rig.CopyModule(t, filepath.Join(rig.Release(t, released.First), "examples", "provider-inprocess"), "inprocess-released")
	rig.Go(t, module, "build", "-mod=mod", "./config") // Adds what today's typedref requires.
	b := newBatch(start(t, module, nil))
	for _, s := range b.scopes() {
		b.add(s, "Network", "observe", func(t *testing.T, s scenario) { observeNetworks(t, s.scope, small, long, even, odd) })
		for _, kind := range []string{"Server", "Firewall"} {
			b.add(s, kind, "references", references)
			b.add(s, kind, "imports", imports)
		}
	}
	b.run(t)

	// It gains the condition and following from package persist alone.
	s := b.scopes()[0]
	o := s.create(t, "Server", "follower", "", "networkIdRef: {name: n"+small+"}")
	o.WaitCondition(t, "References", "True", "networkId: "+small+" from Network")
	o.Patch(t, `{"metadata":{"annotations":{"typedref.github.io/follow":"true"}},"spec":{"forProvider":{"networkIdRef":{"name":"n`+odd+`"}}}}`)
	s.waitVendor(t, vendorPath(t, o), `"network_id":`+odd)
}
