package direct

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/text/spell"
)

// A Schema is what generated code knows of the one that it was made from.
type Schema struct {
	// Version is the plugin's. If it is empty, messages take $TERRAFORM_PROVIDER_VERSION, which upjet's images set.
	Version string
	// Settings, if set, is a checksum of the provider block, and Resources has one of each resource and data source.
	Settings  string
	Resources map[string]string
}

func (s Schema) check(p *plugin.Plugin) error {
	var differing []string
	if s.Settings != "" && s.Settings != p.SettingsDigest {
		differing = append(differing, "the provider's settings")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Resources)) {
		digests := p.Digests
		if fieldspec.IsDataSource(name) {
			digests = p.DataDigests
		}
		switch digest, has := digests[fieldspec.TypeName(name)]; {
		case !has:
			differing = append(differing, name+" (which it lacks)")
		case digest != s.Resources[name]:
			differing = append(differing, name)
		}
	}
	if len(differing) == 0 {
		return nil
	}

	version := func(v string) string {
		if v == "" {
			return "an unknown version"
		}
		return "version " + v
	}
	return errors.Errorf("the provider was generated from the schema of %s of its plugin, and %s, %s, has another for %s: "+
		"run the plugin that the schema is from, or generate the provider from this one's",
		version(cmp.Or(s.Version, os.Getenv("TERRAFORM_PROVIDER_VERSION"))), p.Path, version(p.Version),
		strings.Join(spell.Few(differing), ", "))
}
