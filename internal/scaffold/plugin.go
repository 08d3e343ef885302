package scaffold

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	terraform "github.com/hashicorp/terraform-json"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/plugin/registry"
	"github.com/typedref/typedref/internal/project"
)

// An origin is where the schema comes from.
type origin struct {
	// name is for messages.
	name   string
	schema []byte
	// binary is nil for a schema file.
	binary *plugin.Binary
	// downloaded is set for a binary that is in its place already.
	downloaded bool
}

func (c Config) readOrigin(ctx context.Context) (origin, error) {
	if c.Plugin == "" {
		text, err := project.ReadText(c.Schema)
		return origin{name: c.Schema, schema: text}, errors.Wrap(err, "cannot read the schema")
	}

	path, address := c.Plugin, ""
	source, version, hasVersion := strings.Cut(c.Plugin, "@")
	if _, missing := os.Stat(path); missing != nil && !hasVersion {
		return origin{}, errors.Errorf("there is no file %s: give --plugin the plugin's binary, or owner/name@version", path)
	} else if missing != nil {
		release, err := registry.ParseRelease(source, version)
		if err != nil {
			return origin{}, err
		}
		c.note("Downloading %s", release)
		c.Notes.Step("Downloading")
		place := install.Place{Root: c.Out, Release: release, Platform: install.Here()}
		if err := place.Download(ctx); err != nil {
			return origin{}, err
		}
		path, address = place.Path(), release.Address.ForDisplay()
	}

	c.Notes.Step("Reading the plugin's schema")
	binary, err := plugin.Find(path)
	if err != nil {
		return origin{}, err
	}
	schemas, err := binary.ReadSchemas(ctx)
	if err != nil {
		return origin{}, err
	}
	o := origin{name: c.Plugin, binary: &binary, downloaded: address != ""}
	if !o.downloaded {
		address = c.addressOf(binary, schemas)
	}
	o.schema, err = schemaFile(address, schemas)
	return o, err
}

// schemaFile returns what `terraform providers schema -json` would print.
func schemaFile(address string, schemas *plugin.Schemas) ([]byte, error) {
	text, err := json.Marshal(terraform.ProviderSchemas{
		FormatVersion: "1.0", Schemas: map[string]*terraform.ProviderSchema{address: &schemas.ProviderSchema},
	})
	return text, errors.Wrap(err, "the plugin's schema is malformed")
}

// addressOf goes by --provider, or by the folders in which Terraform keeps a plugin: HOST/OWNER/NAME/VERSION/PLATFORM.
func (c Config) addressOf(b plugin.Binary, s *plugin.Schemas) string {
	if strings.Contains(c.Provider, "/") {
		return c.Provider
	}
	folders := strings.Split(filepath.ToSlash(filepath.Dir(b.Path)), "/")
	if n := len(folders); n > 5 && folders[n-3] == b.Name && folders[n-1] == install.Here().String() {
		return strings.Join(folders[n-5:n-2], "/")
	}

	var prefixes []string
	for name := range s.ResourceSchemas {
		prefix, _, _ := strings.Cut(name, "_")
		prefixes = append(prefixes, prefix)
	}
	slices.Sort(prefixes)
	address := definition.LocalOwner + "/" + cmp.Or(append([]string{b.Name}, prefixes...)...)
	c.note("The plugin's address is not known, so it cannot be downloaded for another checkout: set source under plugin in %s",
		project.ConfigFile)
	return address
}

// install puts an author's own binary where `make run` looks for it.
func (c Config) install(o origin, p *definition.Plugin) error {
	if o.binary == nil || o.downloaded {
		return nil
	}
	place, err := install.PlaceOf(c.Out, p, install.Here())
	if err != nil {
		return err
	}
	return place.Copy(*o.binary)
}
