package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/plugin/registry"
	"github.com/typedref/typedref/internal/project"
)

func runPlugin(ctx context.Context, args []string, std streams) error {
	f := newBareFlags("plugin", "[--dir DIR] [--platform OS/ARCH] [--from PATH]")
	dir := f.String("dir", ".", "the provider's folder, which has typedref.yaml")
	from := f.String("from", "", "a binary to use, in place of a download")
	platform := install.Here()
	f.Func("platform", "as in linux/arm64 (default this one)", func(text string) (err error) {
		platform, err = registry.ParsePlatform(text)
		return err
	})
	if err := f.parse(args, std); err != nil {
		return err
	}

	root, err := filepath.Abs(*dir)
	if err != nil {
		return err
	}
	config, err := project.ReadConfig(filepath.Join(root, project.ConfigFile))
	if err != nil {
		return errors.Wrap(err, "run this in a provider from typedref new, or name one with --dir")
	}
	place, err := install.PlaceOf(root, config.Plugin, platform)
	if err != nil {
		return err
	}

	ctx, stop := trapSignals(ctx)
	defer stop()
	if err := fill(ctx, place, *from, std); err != nil {
		return err
	}
	fmt.Fprintln(std.out, place.Path())
	return nil
}

func fill(ctx context.Context, place install.Place, from string, std streams) error {
	switch {
	case from != "":
		return place.CopyFrom(from)
	case place.IsFilled():
		return nil
	case !place.IsPublished():
		return errors.Errorf("%s does not say which release of the plugin to download: set source and version under plugin there, "+
			"or run `typedref plugin --from PATH` with the plugin's binary", project.ConfigFile)
	}
	fmt.Fprintln(std.err, "Downloading", place.Release)
	return place.Download(ctx)
}
