package pack

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg"
	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg/parser"
	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg/parser/examples"
	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg/parser/yaml"
	pkgmetav1 "github.com/crossplane/crossplane/apis/v2/pkg/meta/v1"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/text/textio"
)

const (
	packageDir   = "package"
	metaFile     = packageDir + "/" + xpkg.MetaFile
	maxYAMLBytes = 64 << 20
)

// Contents are the layers that Crossplane reads: the package's own description with the CRDs, and the examples.
type Contents struct {
	image v1.Image
}

// ReadContents has Crossplane's parser, linter and builder make them of a repository.
func ReadContents(ctx context.Context, root string) (Contents, error) {
	objects, err := readYAML(root, packageDir)
	if err != nil {
		return Contents{}, err
	}
	manifests, err := readYAML(root, layout.Examples)
	if err != nil {
		return Contents{}, err
	}
	packageParser, err := yaml.New()
	if err != nil {
		return Contents{}, err
	}

	image, meta, err := xpkg.New(objects.stream(), manifests.stream(), packageParser, examples.New()).Build(ctx)
	if err != nil {
		return Contents{}, cmp.Or(
			objects.blame(func(r io.ReadCloser) error { return second(packageParser.Parse(ctx, r)) }),
			manifests.blame(func(r io.ReadCloser) error { return second(examples.New().Parse(ctx, r)) }),
			errors.Wrapf(err, "%s must describe one Provider, and the rest of that folder be CRDs", metaFile))
	}
	if kind := meta.GetObjectKind().GroupVersionKind().Kind; kind != pkgmetav1.ProviderKind {
		return Contents{}, errors.Errorf("%s describes a %s: make its kind Provider", metaFile, kind)
	}
	return Contents{image}, nil
}

func second[T any](_ T, err error) error {
	return err
}

// onto does what the builder does with a base, without parsing the CRDs again for each platform.
func (c Contents) onto(base v1.Image) (v1.Image, error) {
	layers, layersErr := c.image.Layers()
	own, ownErr := c.image.ConfigFile()
	config, configErr := base.ConfigFile()
	if err := cmp.Or(layersErr, ownErr, configErr); err != nil {
		return nil, err
	}

	image, err := mutate.AppendLayers(base, layers...)
	if err != nil {
		return nil, err
	}
	config.Config.Labels = own.Config.Labels // They say which layer is which.
	return mutate.Config(image, config.Config)
}

type document struct {
	name string
	text []byte
}

type documents []document

// readYAML returns the files below a folder, in the order of their names.
func readYAML(root, dir string) (found documents, _ error) {
	err := fs.WalkDir(os.DirFS(root), dir, func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || (path.Ext(name) != ".yaml" && path.Ext(name) != ".yml") {
			return err
		}
		text, err := readText(filepath.Join(root, name), maxYAMLBytes)
		found = append(found, document{name, text})
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Wrap(err, "the provider is not whole, so run `make generate`")
	}
	return found, err
}

// readText gives the same whichever line ends git has checked a file out with.
func readText(file string, limit int64) ([]byte, error) {
	text, err := textio.ReadFile(file, limit)
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
}

// stream stands in for Crossplane's own reader of folders, which reads a whole file again for every 4 KiB of it.
func (all documents) stream() parser.Backend {
	var joined strings.Builder
	for _, d := range all {
		joined.WriteString("---\n")
		joined.Write(bytes.TrimPrefix(bytes.TrimRight(d.text, "\n"), []byte("---\n")))
		joined.WriteString("\n")
	}
	return parser.NewEchoBackend(joined.String())
}

// blame names the first file that cannot be parsed by itself.
func (all documents) blame(parse func(io.ReadCloser) error) error {
	for _, d := range all {
		if err := parse(io.NopCloser(bytes.NewReader(d.text))); err != nil {
			return errors.Wrap(err, d.name)
		}
	}
	return nil
}
