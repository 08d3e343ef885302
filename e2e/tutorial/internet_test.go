//go:build packaged

package tutorial

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha512"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"runtime"
	"testing"

	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/plugin/registry"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/internal/testkit/testregistry"
	"github.com/typedref/typedref/internal/try"
)

// internet returns the environment in which the plugins' default registry and envtest's index are one server of the test's.
func internet(t *testing.T, plugins *testregistry.Registry) []string {
	address, err := registry.ParseAddress("hashicorp/time")
	rig.Must(t, err)
	index, err := url.Parse(envtest.DefaultBinaryAssetsIndexURL)
	rig.Must(t, err)
	certPEM, keyPEM, err := cert.GenerateSelfSignedCertKey(address.Hostname.String(), nil, []string{index.Host})
	rig.Must(t, err)
	certificate, err := tls.X509KeyPair(certPEM, keyPEM)
	rig.Must(t, err)

	mux, archive := http.NewServeMux(), programs(t)
	mux.Handle("/", plugins.Config.Handler)
	mux.HandleFunc("/programs", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) })
	mux.HandleFunc(index.Host+index.Path, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "releases: {%s: {envtest-%[1]s-%s-%s.tar.gz: {hash: '%x', selfLink: 'https://%s/programs'}}}",
			try.Kubernetes, runtime.GOOS, runtime.GOARCH, sha512.Sum512(archive), index.Host)
	})
	server := httptest.NewUnstartedServer(mux)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	t.Cleanup(server.Close)

	dir := t.TempDir()
	testmod.Write(t, dir, "roots.pem", string(certPEM)+testmod.Read(t, "", plugins.CertificateFile()))
	return []string{"HTTPS_PROXY=" + proxyTo(t, server.Listener.Addr()), "NO_PROXY=", "SSL_CERT_FILE=" + filepath.Join(dir, "roots.pem")}
}

// proxyTo returns the URL of a proxy that takes every connection to one address.
func proxyTo(t *testing.T, address net.Addr) string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		server, dialErr := net.Dial("tcp", address.String())
		client, _, hijackErr := http.NewResponseController(w).Hijack()
		if err := cmp.Or(dialErr, hijackErr); err != nil {
			t.Error(err)
			return
		}
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		go io.Copy(client, server) //nolint:errcheck // The client would report it.
		_, _ = io.Copy(server, client)
		_, _ = server.Close(), client.Close()
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

// programs returns an archive as envtest's, of scripts that run the real ones.
func programs(t *testing.T) []byte {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	for _, name := range []string{"etcd", "kube-apiserver", "kubectl"} {
		script := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", rig.Program(t, name))
		rig.Must(t, files.WriteHeader(&tar.Header{Name: "controller-tools/envtest/" + name, Mode: 0o755, Size: int64(len(script))}))
		fmt.Fprint(files, script)
	}
	rig.Must(t, cmp.Or(files.Close(), zipped.Close()))
	return archive.Bytes()
}
