// Package local does for a provider that runs outside the cluster what Crossplane does for
// one inside: it installs the CRDs, and points their conversions at the provider.
package local

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/yaml"
)

// Install applies a folder's CRDs, and returns the server that they call. Without a host,
// that is this machine's address on the way to the API server.
func Install(ctx context.Context, cfg *rest.Config, dir, host string, port int) (webhook.Options, error) {
	crds, err := read(dir)
	if err != nil {
		return webhook.Options{}, err
	}
	kube, err := client.New(cfg, client.Options{})
	if err != nil {
		return webhook.Options{}, err
	}

	var at *endpoint
	for _, crd := range crds {
		if strategy, _, _ := unstructured.NestedString(crd.Object, "spec", "conversion", "strategy"); strategy == "Webhook" {
			if at == nil {
				at, err = newEndpoint(cfg, host, port)
			}
			if err != nil {
				return webhook.Options{}, err
			}
			_ = unstructured.SetNestedStringMap(crd.Object, at.clientConfig, "spec", "conversion", "webhook", "clientConfig")
		}
		// As kubectl, so that no field stays behind from when that installed them.
		err := kube.Apply(ctx, client.ApplyConfigurationFromUnstructured(crd), client.FieldOwner("kubectl"), client.ForceOwnership)
		if err != nil {
			return webhook.Options{}, errors.Wrap(err, crd.GetName())
		}
	}
	if at == nil {
		at, err = newEndpoint(cfg, "127.0.0.1", port) // Nothing calls it.
		return at.options(), err
	}
	ctrl.Log.Info("The API server must reach the conversion webhook here. If it runs in a container, pass --webhook-host",
		"url", at.clientConfig["url"])
	return at.options(), nil
}

func read(dir string) (crds []*unstructured.Unstructured, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".yaml" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, e.Name()))
		crd := &unstructured.Unstructured{}
		if err == nil {
			err = yaml.Unmarshal(text, crd)
		}
		if err != nil {
			return nil, errors.Wrap(err, e.Name())
		}
		crds = append(crds, crd)
	}
	return crds, nil
}

// An endpoint is a webhook with a certificate of its own, which is never written down.
type endpoint struct {
	host         string
	port         int
	certificate  tls.Certificate
	clientConfig map[string]string
}

func newEndpoint(cfg *rest.Config, host string, port int) (_ *endpoint, err error) {
	e := &endpoint{host: host, port: port}
	if host == "" {
		e.host, err = addressToward(cfg)
	}
	if err != nil {
		return e, errors.Wrap(err, "cannot tell how the API server reaches this machine; pass --webhook-host")
	}
	certPEM, keyPEM, err := cert.GenerateSelfSignedCertKey(e.host, nil, nil)
	if err != nil {
		return e, errors.Wrap(err, "cannot make a certificate for --webhook-host")
	}
	address := url.URL{Scheme: "https", Host: net.JoinHostPort(e.host, strconv.Itoa(port)), Path: "/convert"}
	e.clientConfig = map[string]string{"url": address.String(), "caBundle": base64.StdEncoding.EncodeToString(certPEM)}
	e.certificate, err = tls.X509KeyPair(certPEM, keyPEM)
	return e, err
}

func addressToward(cfg *rest.Config) (string, error) {
	server, _, err := rest.DefaultServerUrlFor(cfg)
	if err != nil {
		return "", err
	}
	// This only chooses a route. It sends nothing.
	route, err := net.Dial("udp", net.JoinHostPort(server.Hostname(), "443")) //nolint:noctx // It does not wait.
	if err != nil {
		return "", err
	}
	defer route.Close() //nolint:errcheck // Nothing was written.
	host, _, err := net.SplitHostPort(route.LocalAddr().String())
	return host, err
}

// options listen on one address if that is loopback. Any other may be a gateway's, and not this machine's own.
func (e *endpoint) options() webhook.Options {
	o := webhook.Options{Port: e.port, TLSOpts: []func(*tls.Config){func(c *tls.Config) {
		c.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &e.certificate, nil }
	}}}
	if net.ParseIP(e.host).IsLoopback() {
		o.Host = e.host
	}
	return o
}
