package inprocess

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
)

// readme applies the manifest that the example's README does.
func readme(t *testing.T, s scenario) {
	manifest, err := os.ReadFile(filepath.Join(example(), "examples", "cloud.yaml"))
	rig.Must(t, err)
	// One at a time, so that none has to wait out the backoff of a missing target.
	var objects []rig.Object
	for doc := range strings.SplitSeq(string(manifest), "\n---\n") {
		o := s.Create(t, doc)[0]
		waitReady(t, o)
		objects = append(objects, o)
	}
	network, server, firewall := objects[0].ExternalName(t), objects[1].ExternalName(t), objects[2]
	s.waitVendor(t, vendorPath(t, firewall), `"public":true,"network_id":`+network+`,"peer_ids":[`+network+`],"server_id":`+server)
	s.waitVendor(t, "/networks/"+network+"/routes/default", `"server_id":`+server)
}
