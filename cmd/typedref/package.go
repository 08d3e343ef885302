package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/pack"
	"github.com/typedref/typedref/internal/plugin/registry"
	"github.com/typedref/typedref/internal/text/progress"
)

func runPackage(ctx context.Context, args []string, std streams) error {
	f := newBareFlags("package", "[--dir DIR] [--platforms LIST] [--base IMAGE]")
	dir := f.providerDir()
	var platforms []registry.Platform
	f.Func("platforms", "linux/amd64, linux/arm64 or both, with a comma (default both, or those of your own plugin)",
		func(list string) (err error) {
			platforms, err = parsePlatforms(list)
			return err
		})
	var c pack.Config
	f.Func("base", "an image to build on, for a plugin that needs a C library or other programs", func(text string) (err error) {
		c.Base, err = pack.ParseBase(text)
		return err
	})
	if err := f.parse(args, std); err != nil {
		return err
	}
	config, place, err := openProvider(*dir, install.Here())
	if err != nil {
		return err
	}

	ctx, stop := trapSignals(ctx)
	defer stop()
	line := progress.On(std.err)
	defer line.End()
	c.Root, c.Name, c.Plugins, c.Progress = place.Root, "provider-"+config.Prefix, pack.Plugins(place, platforms), line
	for _, p := range c.Plugins {
		if err := fill(ctx, p, "", line); err != nil {
			return errors.Wrapf(err, "the package needs the plugin for %s, unless PLATFORMS leaves that out", p.Platform.Slashed())
		}
	}
	if err := pack.Build(ctx, c); err != nil {
		return err
	}
	built, err := pack.Open(c.Root)
	if err != nil {
		return err
	}

	line.End()
	fmt.Fprintf(std.out, "Wrote %s.\nThe package's digest is %s.\n", strings.Join(built.Files, " and "), built.Digest)
	push := "make push IMAGE=registry.example.com/acme/" + c.Name + ":v0.1.0"
	if len(platforms) == 1 {
		push += " PLATFORMS=" + platforms[0].Slashed()
	}
	if c.Base != nil {
		push += " BASE=" + c.Base.String()
	}
	progress.Next(std.out, progress.Command{Line: push, Why: "with your own registry"})
	return nil
}

// parsePlatforms takes an empty list as none, which is what make passes by default.
func parsePlatforms(list string) (platforms []registry.Platform, _ error) {
	for _, text := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		platform, err := registry.ParsePlatform(text)
		if err != nil || !slices.Contains(pack.Platforms(), platform) {
			return nil, errors.New("use linux/amd64, linux/arm64 or both")
		}
		platforms = append(platforms, platform)
	}
	return platforms, nil
}

const providerManifest = `apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-%s}
spec: {package: "%s@%s"}
`

func runPush(ctx context.Context, args []string, std streams) error {
	f := newBareFlags("push", "--image REGISTRY/REPOSITORY:TAG [--dir DIR]")
	dir := f.providerDir()
	image := f.String("image", "", "where to send the package, as in registry.example.com/acme/provider:v0.1.0")
	if err := f.parse(args, std, "image"); err != nil {
		return err
	}
	tag, err := pack.ParseTag(*image)
	if err != nil {
		return f.wrong("%v", err)
	}
	config, place, err := openProvider(*dir, install.Here())
	if err != nil {
		return err
	}
	built, err := pack.Open(place.Root)
	if err != nil {
		return err
	}

	line := progress.On(std.err)
	line.Step("Pushing to %s", tag)
	err = built.Push(ctx, tag)
	line.End()
	if err != nil {
		return err
	}
	fmt.Fprintln(std.err, "Pushed. To install it, apply this where Crossplane runs:")
	fmt.Fprintf(std.out, providerManifest, config.Prefix, tag, built.Digest)
	return nil
}
