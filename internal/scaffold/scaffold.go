// Package scaffold makes a new provider's repository: the few files that are the
// author's from then on, and a first generation of the rest.
package scaffold

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/apidocs"
	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/program"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/text/progress"
)

// Config is the command line of `typedref new`.
type Config struct {
	// One of Schema and Plugin is set.
	Schema, Plugin      string
	Module, Out         string
	Config, Provider    string
	PluginVersion, Lock string
	Suggest             bool
	// Scopes, if there are any, replace those of Config.
	Scopes []string
	// Replace is a checkout of typedref. Without one, go.mod requires Version.
	Replace, Version string
	// Notes gets the steps, what was chosen for the author, and the warnings.
	Notes *progress.Line
}

const snapshotFile = "config/testdata/snapshot.txtar"

// Run returns a summary. After an error, Out is as it was.
func Run(ctx context.Context, c Config) (summary string, err error) {
	undo, err := claim(c.Out)
	if err != nil {
		return "", err
	}
	defer func() {
		if err != nil {
			undo()
		}
	}()
	from, err := c.readOrigin(ctx)
	if err != nil {
		return "", err
	}
	c.Notes.Step("Choosing kinds and settings")
	files, err := c.inputs(from)
	if err != nil {
		return "", err
	}
	files["go.mod"], err = c.goMod()
	if err != nil {
		return "", err
	}
	if err := tree.Seed(c.Out, files); err != nil {
		return "", err
	}
	p, err := c.open()
	if err != nil {
		return "", err
	}
	if err := c.install(from, p.Config.Plugin); err != nil {
		return "", err
	}
	files, err = authorsFiles(p)
	if err != nil {
		return "", err
	}
	if err := tree.Seed(c.Out, files); err != nil {
		return "", err
	}
	run := generate.OfProject(p)
	run.Root, run.Warnings, run.Progress = c.Out, c.Notes, c.Notes.Generating
	result, err := generate.Run(ctx, run)
	if err != nil {
		return "", err
	}
	plan, err := generate.Plan(run)
	if err == nil {
		err = tree.Seed(c.Out, tree.Files{snapshotFile: generate.Snapshot(plan, result.Files, nil)})
	}
	if err != nil {
		return "", err
	}
	c.Notes.Step("Writing the API reference")
	if _, err := apidocs.Write(ctx, c.Out); err != nil {
		return "", err
	}
	c.Notes.Step("Getting the Go modules")
	if _, err := program.Run(ctx, c.Out, []string{"GOWORK=off"}, "go", "mod", "tidy"); err != nil {
		return "", errors.Wrap(err, "go mod tidy failed")
	}
	return result.Summary(), nil
}

func (c Config) note(format string, args ...any) {
	fmt.Fprintf(c.Notes, format+"\n", args...)
}

// claim makes sure of an empty folder, and returns what puts things back.
func claim(dir string) (undo func(), err error) {
	entries, err := os.ReadDir(dir)
	switch {
	case len(entries) > 0:
		return nil, errors.Errorf("%s is not empty, and new overwrites nothing: "+
			"give --out a new folder, or run `make generate` in a provider that is there", dir)
	case err == nil:
		return func() {
			entries, _ := os.ReadDir(dir) // There is no more to be done about these errors.
			for _, e := range entries {
				_ = os.RemoveAll(filepath.Join(dir, e.Name()))
			}
		}, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, errors.Wrap(err, "--out must be a folder")
	}
	top := filepath.Clean(dir)
	for {
		if _, err := os.Lstat(filepath.Dir(top)); !errors.Is(err, fs.ErrNotExist) || top == filepath.Dir(top) {
			break
		}
		top = filepath.Dir(top)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, errors.Wrap(err, "cannot make the folder of --out")
	}
	return func() { _ = os.RemoveAll(top) }, nil
}

func (c Config) open() (*project.Project, error) {
	return project.Open(filepath.Join(c.Out, project.SchemaFile), filepath.Join(c.Out, project.ConfigFile))
}
