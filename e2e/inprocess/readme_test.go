package inprocess

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
)

// readme applies the manifest that the example's README does.
func readme(t *testing.T, s scenario) {
	manifest, err := os.ReadFile(filepath.Join(example(), "examples", "cloud.yaml"))
	rig.Must(t, err)
	objects := s.Apply(t, string(manifest))
	for _, o := range objects {
		waitReady(t, o)
	}
	network, server, firewall := objects[0].ExternalName(t), objects[1].ExternalName(t), objects[2]
	s.waitVendor(t, vendorPath(t, firewall), `"public":true,"network_id":`+network+`,"peer_ids":[`+network+`],"server_id":`+server)
	s.waitVendor(t, "/networks/"+network+"/routes/default", `"server_id":`+server)
}
