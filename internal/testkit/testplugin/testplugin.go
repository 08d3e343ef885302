// Package testplugin makes a test binary serve as a Terraform plugin: one of SDKv2 on protocol 5, or one of
// the Framework on protocol 6. Both have the setting token and the resource t_note, whose vendor is the process itself.
package testplugin

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

// The versions of the plugin, as its file's name says.
const (
	SDK       = "1.5.0"
	Framework = "1.6.0"
)

// Serve is for TestMain. It returns only when the binary has been started as a test.
func Serve() {
	switch name := filepath.Base(os.Args[0]); {
	case !strings.HasPrefix(name, "terraform-provider-"):
		return
	case strings.HasSuffix(name, Framework):
		if providerserver.Serve(context.Background(), newFramework, providerserver.ServeOpts{Address: "example.com/acme/t"}) != nil {
			os.Exit(1)
		}
	default:
		plugin.Serve(&plugin.ServeOpts{ProviderFunc: newSDK})
	}
	os.Exit(0)
}

// Binary returns the path of one version, in a folder of its own.
func Binary(tb testing.TB, version string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "terraform-provider-t_v"+version)
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, path)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return path
}
