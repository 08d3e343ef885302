package pack

import (
	"archive/tar"
	"context"
	"io"
	"path"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/plugin/registry"
)

// A base is what an image is built on. By default it is empty.
type base struct {
	v1.Image
	// paths has its files and folders, with no slash at either end.
	paths map[string]bool
}

// ParseBase insists on a registry, and on a tag or a digest. It returns nil for no text.
func ParseBase(text string) (name.Reference, error) {
	if text == "" {
		return nil, nil
	}
	ref, err := name.ParseReference(text, name.StrictValidation)
	if err != nil {
		return nil, errors.New("write it as in registry.example.com/acme/base:v1, or with a digest")
	}
	return ref, nil
}

func pullBase(ctx context.Context, ref name.Reference, p registry.Platform) (base, error) {
	if ref == nil {
		return base{Image: empty.Image}, nil
	}
	image, err := remote.Image(ref, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain),
		remote.WithPlatform(v1.Platform{OS: p.OS, Architecture: p.Arch}))
	if err != nil {
		return base{}, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return base{}, err
	}
	if config.OS != p.OS || config.Architecture != p.Arch {
		return base{}, errors.Errorf("it is only for %s/%s: choose another, or set PLATFORMS", config.OS, config.Architecture)
	}

	files := mutate.Extract(image)
	defer files.Close() //nolint:errcheck // Only read.
	b, archive := base{image, map[string]bool{}}, tar.NewReader(files)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return b, nil
		} else if err != nil {
			return base{}, err
		}
		b.paths[strings.TrimPrefix(path.Join("/", header.Name), "/")] = true
	}
}

// hasNamed looks in every folder, since most images reach their libraries through links.
func (b base) hasNamed(file string) bool {
	for name := range b.paths {
		if path.Base(name) == path.Base(file) {
			return true
		}
	}
	return false
}
