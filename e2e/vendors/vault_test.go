package vendors

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
)

func TestVault(t *testing.T) {
	w, vault := generate(t, "vault", "  vault_mount: {kind: Mount, shortGroup: test}\n"), rig.StartVault(t)
	proxy, writes := countWrites(t, vault.Address, func(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/v1/sys/mounts") })
	w.Create(t, "{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: vault}, stringData: {token: "+vault.Token+"}}")
	w.run("address: '" + proxy + "', tokenSecretRef: {namespace: default, name: vault, key: token}")

	get := func(name string) string {
		var mount struct{ Data struct{ Description string } }
		_, answer, _ := vault.Call(t, http.MethodGet, "sys/mounts/"+name, "") // It may not be there.
		rig.Must(t, json.Unmarshal(answer, &mount))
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
			_, _, err := vault.Call(t, http.MethodPost, path, fmt.Sprintf(`{"type": "kv", "description": %q}`, value))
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
