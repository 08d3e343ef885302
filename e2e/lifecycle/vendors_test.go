package lifecycle

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/kubernetes"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// A vendor is what a plugin manages.
type vendor struct {
	// settings is the inside of the ClusterProviderConfig's spec, where credentialRef leads to the credential.
	settings, credential string
	variables            map[string]string
	// look takes a fixture's Look, and returns "" for an object that is not there. It is nil if the state is all there is.
	look func(string) (string, error)
}

const credentialRef = "{namespace: default, name: vendor, key: credential}"

func noVendor(*testing.T) vendor {
	return vendor{}
}

// startFolder looks at files.
func startFolder(t *testing.T) vendor {
	return vendor{variables: map[string]string{"dir": t.TempDir()}, look: func(file string) (string, error) {
		content, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			return "", nil
		}
		return string(content), err
	}}
}

// startPostgres looks with SQL.
func startPostgres(t *testing.T) vendor {
	db := rig.StartPostgres(t)
	db.AllowLogicalReplication(t)
	db.Query(t, testmod.Read(t, "testdata", "postgresql.sql"))
	return vendor{
		settings:   fmt.Sprintf("host: 127.0.0.1, port: %d, sslmode: disable, username: postgres, passwordSecretRef: %s", db.Port, credentialRef),
		credential: db.Password,
		variables:  map[string]string{"port": strconv.Itoa(db.Port), "password": db.Password},
		look:       db.Ask,
	}
}

// startKubernetes looks at paths of a second API server. That has no kubelet, and only the controllers that the plugin waits for.
func startKubernetes(t *testing.T) vendor {
	c, pems, dir := rig.Start(t), newPEMs(t), t.TempDir()
	testmod.Write(t, dir, "ca.pem", pems["certificate"]+pems["privateKey"])
	controllers := []string{
		"garbage-collector", "namespace", "serviceaccount", "resourcequota", "certificatesigningrequest-signing",
		"persistentvolume-binder", "persistentvolume-protection", "persistentvolumeclaim-protection",
	}
	c.Run(t, rig.Program(t, "kube-controller-manager"), nil, "--kubeconfig="+c.Kubeconfig, "--leader-elect=false", "--secure-port=0",
		"--controllers="+strings.Join(controllers, "-controller,")+"-controller",
		"--cluster-signing-cert-file="+filepath.Join(dir, "ca.pem"), "--cluster-signing-key-file="+filepath.Join(dir, "ca.pem"))
	c.Create(t, testmod.Read(t, "testdata", "kubernetes-objects.yaml"))
	api, err := kubernetes.NewForConfig(c.Config)
	rig.Must(t, err)

	return vendor{
		settings:   fmt.Sprintf("host: %q, clusterCaCertificate: %q, tokenSecretRef: %s", c.Config.Host, c.Config.CAData, credentialRef),
		credential: c.Config.BearerToken,
		variables:  map[string]string{"stub": startStub(t)},
		look: func(path string) (string, error) {
			answer, err := api.RESTClient().Get().AbsPath(path).DoRaw(t.Context())
			if kerrors.IsNotFound(err) {
				return "", nil
			}
			return string(answer), err
		},
	}
}

// startStub returns a host and port on loopback, for the settings that name a further service. It has nothing to serve.
func startStub(t *testing.T) string {
	stub := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(stub.Close)
	return stub.Listener.Addr().String()
}
