package scaffold

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/text/textio"
)

const maxLockBytes = 1 << 20

// pluginVersion returns the flag's, the binary's or the lock file's. It is empty if there is none.
func (c Config) pluginVersion(address string, from origin) (string, error) {
	if c.PluginVersion != "" && !from.downloaded {
		return strings.TrimPrefix(c.PluginVersion, "v"), nil
	}
	if from.binary != nil {
		return from.binary.Version, nil
	}
	const fix = "give --lock the file that `terraform init` wrote, or use --plugin-version"
	file := c.Lock
	if file == "" {
		file = filepath.Join(filepath.Dir(c.Schema), ".terraform.lock.hcl")
	}
	text, err := textio.ReadFile(file, maxLockBytes)
	if errors.Is(err, fs.ErrNotExist) && c.Lock == "" {
		return "", nil
	} else if err != nil {
		return "", errors.Errorf("cannot read the lock file: %v: %s", err, fix)
	}
	var lock struct {
		Providers []struct {
			Address string   `hcl:"address,label"`
			Version string   `hcl:"version"`
			Rest    hcl.Body `hcl:",remain"`
		} `hcl:"provider,block"`
		Rest hcl.Body `hcl:",remain"`
	}
	parsed, problems := hclsyntax.ParseConfig(text, file, hcl.InitialPos)
	if !problems.HasErrors() {
		problems = gohcl.DecodeBody(parsed.Body, nil, &lock)
	}
	if problems.HasErrors() {
		return "", errors.Errorf("%v: %s", problems, fix)
	}
	// Terraform and OpenTofu put one provider under different hosts.
	short := func(address string) string {
		return strings.ToLower(path.Base(path.Dir(address)) + "/" + path.Base(address))
	}
	for _, p := range lock.Providers {
		if short(p.Address) == short(address) {
			return p.Version, nil
		}
	}
	if c.Lock == "" {
		return "", nil
	}
	return "", errors.Errorf("%s has no provider %s: %s", file, address, fix)
}
