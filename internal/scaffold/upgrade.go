package scaffold

import (
	"cmp"
	"context"
	stderrors "errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/generate/upgrade"
	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/project/edit"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/program"
	"github.com/typedref/typedref/internal/repo/tree"
)

// An Upgrade moves a provider from `typedref new` to another release of its plugin.
type Upgrade struct {
	Root, Version string
	// From is the release's binary. Without it, that is downloaded.
	From string
	// Notes gets what was chosen for the author, and the generator's warnings.
	Notes io.Writer
}

// Run returns release notes in Markdown. After an error, only the downloaded binary stays, which git ignores.
func (u Upgrade) Run(ctx context.Context) (notes string, err error) {
	config, text, err := project.ReadConfigText(filepath.Join(u.Root, project.ConfigFile))
	if err == nil && config.Plugin == nil {
		err = errors.Errorf("%s has no key plugin", project.ConfigFile)
	}
	if err != nil {
		return "", errors.Wrap(err, "run this in a provider from typedref new, or name one with --dir")
	}
	pick := project.Pick{Provider: config.Provider, Where: "provider in the config"}
	old, err := project.ReadSchema(filepath.Join(u.Root, project.SchemaFile), pick)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(u.Root, layout.Lock)); err != nil {
		return "", errors.Errorf("there is no %s, which says what users have now: run `make generate` first, and commit it", layout.Lock)
	}

	text, err = edit.Set(text, edit.Key{Path: []string{"plugin", "version"}, Value: strings.TrimPrefix(u.Version, "v"), Force: true})
	if err == nil {
		config, err = project.ParseConfig(text)
	}
	if err != nil {
		return "", err
	}

	restore, err := remember(u.Root, project.ConfigFile, project.SchemaFile, install.SumsFile, install.LicenceFile)
	if err != nil {
		return "", err
	}
	defer func() {
		if err != nil {
			err = stderrors.Join(err, restore())
		}
	}()
	file, err := u.fetchSchema(ctx, config, old.Address)
	if err != nil {
		return "", err
	}
	next, err := project.ParseSchema(file, pick)
	if err != nil {
		return "", err
	}
	keys, leftOut, err := additions(config, old, next, u.Notes)
	if err == nil {
		text, err = edit.Set(text, keys...)
	}
	if err == nil {
		err = stderrors.Join(tree.Replace(filepath.Join(u.Root, project.SchemaFile), file),
			tree.Replace(filepath.Join(u.Root, project.ConfigFile), text))
	}
	if err != nil {
		return "", err
	}

	notes, err = u.generate(ctx)
	notes = cmp.Or(notes+upgrade.Section("New in the plugin, and not in this provider", leftOut), "The API does not change.\n")
	return fmt.Sprintf("## %s %s\n\n%s", config.Plugin.Source, config.Plugin.Version, notes), err
}

// remember returns what puts some files back as they are now.
func remember(root string, names ...string) (restore func() error, _ error) {
	contents := tree.Files{}
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(root, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		contents[filepath.Join(root, name)] = content
	}
	return func() (err error) {
		for file, content := range contents {
			if content != nil {
				err = stderrors.Join(err, tree.Replace(file, content))
			} else {
				err = stderrors.Join(err, os.RemoveAll(file))
			}
		}
		return err
	}, nil
}

func (u Upgrade) fetchSchema(ctx context.Context, config project.Config, address string) ([]byte, error) {
	place, err := install.PlaceOf(u.Root, config.Plugin, install.Here())
	if err != nil {
		return nil, err
	}
	if u.From == "" && !place.IsPublished() {
		return nil, errors.New("no registry is known to have the plugin: name its binary too, as in make upgrade VERSION=1.2.3 PLUGIN=PATH")
	}
	// One that an upgrade which stopped has left is downloaded again, for its checksums.
	if u.From == "" {
		fmt.Fprintln(u.Notes, "Downloading", place.Release)
		err = place.Download(ctx)
	} else {
		err = place.CopyFrom(u.From)
	}
	if err != nil {
		return nil, err
	}

	binary, err := plugin.Find(place.Path())
	if err != nil {
		return nil, err
	}
	schemas, err := binary.ReadSchemas(ctx)
	if err != nil {
		return nil, err
	}
	return schemaFile(address, schemas)
}

// generate runs the provider's own generator, since only that has its configurators.
func (u Upgrade) generate(ctx context.Context) (notes string, _ error) {
	dir, err := os.MkdirTemp("", "typedref-")
	if err != nil {
		return "", errors.Wrap(err, "cannot make a temporary folder")
	}
	defer os.RemoveAll(dir) //nolint:errcheck // A leftover does no harm.

	file := filepath.Join(dir, "notes.md")
	fmt.Fprintln(u.Notes, "Generating")
	said, err := program.Run(ctx, u.Root, []string{generate.NotesEnv + "=" + file}, "go", "run", "./cmd/generator")
	if err != nil {
		return "", errors.Errorf("%s\n\nThe provider is as it was: upgrade again after that", strings.TrimSuffix(err.Error(), "\nexit status 1"))
	}
	fmt.Fprint(u.Notes, said)
	text, err := os.ReadFile(file)
	return string(text), errors.Wrap(err, "the generator left no notes; have it call pipeline.Run")
}
