package rig

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/pkg/errors"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// A Cluster is an etcd and a kube-apiserver. Until CollectGarbage is called,
// nothing does, and a namespace never finishes deleting.
type Cluster struct {
	// Config, Client and Kubeconfig are the administrator's. Client is uncached.
	Config     *rest.Config
	Client     client.Client
	Kubeconfig string

	dir       string
	apiServer *Process
}

// Start starts a cluster that lasts as long as the test and its subtests. The
// flags are for the API server.
func Start(t testing.TB, flags ...string) *Cluster {
	t.Helper()
	log.SetLogger(logr.Discard())
	c := &Cluster{dir: t.TempDir()}
	ports := FreePorts(t, 3)
	etcd, peer := fmt.Sprintf("http://127.0.0.1:%d", ports[0]), fmt.Sprintf("http://127.0.0.1:%d", ports[1])
	startProcess(t, Program(t, "etcd"), nil,
		"--data-dir="+filepath.Join(c.dir, "etcd"), "--unsafe-no-fsync",
		"--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)

	certPEM, keyPEM, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	Must(t, err)
	token := rand.Text()
	key := filepath.Join(c.dir, "key.pem")
	Must(t, keyutil.WriteKey(key, keyPEM))
	c.apiServer = startProcess(t, Program(t, "kube-apiserver"), nil, append(flags,
		"--etcd-servers="+etcd,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", fmt.Sprintf("--secure-port=%d", ports[2]),
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=127.0.1.0/24", // A program can stand for a Service there.
		"--tls-cert-file="+c.write(t, "cert.pem", string(certPEM)), "--tls-private-key-file="+key,
		"--service-account-issuer=https://127.0.0.1", "--service-account-key-file="+key, "--service-account-signing-key-file="+key,
		"--token-auth-file="+c.write(t, "tokens.csv", token+",admin,admin,system:masters\n"),
		"--audit-policy-file="+c.write(t, "audit.yaml", auditPolicy), "--audit-log-path="+c.auditLog(), "--audit-log-maxsize=1000",
		// The cache waits for progress notices that an older etcd does not send.
		"--watch-cache=false",
		"--enable-priority-and-fairness=false", "--disable-admission-plugins=ServiceAccount")...)

	c.Config = &rest.Config{
		Host:            fmt.Sprintf("https://127.0.0.1:%d", ports[2]),
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{CAData: certPEM},
		QPS:             -1,
	}
	c.Kubeconfig = c.kubeconfig(t, "", "")
	c.waitReady(t)
	c.Client, err = client.New(c.Config, client.Options{})
	Must(t, err)
	return c
}

// CollectGarbage starts Kubernetes' own controllers for owned objects and for namespaces, and any others.
// Install the CRDs first: it looks for new kinds only twice a minute.
func (c *Cluster) CollectGarbage(t testing.TB, others ...string) {
	t.Helper()
	controllers := append([]string{"garbage-collector-controller", "namespace-controller"}, others...)
	startProcess(t, Program(t, "kube-controller-manager"), nil, "--kubeconfig="+c.Kubeconfig,
		"--controllers="+strings.Join(controllers, ","), "--leader-elect=false", "--secure-port=0")
}

// StopAPIServer kills the API server. etcd keeps the objects.
func (c *Cluster) StopAPIServer() {
	c.apiServer.Kill()
}

// StartAPIServer brings the API server back on the same address.
func (c *Cluster) StartAPIServer(t testing.TB) {
	t.Helper()
	c.apiServer.Start(t)
	c.waitReady(t)
}

func (c *Cluster) waitReady(t testing.TB) {
	t.Helper()
	cs, err := kubernetes.NewForConfig(c.Config)
	Must(t, err)
	Eventually(t, func() error {
		if !c.apiServer.Running() {
			t.Fatal("kube-apiserver exited")
		}
		for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
			if err := cs.RESTClient().Get().AbsPath(path).Do(context.Background()).Error(); err != nil {
				return errors.Wrap(err, "the API server is not ready")
			}
		}
		return nil
	})
}

// kubeconfig writes the administrator's kubeconfig. Given a user, it acts under
// that name, which tells its requests apart in the audit log.
func (c *Cluster) kubeconfig(t testing.TB, user, group string) string {
	t.Helper()
	auth := &clientcmdapi.AuthInfo{Token: c.Config.BearerToken}
	if user != "" {
		auth.Impersonate, auth.ImpersonateGroups = user, []string{group}
	}
	path := filepath.Join(c.dir, "kubeconfig"+user)
	Must(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"rig": {Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"rig": auth},
		Contexts:       map[string]*clientcmdapi.Context{"rig": {Cluster: "rig", AuthInfo: "rig", Namespace: "default"}},
		CurrentContext: "rig",
	}, path))
	return path
}

func (c *Cluster) write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(c.dir, name)
	Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
