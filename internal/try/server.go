package try

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/go-logr/logr"
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/typedref/typedref/internal/repo/layout"
)

// Kubernetes is the version that is downloaded, from the releases of its own controller-tools.
const Kubernetes = "v1.34.1"

// programsVariable is envtest's, for a folder that has etcd, kube-apiserver and kubectl.
const programsVariable = "KUBEBUILDER_ASSETS"

const startPatience = 5 * time.Minute

// stopWait is how long an interrupted start may go on. Servers that are starting must be waited for to be stopped,
// but a download that hangs must not be, and envtest neither ends one nor tells them apart.
const stopWait = 20 * time.Second

// startServer installs the CRDs, and writes Kubeconfig. Even after an error there may be something to stop.
func startServer(ctx context.Context, root string) (stop func() error, _ error) {
	nothing := func() error { return nil }
	log.SetLogger(logr.Discard())
	downloads, err := envtest.SetupEnvtestDefaultBinaryAssetsDirectory()
	if err != nil {
		return nothing, err
	}
	server := &envtest.Environment{
		// A variable could otherwise send the CRDs to the user's own cluster.
		UseExistingCluster:   new(false),
		DownloadBinaryAssets: os.Getenv(programsVariable) == "", DownloadBinaryAssetsVersion: Kubernetes, BinaryAssetsDirectory: downloads,
		ControlPlaneStartTimeout: startPatience, ErrorIfCRDPathMissing: true,
		CRDInstallOptions: envtest.CRDInstallOptions{Paths: []string{filepath.Join(root, layout.CRDs)}, MaxTime: startPatience},
	}
	// It then needs no network, and works with an older etcd.
	server.ControlPlane.GetAPIServer().Configure().
		Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").Set("watch-cache", "false")

	kubeconfig, kubectl := filepath.Join(root, Kubeconfig), filepath.Join(root, Dir, "kubectl")
	stop = func() error { return cmp.Or(server.Stop(), os.RemoveAll(kubeconfig)) }
	started := make(chan error, 1)
	go func() {
		_, err := server.Start()
		started <- err
	}()
	select {
	case err = <-started:
	case <-ctx.Done():
		select {
		case <-started:
			return stop, ctx.Err()
		case <-time.After(stopWait):
			return nothing, ctx.Err()
		}
	}
	if err != nil {
		return stop, errors.Wrap(err, "cannot start an API server; to use etcd, kube-apiserver and kubectl of your own, set "+
			programsVariable+" to their folder")
	}
	own, err := filepath.Abs(server.ControlPlane.KubectlPath)
	return stop, cmp.Or(err, os.WriteFile(kubeconfig, server.KubeConfig, 0o600), os.RemoveAll(kubectl), os.Symlink(own, kubectl))
}
