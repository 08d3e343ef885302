// Package pack builds a provider's Crossplane package with only Go, and sends it to a registry.
//
// A package is an image for each platform: the files that the provider runs on, and on top of
// those the layers that Crossplane reads. Nothing in it depends on the time or on the machine.
package pack

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/plugin/registry"
	"github.com/typedref/typedref/internal/text/progress"
)

// Dir is the folder of a repository that has the last build, a file for each platform.
const Dir = "bin/package"

const extension = ".xpkg"

// Platforms are those that a package can be for.
func Platforms() []registry.Platform {
	return []registry.Platform{{OS: "linux", Arch: "amd64"}, {OS: "linux", Arch: "arm64"}}
}

// Plugins returns where a plugin is to be for each platform of its package. By default those are all, or
// just the ones that the author has given a binary for, which a download is not to be mixed with.
func Plugins(plugin install.Place, chosen []registry.Platform) []install.Place {
	var all, own []install.Place
	for _, platform := range Platforms() {
		plugin.Platform = platform
		if len(chosen) == 0 || slices.Contains(chosen, platform) {
			all = append(all, plugin)
		}
		if len(chosen) == 0 && plugin.IsOwn() {
			own = append(own, plugin)
		}
	}
	if len(own) > 0 {
		return own
	}
	return all
}

// Config is one build.
type Config struct {
	// Root is the provider's repository, and Name starts the names of the files.
	Root, Name string
	// Plugins are in their places.
	Plugins []install.Place
	// Base may be nil.
	Base     name.Reference
	Progress *progress.Line
}

// Build replaces what is in Dir. After an error, that is as it was.
func Build(ctx context.Context, c Config) error {
	// What is quick to check comes before the compiler.
	shared, err := sharedFiles(c.Root)
	if err != nil {
		return err
	}
	targets, err := c.targets(ctx)
	if err != nil {
		return err
	}
	c.Progress.Step("Reading the CRDs and examples")
	contents, err := ReadContents(ctx, c.Root)
	if err != nil {
		return err
	}

	dir := filepath.Join(c.Root, Dir)
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".part-*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // It is temporary.
	built := filepath.Join(scratch, "package")
	if err := os.Mkdir(built, 0o777); err != nil {
		return err
	}
	for _, t := range targets {
		if err := c.buildFor(ctx, t, shared, contents, built); err != nil {
			return err
		}
	}

	if err := ctx.Err(); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(built, dir)
}

// A target is what one platform's image has of its own.
type target struct {
	plugin install.Place
	base   base
}

func (c Config) targets(ctx context.Context) (all []target, _ error) {
	for _, p := range c.Plugins {
		c.Progress.Step("Checking the plugin and the base for %s", p.Platform.Slashed())
		b, err := pullBase(ctx, c.Base, p.Platform)
		if err != nil {
			return nil, errors.Wrapf(err, "cannot use the base %s for %s", c.Base, p.Platform.Slashed())
		}
		if err := checkPlugin(p, b); err != nil {
			return nil, err
		}
		all = append(all, target{p, b})
	}
	return all, nil
}

func (c Config) buildFor(ctx context.Context, t target, shared []file, contents Contents, dir string) error {
	platform := t.plugin.Platform
	c.Progress.Step("Compiling for %s, which takes minutes the first time", platform.Slashed())
	provider := filepath.Join(filepath.Dir(dir), "provider")
	if err := compile(ctx, c.Root, platform, provider); err != nil {
		return err
	}

	c.Progress.Step("Packing for %s", platform.Slashed())
	image, err := runtimeImage(t, shared, provider)
	if err != nil {
		return err
	}
	image, err = contents.onto(image)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, c.Name+"_"+platform.String()+extension)
	return errors.Wrap(tarball.WriteToFile(file, nil, image), "cannot write the package")
}
