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
	Plugins  []install.Place
	Progress *progress.Line
}

// Build replaces what is in Dir. After an error, that is as it was.
func Build(ctx context.Context, c Config) error {
	// What is quick to check comes before the compiler.
	c.Progress.Step("Reading the CRDs and examples")
	shared, err := sharedFiles(c.Root)
	if err != nil {
		return err
	}
	for _, p := range c.Plugins {
		if err := checkPlugin(p); err != nil {
			return err
		}
	}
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
	for _, p := range c.Plugins {
		if err := c.buildFor(ctx, p, shared, contents, built); err != nil {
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

func (c Config) buildFor(ctx context.Context, plugin install.Place, shared []file, contents Contents, dir string) error {
	c.Progress.Step("Compiling for %s, which takes minutes the first time", plugin.Platform.Slashed())
	provider := filepath.Join(filepath.Dir(dir), "provider")
	if err := compile(ctx, c.Root, plugin.Platform, provider); err != nil {
		return err
	}

	c.Progress.Step("Packing for %s", plugin.Platform.Slashed())
	image, err := runtimeImage(plugin.Platform, shared, plugin.Path(), provider)
	if err != nil {
		return err
	}
	image, err = contents.onto(image)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, c.Name+"_"+plugin.Platform.String()+extension)
	return errors.Wrap(tarball.WriteToFile(file, nil, image), "cannot write the package")
}
