package pack

import (
	"context"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/pkg/errors"
)

// A Package is the last build, as a registry gets it.
type Package struct {
	// Files are relative to the repository.
	Files  []string
	Digest v1.Hash

	manifest manifest
}

// A manifest is an image's, or an index of images.
type manifest interface {
	remote.Taggable
	Digest() (v1.Hash, error)
}

// Open reads a repository's Dir.
func Open(root string) (p Package, err error) {
	p.Files, _ = fs.Glob(os.DirFS(root), path.Join(Dir, "*"+extension)) // The pattern is valid.
	if len(p.Files) == 0 {
		return Package{}, errors.Errorf("%s has no package: run `make package`", filepath.Join(root, Dir))
	}

	var images []mutate.IndexAddendum
	for _, file := range p.Files {
		image, platform, err := openImage(filepath.Join(root, file))
		if err != nil {
			return Package{}, errors.Errorf("%s: %v: run `make package` again", file, err)
		}
		p.manifest = image
		images = append(images, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: platform}})
	}
	// Crossplane takes the CRDs from an index's image for amd64, so one for arm64 alone must have no index.
	if len(images) > 1 {
		p.manifest = mutate.AppendManifests(empty.Index, images...)
	}
	p.Digest, err = p.manifest.Digest()
	return p, err
}

func openImage(file string) (v1.Image, *v1.Platform, error) {
	image, err := tarball.ImageFromPath(file, nil)
	if err != nil {
		return nil, nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, nil, err
	}
	image, err = xpkg.AnnotateLayers(image)
	return image, config.Platform(), err
}

// ParseTag insists on a registry and a tag, as Crossplane does. Nothing is then sent to a default one.
func ParseTag(text string) (name.Tag, error) {
	tag, err := name.NewTag(text, name.StrictValidation)
	if err != nil {
		return tag, errors.Errorf("%q is not a registry, a repository and a tag: write it as in registry.example.com/acme/provider:v0.1.0", text)
	}
	return tag, nil
}

// Push takes its credentials from where docker login and podman login put them.
func (p Package) Push(ctx context.Context, to name.Tag) error {
	err := remote.Push(to, p.manifest, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain))
	var refusal *transport.Error
	if errors.As(err, &refusal) && (refusal.StatusCode == http.StatusUnauthorized || refusal.StatusCode == http.StatusForbidden) {
		return errors.Errorf("%v: log in to %s as someone who may push there, as with `docker login`", err, to.RegistryStr())
	}
	return errors.Wrap(err, "cannot push the package")
}
