package plugin

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/text/spell"
)

// FilePrefix starts the name of every plugin's binary.
const FilePrefix = "terraform-provider-"

// PathVariable names the plugin's binary, as it does in the images of upjet's providers.
const PathVariable = "TERRAFORM_NATIVE_PROVIDER_PATH"

// A Binary is a plugin's file.
type Binary struct {
	// Path is absolute.
	Path string
	// Name and Version are from the file's name, and are empty if that does not say.
	Name, Version string
}

var fileName = regexp.MustCompile(`^` + FilePrefix + `([^_.]+)(?:_v?(\d+\.\d+\.\d+(?:[-+][0-9A-Za-z.+-]+?)?)(?:_x\d+)?(?:\.exe)?$)?`)

// Find takes a binary, or a folder that has one plugin in it, as Terraform lays them out.
func Find(path string) (Binary, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Binary{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return Binary{}, errors.Wrap(err, "cannot find the plugin")
	}
	if info.IsDir() {
		path, err = onlyPlugin(path)
	}

	b := Binary{Path: path}
	if m := fileName.FindStringSubmatch(filepath.Base(path)); m != nil {
		b.Name, b.Version = m[1], m[2]
	}
	return b, err
}

// onlyPlugin looks as deep as .terraform has them, and follows the links that terraform init makes.
func onlyPlugin(dir string) (string, error) {
	const deepest = 6 // providers/HOST/OWNER/NAME/VERSION/PLATFORM
	var found []string
	for depth := 0; depth <= deepest && len(found) == 0; depth++ {
		found, _ = fs.Glob(os.DirFS(dir), strings.Repeat("*/", depth)+FilePrefix+"*") // The pattern is valid.
		found = slices.DeleteFunc(found, func(name string) bool {
			info, err := os.Stat(filepath.Join(dir, name))
			return err != nil || info.IsDir() || filepath.Ext(name) == ".zip"
		})
	}
	switch len(found) {
	case 0:
		return "", errors.Errorf("the folder %s has no file named %s…: name the plugin's binary", dir, FilePrefix)
	case 1:
		return filepath.Join(dir, found[0]), nil
	}
	return "", errors.Errorf("the folder %s has several plugins: name one of %s", dir, strings.Join(spell.Few(found), ", "))
}
