package install

import (
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/text/textio"
)

// LicenceFile has the licence and the notices that came with the plugin, which its package must pass on.
const LicenceFile = "config/plugin.license"

// MaxLicenceBytes leaves room for the notices of many libraries.
const MaxLicenceBytes = 16 << 20

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)(-[\w.-]+|\.(txt|md|rst))?$`)

// keepLicence takes it from the top of the plugin's archive or folder. If none is there, the author's own file stays.
func (p Place) keepLicence(from fs.FS) error {
	entries, _ := fs.ReadDir(from, ".") // A folder that cannot be listed shows none.
	var texts []string
	for _, e := range entries {
		if e.IsDir() || !licenceName.MatchString(e.Name()) {
			continue
		}
		text, err := readLicence(from, e.Name())
		if err != nil {
			return errors.Wrap(err, "cannot read the plugin's licence")
		}
		texts = append(texts, string(text))
	}
	if len(texts) == 0 {
		return nil
	}
	return replace(filepath.Join(p.Root, LicenceFile), 0o644, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Join(texts, "\n"))
		return err
	})
}

func readLicence(from fs.FS, name string) ([]byte, error) {
	file, err := from.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // Only read.
	return textio.ReadAll(file, name, MaxLicenceBytes)
}
