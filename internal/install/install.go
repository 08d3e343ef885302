// Package install keeps the plugin's binary in a provider's repository, where git ignores it.
package install

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/plugin/registry"
	"github.com/typedref/typedref/internal/text/textio"
)

// SumsFile has the checksums of the release that was first downloaded. Later downloads must match them.
const SumsFile = "config/plugin.sum"

const maxSumsBytes = 1 << 20

// A Place is where one repository has one release for one platform.
type Place struct {
	Root     string
	Release  registry.Release
	Platform registry.Platform
}

// PlaceOf takes the key plugin of typedref.yaml, which may lack a version.
func PlaceOf(root string, p *definition.Plugin, platform registry.Platform) (Place, error) {
	if p == nil {
		return Place{}, errors.New("typedref.yaml has no key plugin: run this in a provider from typedref new")
	}
	address, err := registry.ParseAddress(p.Source)
	return Place{Root: root, Release: registry.Release{Address: address, Version: p.Version}, Platform: platform}, err
}

// IsPublished reports whether it is known what to download.
func (p Place) IsPublished() bool {
	return p.Release.Version != "" && p.Release.Address.Namespace != definition.LocalOwner
}

// Here is the platform that this program runs on.
func Here() registry.Platform {
	return registry.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH}
}

// Path is the binary's, which may not be there yet.
func (p Place) Path() string {
	name := plugin.FilePrefix + p.Release.Address.Type
	if p.Release.Version != "" {
		name += "_v" + p.Release.Version
	}
	return filepath.Join(p.Root, "bin", "plugins", p.Platform.String(), name)
}

// IsFilled reports whether the binary is there.
func (p Place) IsFilled() bool {
	_, err := os.Stat(p.Path())
	return err == nil
}

// CopyFrom is Copy for a binary, or a folder that has one.
func (p Place) CopyFrom(path string) error {
	binary, err := plugin.Find(path)
	if err != nil {
		return err
	}
	return p.Copy(binary)
}

// IsOwn reports whether the binary is one that the author gave. It may differ from what a registry has under its name.
func (p Place) IsOwn() bool {
	_, err := os.Stat(p.ownMark())
	return err == nil && p.IsFilled()
}

func (p Place) ownMark() string {
	return filepath.Join(filepath.Dir(p.Path()), ".own-"+filepath.Base(p.Path()))
}

// Copy takes a binary that the author has, and the licence beside it.
func (p Place) Copy(from plugin.Binary) error {
	if from.Version != "" && p.Release.Version != "" && from.Version != p.Release.Version {
		return errors.Errorf("%s is version %s, and the provider is for %s: name that version's binary",
			from.Path, from.Version, p.Release.Version)
	}
	in, err := os.Open(from.Path)
	if err != nil {
		return err
	}
	defer in.Close() //nolint:errcheck // Only read.
	return replace(p.Path(), 0o755, func(w io.Writer) error {
		if _, err := io.Copy(w, in); err != nil {
			return errors.Wrap(err, "cannot copy the plugin")
		}
		return cmp.Or(p.keepLicence(os.DirFS(filepath.Dir(from.Path))), os.WriteFile(p.ownMark(), nil, 0o666))
	})
}

// Download takes the binary and its licence from its registry, and records the release's checksums unless they are known.
func (p Place) Download(ctx context.Context) error {
	file := filepath.Join(p.Root, SumsFile)
	known, err := readSums(file)
	if err != nil {
		return err
	}
	return replace(p.Path(), 0o755, func(w io.Writer) error {
		unpack := func(archive registry.Archive) error {
			if err := archive.CopyBinary(w); err != nil {
				return err
			}
			return cmp.Or(p.keepLicence(archive), os.RemoveAll(p.ownMark()))
		}
		signed, err := registry.Client{HTTP: http.DefaultClient}.Download(ctx, p.Release, p.Platform, known, unpack)
		if err != nil || len(known.Of(p.Release)) > 0 {
			return err
		}
		return replace(file, 0o644, func(w io.Writer) error {
			_, err := w.Write(signed.Text())
			return err
		})
	})
}

func readSums(file string) (registry.Sums, error) {
	text, err := textio.ReadFile(file, maxSumsBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	sums, err := registry.ParseSums(text)
	if err != nil {
		return nil, errors.Errorf("%s: %v: restore the file, or delete it to have the checksums recorded afresh", file, err)
	}
	return sums, nil
}

// replace leaves no part of a file that could not be written whole.
func replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	part, err := os.CreateTemp(filepath.Dir(path), ".part-*")
	if err != nil {
		return err
	}
	defer os.Remove(part.Name()) //nolint:errcheck // It is gone once it has been renamed.
	if err := cmp.Or(write(part), part.Chmod(mode), part.Close()); err != nil {
		return err
	}
	return os.Rename(part.Name(), path)
}
