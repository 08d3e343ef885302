package rig

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pkg/errors"
)

// A Vault is a development server on loopback, with a root token.
type Vault struct {
	Address, Token string
}

// StartVault passes the flags to the server. The test fails if that sends an HTTP request to any host but loopback.
func StartVault(t testing.TB, flags ...string) *Vault {
	t.Helper()
	// Go's clients send what is for loopback past a proxy.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("Vault has tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	env := []string{"HOME=" + t.TempDir(), "HTTP_PROXY=" + proxy.URL, "HTTPS_PROXY=" + proxy.URL, "NO_PROXY=", "no_proxy=",
		"AWS_EC2_METADATA_DISABLED=true"}

	listen := fmt.Sprint("127.0.0.1:", FreePorts(t, 1)[0])
	v := &Vault{Address: "http://" + listen, Token: "hush-root"}
	args := []string{"server", "-dev", "-dev-no-store-token", "-dev-root-token-id=" + v.Token, "-dev-listen-address=" + listen}
	startProcess(t, Program(t, "vault"), env, append(args, flags...)...)
	Eventually(t, func() error {
		_, _, err := v.Call(t, http.MethodGet, "sys/mounts/secret", "")
		return err
	})
	return v
}

// Call sends a request to a path below /v1. A status from 400 on is an error too.
func (v *Vault) Call(t testing.TB, method, path, body string) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(t.Context(), method, v.Address+"/v1/"+path, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("X-Vault-Token", v.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close() //nolint:errcheck // Only read.

	answer, err = io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		err = errors.Errorf("%s: %s: %s", path, response.Status, answer)
	}
	return response.StatusCode, answer, err
}
