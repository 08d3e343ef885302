package pack

import (
	"encoding/pem"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/pkg/errors"
	"golang.org/x/crypto/x509roots/fallback/bundle"

	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/plugin"
)

const (
	providerPath = "usr/local/bin/provider"
	pluginDir    = "plugin"
	licenceDir   = "licenses/"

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
	files = append(files, file{name: licenceDir + "plugin", mode: 0o644, text: licence})

	own, err := readText(filepath.Join(root, "LICENSE"), install.MaxLicenceBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	return append(files, file{name: licenceDir + "provider", mode: 0o644, text: own}), err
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
func runtimeImage(t target, shared []file, provider string) (v1.Image, error) {
	config, err := t.base.ConfigFile()
	if err != nil {
		return nil, err
	}
	config = config.DeepCopy()
	config.OS, config.Architecture = t.plugin.Platform.OS, t.plugin.Platform.Arch
	config.Config = v1.Config{Entrypoint: []string{"/" + providerPath}, User: user, Env: withVariables(config.Config.Env)}
	image, err := mutate.ConfigFile(t.base.Image, config)
	if err != nil {
		return nil, err
	}

	// A base keeps its own users and certificates.
	isInBase := func(f file) bool { return t.base.paths[f.name] && !strings.HasPrefix(f.name, licenceDir) }
	for _, files := range [][]file{
		slices.DeleteFunc(slices.Clone(shared), isInBase),
		{{name: path.Join(pluginDir, filepath.Base(t.plugin.Path())), mode: 0o755, from: t.plugin.Path()}},
		{{name: providerPath, mode: 0o755, from: provider}},
	} {
		layer, err := layerOf(files, t.base)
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

// withVariables adds to those of a base.
func withVariables(env []string) []string {
	own := []string{"HOME=/tmp", plugin.PathVariable + "=/" + pluginDir}
	isReplaced := func(setting string) bool {
		return strings.HasPrefix(setting, "HOME=") || strings.HasPrefix(setting, plugin.PathVariable+"=")
	}
	return append(slices.DeleteFunc(env, isReplaced), own...)
}
