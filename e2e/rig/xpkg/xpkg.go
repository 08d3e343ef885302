// Package xpkg builds a Crossplane package as the crossplane CLI does. It stands
// apart from the rig, since it links a great deal.
package xpkg

import (
	"path/filepath"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg"
	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg/parser"
	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg/parser/examples"
	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg/parser/yaml"
	"github.com/spf13/afero"

	"github.com/typedref/typedref/e2e/rig"
)

// Build parses, lints and builds a provider's package in memory, without its image.
func Build(t testing.TB, dir string) {
	t.Helper()
	source := func(name string) parser.Backend {
		return parser.NewFsBackend(afero.NewOsFs(), parser.FsDir(filepath.Join(dir, name)),
			parser.FsFilters(parser.SkipDirs(), parser.SkipNotYAML()))
	}
	packageParser, err := yaml.New()
	rig.Must(t, err)
	_, meta, err := xpkg.New(source("package"), source("examples-generated"), packageParser, examples.New()).Build(t.Context())
	rig.Must(t, err)
	if meta.GetObjectKind().GroupVersionKind().Kind != "Provider" {
		t.Errorf("the package is a %T", meta)
	}
}
