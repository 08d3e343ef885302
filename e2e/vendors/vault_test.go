package vendors

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
)

func TestVault(t *testing.T) {
	const token = "hush-root"
	w := generate(t, "vault", "  vault_mount: {kind: Mount, shortGroup: test}\n")
	address := fmt.Sprint("127.0.0.1:", rig.FreePorts(t, 1)[0])
	w.Run(t, rig.Program(t, "vault"), []string{"HOME=" + t.TempDir()},
		"server", "-dev", "-dev-no-store-token", "-dev-root-token-id="+token, "-dev-listen-address="+address)
	call := func(method, path, body string) (answer struct{ Data struct{ Description string } }, err error) {
		req, err := http.NewRequestWithContext(t.Context(), method, "http://"+address+"/v1/"+path, strings.NewReader(body))
		rig.Must(t, err)
		req.Header.Set("X-Vault-Token", token)
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return answer, err
		}
		defer resp.Body.Close() //nolint:errcheck // Only read.
		text, _ := io.ReadAll(resp.Body)
		_ = json.Unmarshal(text, &answer) // A write has no answer.
		if resp.StatusCode >= http.StatusBadRequest {
			return answer, errors.Errorf("%s: %s", resp.Status, text)
		}
		return answer, nil
	}
	rig.Eventually(t, func() error {
		_, err := call(http.MethodGet, "sys/mounts/secret", "")
		return err
	})

	proxy, writes := countWrites(t, "http://"+address, func(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/v1/sys/mounts") })
	w.Create(t, "{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: vault}, stringData: {token: "+token+"}}")
	w.run("address: '" + proxy + "', tokenSecretRef: {namespace: default, name: vault, key: token}")

	get := func(name string) string {
		mount, _ := call(http.MethodGet, "sys/mounts/"+name, "") // It may not be there.
		return mount.Data.Description
	}
	w.live(life{
		kind: "Mount", forProvider: "path: %s, type: kv, description: %s", id: "%s", shown: "status.atProvider.description",
		get: get, writes: writes,
		set: func(name, value string) {
			path := "sys/mounts/" + name
			if get(name) != "" {
				path += "/tune"
			}
			_, err := call(http.MethodPost, path, fmt.Sprintf(`{"type": "kv", "description": %q}`, value))
			rig.Must(t, err)
		},
	})
}

// countWrites puts a proxy in front of a server.
func countWrites(t *testing.T, server string, counts func(*http.Request) bool) (address string, writes func() int) {
	target, err := url.Parse(server)
	rig.Must(t, err)
	var n atomic.Int64
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		if r.In.Method != http.MethodGet && counts(r.In) {
			n.Add(1)
		}
		r.SetURL(target)
	}})
	t.Cleanup(proxy.Close)
	return proxy.URL, func() int { return int(n.Load()) }
}
