// Package textio reads text as people save it: UTF-8 with or without a byte
// order mark, or UTF-16 with one, which is what PowerShell's > writes.
package textio

import (
	"bytes"
	"io"
	"os"

	"github.com/pkg/errors"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader returns r's text as UTF-8 with no byte order mark.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadFile returns a file's text as UTF-8. It refuses a file of more than
// limit bytes, and reads no further than that from a pipe.
func ReadFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // Read only.
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, tooLarge(path, limit)
	}
	return read(f, path, info.Size(), limit)
}

// ReadAll is ReadFile for a stream, which messages call name.
func ReadAll(r io.Reader, name string, limit int64) ([]byte, error) {
	return read(r, name, 0, limit)
}

func tooLarge(path string, limit int64) error {
	return errors.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
}

func read(r io.Reader, path string, size, limit int64) ([]byte, error) {
	raw := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := raw.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return nil, err
	}
	if int64(raw.Len()) > limit {
		return nil, tooLarge(path, limit)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw.Bytes())
	if err != nil {
		return nil, errors.Wrapf(err, "cannot decode %s", path)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.Errorf("%s holds NUL bytes: save it as UTF-8, or as UTF-16 with a byte order mark", path)
	}
	return text, nil
}
