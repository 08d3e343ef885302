package lifecycle

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// startVault looks at a path of the API, with a POST if a body follows it.
func startVault(t *testing.T) vendor {
	plugins := t.TempDir()
	vault := rig.StartVault(t, "-dev-plugin-dir="+plugins)
	testmod.Write(t, plugins, "plugin", "") // Not before, or the server would register it itself.
	db := rig.StartPostgres(t)
	db.Query(t, "create role rotated login")
	stub := startStub(t)
	_, stubPort, _ := strings.Cut(stub, ":")

	return vendor{
		settings:   fmt.Sprintf("address: %q, tokenSecretRef: %s", vault.Address, credentialRef),
		credential: vault.Token,
		variables: map[string]string{
			"dir": t.TempDir(), "port": strconv.Itoa(db.Port), "password": db.Password, "stub": stub, "stubPort": stubPort,
			"pingID-first": pingIDSettings(stub, "first"), "pingID-second": pingIDSettings(stub, "second"),
		},
		look: func(request string) (string, error) { return askVault(t, vault, request) },
	}
}

func pingIDSettings(host, organization string) string {
	file := "use_base64_key=a2V5\ntoken=any\norg_alias=" + organization + "\n"
	for _, key := range []string{"idp_url", "admin_url", "authenticator_url"} {
		file += key + "=http://" + host + "\n"
	}
	return base64.StdEncoding.EncodeToString([]byte(file))
}

func askVault(t *testing.T, vault *rig.Vault, request string) (string, error) {
	method := http.MethodGet
	path, body, hasBody := strings.Cut(request, " ")
	if hasBody {
		method = http.MethodPost
	}

	status, answer, err := vault.Call(t, method, path, body)
	if meansNothing(status, answer) {
		return "", nil
	}
	if err != nil {
		return "", err
	}

	var parsed struct{ Data fields } // The rest differs with each request.
	err = json.Unmarshal(answer, &parsed)
	if err != nil || parsed.Data == nil {
		return "", err
	}
	if strings.HasPrefix(path, "auth/token/lookup") {
		delete(parsed.Data, "ttl") // It counts down.
	}
	data, err := json.Marshal(parsed.Data)
	return string(data), err
}

// meansNothing has each path's way to say that it has no such object. A wrong request would get the same,
// but that fails while the object is there.
func meansNothing(status int, answer []byte) bool {
	usual := []int{http.StatusNoContent, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound}
	return slices.Contains(usual, status) || bytes.Contains(answer, []byte("unable to find PKI"))
}
