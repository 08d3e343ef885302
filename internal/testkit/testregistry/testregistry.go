// Package testregistry serves one plugin on loopback, by Terraform's provider registry protocol.
package testregistry

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
)

// A Registry has a plugin of the owner acme. Its fields may be changed between requests.
type Registry struct {
	*httptest.Server

	// Archive is served for this platform under the name Filename. Sums are signed by Signer, and Key is published.
	Archive, Sums []byte
	Filename      string
	Signer, Key   *openpgp.Entity

	tb            testing.TB
	name, version string
}

// Start publishes a binary.
func Start(tb testing.TB, name, version string, binary []byte) *Registry {
	tb.Helper()
	r := &Registry{tb: tb, name: name, version: version, Key: NewKey(tb)}
	r.Signer = r.Key
	r.Publish(binary)

	mux := http.NewServeMux()
	serve := func(path string, body func() []byte) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			if !strings.HasPrefix(path, "/files/") {
				w.Header().Set("Content-Type", "application/json")
			}
			_, _ = w.Write(body())
		})
	}
	serve("/.well-known/terraform.json", func() []byte { return []byte(`{"providers.v1": "/v1/"}`) })
	serve(fmt.Sprintf("/v1/acme/%s/%s/download/%s/%s", name, version, runtime.GOOS, runtime.GOARCH), r.offer)
	serve("/v1/acme/"+name+"/versions", func() []byte {
		const versions = `{"versions": [{"version": %q, "protocols": ["5.0"], "platforms": [{"os": %q, "arch": %q}]}]}`
		return fmt.Appendf(nil, versions, version, runtime.GOOS, runtime.GOARCH)
	})
	serve("/files/archive", func() []byte { return r.Archive })
	serve("/files/sums", func() []byte { return r.Sums })
	serve("/files/signature", r.signature)
	r.Server = httptest.NewTLSServer(mux)
	tb.Cleanup(r.Close)
	return r
}

// NewKey makes a publisher's.
func NewKey(tb testing.TB) *openpgp.Entity {
	tb.Helper()
	key, err := openpgp.NewEntity("acme", "", "", nil)
	if err != nil {
		tb.Fatal(err)
	}
	return key
}

// Publish replaces the archive and its checksums.
func (r *Registry) Publish(binary []byte) {
	var archive bytes.Buffer
	zipped := zip.NewWriter(&archive)
	for name, content := range map[string][]byte{"LICENSE": []byte("None."), "terraform-provider-" + r.name + "_v" + r.version: binary} {
		header := &zip.FileHeader{Name: name}
		header.SetMode(0o755)
		w, err := zipped.CreateHeader(header)
		r.check(err)
		_, _ = w.Write(content) // A buffer takes all.
	}
	r.check(zipped.Close())

	stem := "terraform-provider-" + r.name + "_" + r.version
	r.Archive, r.Filename = archive.Bytes(), fmt.Sprintf("%s_%s_%s.zip", stem, runtime.GOOS, runtime.GOARCH)
	r.Sums = fmt.Appendf(nil, "%x  %s\n%x  %s_plan9_arm.zip\n", sha256.Sum256(r.Archive), r.Filename, sha256.Sum256(nil), stem)
}

// Source is the plugin's address.
func (r *Registry) Source() string {
	return strings.TrimPrefix(r.URL, "https://") + "/acme/" + r.name
}

// CertificateFile is for SSL_CERT_FILE.
func (r *Registry) CertificateFile() string {
	file := filepath.Join(r.tb.TempDir(), "registry.pem")
	r.check(os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.Certificate().Raw}), 0o600))
	return file
}

func (r *Registry) offer() []byte {
	var keys []map[string]string
	if r.Key != nil {
		var key bytes.Buffer
		armored, _ := armor.Encode(&key, openpgp.PublicKeyType, nil) // A buffer takes all.
		r.check(cmp.Or(r.Key.Serialize(armored), armored.Close()))
		keys = append(keys, map[string]string{"ascii_armor": key.String()})
	}
	text, err := json.Marshal(map[string]any{
		"protocols": []string{"5.0"}, "os": runtime.GOOS, "arch": runtime.GOARCH, "shasum": fmt.Sprintf("%x", sha256.Sum256(r.Archive)),
		"filename": r.Filename, "download_url": r.URL + "/files/archive", "shasums_url": "/files/sums",
		"shasums_signature_url": "/files/signature", "signing_keys": map[string]any{"gpg_public_keys": keys},
	})
	r.check(err)
	return text
}

func (r *Registry) signature() []byte {
	var signature bytes.Buffer
	r.check(openpgp.DetachSign(&signature, r.Signer, bytes.NewReader(r.Sums), nil))
	return signature.Bytes()
}

func (r *Registry) check(err error) {
	if err != nil {
		r.tb.Error(err)
	}
}
