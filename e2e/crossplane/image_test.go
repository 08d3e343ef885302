//go:build packaged

package crossplane

import (
	"archive/tar"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// An image is what a container starts from.
type image struct {
	// mounts are the arguments of bwrap that make its files.
	mounts          []string
	entrypoint, env []string
}

// crossplaneImage is laid out as Crossplane's own, around a binary that needs this machine's C library.
func crossplaneImage(t *testing.T, source string) image {
	mounts := []string{"--ro-bind", rig.Program(t, "crossplane"), "/crossplane", "--ro-bind", filepath.Join(source, "cluster/crds"), "/crds"}
	for _, libraries := range []string{"/usr", "/lib", "/lib64"} {
		mounts = append(mounts, "--ro-bind-try", libraries, libraries)
	}
	return image{mounts: mounts, entrypoint: []string{"/crossplane"}}
}

// pushBase returns make's variable for an image with this machine's loader, which is all that conda-forge's plugins need.
func (w *world) pushBase(t *testing.T) string {
	const loader = "lib64/ld-linux-x86-64.so.2"
	text := testmod.Read(t, "/", loader)
	layer, err := xpkg.Layer(strings.NewReader(text), loader, "", int64(len(text)), 0o755, &v1.Config{})
	rig.Must(t, err)
	return "BASE=" + w.push(t, "base", layer)
}

// push returns the name of an image of one layer.
func (w *world) push(t *testing.T, repository string, layer v1.Layer) string {
	contents, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: "amd64", RootFS: v1.RootFS{Type: "layers"}})
	rig.Must(t, err)
	contents, err = mutate.AppendLayers(contents, layer)
	rig.Must(t, err)
	tag, err := name.NewTag(w.registry + "/acme/" + repository + ":v1.0.0")
	rig.Must(t, err)
	rig.Must(t, remote.Write(tag, contents))
	return tag.String()
}

// pull unpacks an image of a registry. A container then has no file but those.
func pull(t *testing.T, reference string) image {
	t.Helper()
	ref, err := name.ParseReference(reference, name.StrictValidation)
	rig.Must(t, err)
	pulled, err := remote.Image(ref, remote.WithPlatform(v1.Platform{OS: runtime.GOOS, Architecture: runtime.GOARCH}))
	rig.Must(t, err)
	config, err := pulled.ConfigFile()
	rig.Must(t, err)

	root, archive := t.TempDir(), tar.NewReader(mutate.Extract(pulled))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return image{[]string{"--bind", root, "/"}, config.Config.Entrypoint, config.Config.Env}
		}
		rig.Must(t, err)
		rig.Must(t, unpack(filepath.Join(root, header.Name), header, archive))
	}
}

// unpack gives a file's owner the rights of others: here the container's user owns it, and in a cluster root does.
func unpack(path string, header *tar.Header, content io.Reader) error {
	const readAndEnter = 0o5
	others := os.FileMode(header.Mode & 0o7)
	if header.Typeflag == tar.TypeDir {
		if others&readAndEnter != readAndEnter {
			return errors.Errorf("only root can use %s", header.Name)
		}
		return os.MkdirAll(path, 0o700)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, others<<6)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Close())
}
