package generate

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
)

// A Step edits, adds and removes generated files.
type Step = func(files map[string][]byte) error

// runSteps returns what some steps make of a copy of the files.
func runSteps(option string, steps []Step, before tree.Files, formats gofile.Memory) (tree.Files, error) {
	if len(steps) == 0 {
		return before, nil
	}
	after := tree.Files{}
	for name, content := range before {
		after[name] = bytes.Clone(content)
	}
	for i, step := range steps {
		if step == nil {
			return nil, errors.Errorf("step %d of %s is nil: remove it", i+1, option)
		}
		if err := step(after); err != nil {
			return nil, errors.Wrapf(err, "step %d of %s failed", i+1, option)
		}
	}

	formatter := formats.Formatter(option)
	defer formatter.Close()
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if was, ok := before[name]; ok && bytes.Equal(was, after[name]) {
			continue
		}
		// A later run must be able to tell the file from a hand-written one.
		if !fs.ValidPath(name) || !layout.IsWritten(name) || !tree.IsGenerated(name, after[name]) {
			return nil, errors.Errorf("a step of %s made %s, which lacks the place, name or mark of a generated file: "+
				"give it those of its neighbours, or write it after the generator has run", option, name)
		}
		if path.Ext(name) == ".go" {
			var err error
			after[name], _, err = formatter.Format(name, after[name], gofile.Edit{})
			if err != nil {
				return nil, errors.Wrapf(err, "a step of %s broke %s", option, name)
			}
		}
	}
	return after, nil
}

// InFolder returns a Step that lets edit work on the files in a temporary folder.
func InFolder(edit func(dir string) error) Step {
	return func(files map[string][]byte) error {
		dir, err := os.MkdirTemp("", "typedref-")
		if err != nil {
			return errors.Wrap(err, "cannot make a temporary folder")
		}
		defer os.RemoveAll(dir) //nolint:errcheck // A leftover does no harm.
		if err := tree.Write(dir, files); err != nil {
			return err
		}
		if err := edit(dir); err != nil {
			return err
		}
		edited, err := tree.ReadAll(dir, func(string, bool) bool { return false })
		if err == nil {
			clear(files)
			maps.Copy(files, edited)
		}
		return err
	}
}
