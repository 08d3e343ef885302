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
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
)

// Licence is in each archive.
const Licence = "The plugin's licence.\n"

// A Registry has a plugin, under any owner. Its fields may be changed between requests.
type Registry struct {
	*httptest.Server

	// Archive is served for this platform under the name Filename. Sums are signed by Signer, and Key is published.
	Archive, Sums []byte
	Filename      string
	Signer, Key   *openpgp.Entity

	tb            testing.TB
	name, version string
	// others has the archives of other platforms, by their files' names.
	others map[string][]byte
}

// Start publishes a binary.
func Start(tb testing.TB, name, version string, binary []byte) *Registry {
	tb.Helper()
	r := &Registry{tb: tb, name: name, version: version, Key: NewKey(tb), others: map[string][]byte{}}
	r.Signer = r.Key
	r.Publish(binary)

	mux := http.NewServeMux()
	serve := func(path string, body func(*http.Request) []byte) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, req *http.Request) {
			answer := body(req)
			if answer == nil {
				http.NotFound(w, req)
				return
			}
			if !strings.HasPrefix(path, "/files/") {
				w.Header().Set("Content-Type", "application/json")
			}
			_, _ = w.Write(answer)
		})
	}
	serve("/.well-known/terraform.json", func(*http.Request) []byte { return []byte(`{"providers.v1": "/v1/"}`) })
	serve(fmt.Sprintf("/v1/{owner}/%s/%s/download/{os}/{arch}", name, version), r.offer)
	serve("/v1/{owner}/"+name+"/versions", func(*http.Request) []byte {
		const versions = `{"versions": [{"version": %q, "protocols": ["5.0"], "platforms": [{"os": %q, "arch": %q}]}]}`
		return fmt.Appendf(nil, versions, version, runtime.GOOS, runtime.GOARCH)
	})
	serve("/files/{os}/{arch}", func(req *http.Request) []byte {
		_, archive := r.archiveFor(req)
		return archive
	})
	serve("/files/sums", func(*http.Request) []byte { return r.Sums })
	serve("/files/signature", func(*http.Request) []byte { return r.signature() })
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

// Publish replaces this platform's archive, and all checksums.
func (r *Registry) Publish(binary []byte) {
	r.Archive, r.Filename = r.zip(binary), r.filename(runtime.GOOS, runtime.GOARCH)
	r.Sums = fmt.Appendf(nil, "%x  %s\n%x  %s\n", sha256.Sum256(r.Archive), r.Filename, sha256.Sum256(nil), r.filename("plan9", "arm"))
}

// PublishFor adds a platform, or replaces this one.
func (r *Registry) PublishFor(system, arch string, binary []byte) {
	name := r.filename(system, arch)
	r.others[name] = r.zip(binary)
	r.Sums = regexp.MustCompile(`.*  `+regexp.QuoteMeta(name)+`\n`).ReplaceAll(r.Sums, nil)
	r.Sums = fmt.Appendf(r.Sums, "%x  %s\n", sha256.Sum256(r.others[name]), name)
}

func (r *Registry) filename(system, arch string) string {
	return fmt.Sprintf("terraform-provider-%s_%s_%s_%s.zip", r.name, r.version, system, arch)
}

func (r *Registry) zip(binary []byte) []byte {
	var archive bytes.Buffer
	zipped := zip.NewWriter(&archive)
	for name, content := range map[string][]byte{"LICENSE": []byte(Licence), "terraform-provider-" + r.name + "_v" + r.version: binary} {
		header := &zip.FileHeader{Name: name}
		header.SetMode(0o755)
		w, err := zipped.CreateHeader(header)
		r.check(err)
		_, _ = w.Write(content) // A buffer takes all.
	}
	r.check(zipped.Close())
	return archive.Bytes()
}

// archiveFor returns no archive for a platform that has none.
func (r *Registry) archiveFor(req *http.Request) (name string, archive []byte) {
	name = r.filename(req.PathValue("os"), req.PathValue("arch"))
	if r.others[name] == nil && name == r.filename(runtime.GOOS, runtime.GOARCH) {
		return r.Filename, r.Archive
	}
	return name, r.others[name]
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

func (r *Registry) offer(req *http.Request) []byte {
	name, archive := r.archiveFor(req)
	if archive == nil {
		return nil
	}
	system, arch := req.PathValue("os"), req.PathValue("arch")

	var keys []map[string]string
	if r.Key != nil {
		var key bytes.Buffer
		armored, _ := armor.Encode(&key, openpgp.PublicKeyType, nil) // A buffer takes all.
		r.check(cmp.Or(r.Key.Serialize(armored), armored.Close()))
		keys = append(keys, map[string]string{"ascii_armor": key.String()})
	}
	text, err := json.Marshal(map[string]any{
		"protocols": []string{"5.0"}, "os": system, "arch": arch, "shasum": fmt.Sprintf("%x", sha256.Sum256(archive)),
		"filename": name, "download_url": r.URL + "/files/" + system + "/" + arch, "shasums_url": "/files/sums",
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
