package registry

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/plugin"
)

// maxPluginBytes is several times the size of the largest plugins.
const maxPluginBytes = 4 << 30

const doNotRun = "it may have been tampered with, so ask its publisher before you run it"

// An Archive is a release's files for one platform.
type Archive struct {
	*zip.Reader
}

// Download lends a release's archive once it is verified, and returns the signed checksums of all its archives.
// It must also have the checksum that is known for the release, if any are.
func (c Client) Download(ctx context.Context, r Release, p Platform, known Sums, use func(Archive) error) (Sums, error) {
	o, err := c.findOffer(ctx, r, p)
	if err != nil {
		return nil, err
	}
	signed, err := c.signedSums(ctx, o)
	if err != nil {
		return nil, errors.Wrap(err, r.String())
	}

	// The signature covers the names, so no other release's archive can stand in for this one's.
	signed, known = signed.Of(r), known.Of(r)
	switch want := signed[o.Filename]; {
	case want == "" || !strings.Contains(o.Filename, "_"+p.String()+"."):
		return nil, errors.Errorf("the signed checksums of %s lack %q as its archive for %s: %s", r, o.Filename, p, doNotRun)
	case len(known) > 0 && known[o.Filename] != want:
		return nil, errors.Errorf("%s now has the checksum %s, and had %s: %s; to accept it, delete that version's recorded checksums",
			o.Filename, want, cmp.Or(known[o.Filename], "none"), doNotRun)
	}
	return signed, c.lend(ctx, o, signed[o.Filename], use)
}

func (c Client) signedSums(ctx context.Context, o offer) (Sums, error) {
	if o.SumsURL == "" || o.SignatureURL == "" || len(o.SigningKeys.Keys) == 0 {
		return nil, errors.New("the registry has no signature of it: verify a binary yourself, and use that")
	}
	text, _, err := c.get(ctx, o.at, o.SumsURL)
	if err != nil {
		return nil, err
	}
	signature, _, err := c.get(ctx, o.at, o.SignatureURL)
	if err != nil {
		return nil, err
	}

	for _, key := range o.SigningKeys.Keys {
		ring, _ := openpgp.ReadArmoredKeyRing(strings.NewReader(key.Armor)) // One that is broken verifies nothing.
		_, err = openpgp.CheckDetachedSignature(ring, bytes.NewReader(text), bytes.NewReader(signature), nil)
		// A release outlasts the key that signed it, and Terraform accepts that too.
		if err == nil || errors.Is(err, pgperrors.ErrKeyExpired) {
			return ParseSums(text)
		}
	}
	return nil, errors.Errorf("its checksums are not signed by a key that the registry names (%v): %s", err, doNotRun)
}

func (c Client) lend(ctx context.Context, o offer, checksum string, use func(Archive) error) error {
	resp, err := c.open(ctx, o.at, o.DownloadURL)
	if err != nil {
		return err
	}
	defer resp.Body.Close() //nolint:errcheck // Only read.
	file, err := os.CreateTemp("", "plugin-*.zip")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // It is temporary.
	defer file.Close()           //nolint:errcheck // Likewise.

	sum := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, sum), http.MaxBytesReader(nil, resp.Body, maxPluginBytes))
	if err != nil {
		return errors.Wrap(err, "cannot download "+o.Filename)
	}
	if got := hex.EncodeToString(sum.Sum(nil)); got != checksum {
		return errors.Errorf("%s has the checksum %s, and %s was signed: try again; if that recurs, %s", o.Filename, got, checksum, doNotRun)
	}
	zipped, err := zip.NewReader(file, size)
	if err == nil {
		err = use(Archive{zipped})
	}
	return errors.Wrap(err, o.Filename)
}

// CopyBinary writes the plugin itself.
func (a Archive) CopyBinary(binary io.Writer) error {
	i := slices.IndexFunc(a.File, func(f *zip.File) bool {
		return strings.HasPrefix(f.Name, plugin.FilePrefix) && path.Base(f.Name) == f.Name && f.UncompressedSize64 <= maxPluginBytes
	})
	if i < 0 {
		return errors.New("it holds no plugin: report that to its publisher")
	}
	in, err := a.File[i].Open()
	if err != nil {
		return err
	}
	defer in.Close() //nolint:errcheck // Only read.
	_, err = io.Copy(binary, in)
	return err
}
