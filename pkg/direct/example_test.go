package direct_test

import (
	"log"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/typedref/typedref/pkg/direct"
)

// A main of your own sets the options before it sets up the controllers.
func ExampleWithOptions() {
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{})
	if err != nil {
		log.Fatal(err)
	}
	mgr = direct.WithOptions(mgr, direct.Options{Path: "/usr/local/bin/terraform-provider-acme", Processes: 4})

	// The generated Setup functions get that manager here.
	log.Fatal(mgr.Start(ctrl.SetupSignalHandler()))
}
