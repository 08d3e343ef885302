package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/plugin/registry"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/text/progress"
)

func runPlugin(ctx context.Context, args []string, std streams) error {
	f := newBareFlags("plugin", "[--dir DIR] [--platform OS/ARCH] [--from PATH]")
	dir := f.providerDir()
	from := f.String("from", "", "a binary to use, in place of a download")
	platform := install.Here()
	f.Func("platform", "as in linux/arm64 (default this one)", func(text string) (err error) {
		platform, err = registry.ParsePlatform(text)
		return err
	})
	if err := f.parse(args, std); err != nil {
		return err
	}

	_, place, err := openProvider(*dir, platform)
	if err != nil {
		return err
	}

	ctx, stop := trapSignals(ctx)
	defer stop()
	if err := fill(ctx, place, *from, progress.On(std.err)); err != nil {
		return err
	}
	fmt.Fprintln(std.out, place.Path())
	return nil
}

func (f *flags) providerDir() *string {
	return f.String("dir", ".", "the provider's folder, which has typedref.yaml")
}

// openProvider reads the config of a provider from new, and finds its plugin's place.
func openProvider(dir string, platform registry.Platform) (project.Config, install.Place, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return project.Config{}, install.Place{}, err
	}
	config, err := project.ReadConfig(filepath.Join(root, project.ConfigFile))
	if err != nil {
		return config, install.Place{}, errors.Wrap(err, "run this in a provider from typedref new, or name one with --dir")
	}
	place, err := install.PlaceOf(root, config.Plugin, platform)
	return config, place, err
}

func fill(ctx context.Context, place install.Place, from string, line *progress.Line) error {
	switch {
	case from != "":
		return place.CopyFrom(from)
	case place.IsFilled():
		return nil
	case !place.IsPublished():
		return errors.Errorf("%s does not say which release of the plugin to download: set source and version under plugin there, "+
			"or run `go tool typedref plugin --from PATH --platform %s` with the plugin's binary", project.ConfigFile, place.Platform.Slashed())
	}
	fmt.Fprintln(line, "Downloading", place.Release, "for", place.Platform.Slashed())
	line.Step("Downloading")
	defer line.End()
	return place.Download(ctx)
}
