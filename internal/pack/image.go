package pack

import (
	"encoding/pem"
	"io/fs"
	"path"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/pkg/errors"
	"golang.org/x/crypto/x509roots/fallback/bundle"

	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/plugin/registry"
)

const (
	providerPath = "usr/local/bin/provider"
	pluginDir    = "plugin"

	// Kubernetes takes only a number as proof that a user is not root.
	user = "65532:65532"
	// Crossplane runs a provider as 2000. Some plugins look their user up.
	users  = "nonroot:x:65532:65532::/tmp:/sbin/nologin\ncrossplane:x:2000:2000::/tmp:/sbin/nologin\n"
	groups = "nonroot:x:65532:\ncrossplane:x:2000:\n"
)

// sharedFiles returns those that every platform has.
func sharedFiles(root string) ([]file, error) {
	files := []file{
		{name: "tmp", mode: fs.ModeDir | fs.ModeSticky | 0o777},
		{name: "etc/passwd", mode: 0o644, text: []byte(users)},
		{name: "etc/group", mode: 0o644, text: []byte(groups)},
		{name: "etc/ssl/certs/ca-certificates.crt", mode: 0o644, text: certificates()},
	}

	licence, err := readText(filepath.Join(root, install.LicenceFile), install.MaxLicenceBytes)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(licence) == 0) {
		return nil, errors.Errorf("the package passes the plugin on, so it needs the plugin's licence, and none came with it: "+
			"save its text as %s", install.LicenceFile)
	} else if err != nil {
		return nil, err
	}
	files = append(files, file{name: "licenses/plugin", mode: 0o644, text: licence})

	own, err := readText(filepath.Join(root, "LICENSE"), install.MaxLicenceBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	return append(files, file{name: "licenses/provider", mode: 0o644, text: own}), err
}

// certificates returns Mozilla's roots, as the Go project publishes them. The machine's own may
// have a company's, and would make the digest its own too.
func certificates() (text []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil { // A file cannot say that a root is trusted only in part.
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return text
}

// runtimeImage has a layer for each thing that changes by itself, so a release pushes and pulls little.
func runtimeImage(p registry.Platform, shared []file, pluginBinary, providerBinary string) (v1.Image, error) {
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: p.OS, Architecture: p.Arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/" + providerPath}, User: user,
			Env: []string{"PATH=/" + path.Dir(providerPath), "HOME=/tmp", plugin.PathVariable + "=/" + pluginDir},
		},
	})
	if err != nil {
		return nil, err
	}

	for _, files := range [][]file{
		shared,
		{{name: path.Join(pluginDir, filepath.Base(pluginBinary)), mode: 0o755, from: pluginBinary}},
		{{name: providerPath, mode: 0o755, from: providerBinary}},
	} {
		layer, err := layerOf(files)
		if err != nil {
			return nil, err
		}
		image, err = mutate.AppendLayers(image, layer)
		if err != nil {
			return nil, err
		}
	}
	return image, nil
}
