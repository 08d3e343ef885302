package adopt

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/gomod"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/program"
	"github.com/typedref/typedref/internal/repo/tree"
)

// A checkout is the provider's module in its git repository.
type checkout struct {
	root string
	// files has all but vendor/ and the folders that git ignores.
	files tree.Files
	// dirty has the files that differ from the last commit.
	dirty   map[string]bool
	ignored map[string]bool
	// underWay is set when an earlier run has not been committed.
	underWay bool
}

func openCheckout(dir string) (*checkout, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return nil, errors.Wrap(err, "cannot find the provider's folder")
	}
	for root := start; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			return &checkout{root: root, dirty: map[string]bool{}, ignored: map[string]bool{}}, nil
		}
		if root == filepath.Dir(root) {
			return nil, errors.Errorf("%s is not in a Go module: run adopt in the provider's repository", start)
		}
	}
}

func (c *checkout) git(ctx context.Context, args ...string) (string, error) {
	// Without the flag, git status would write the index.
	return program.Run(ctx, c.root, nil, "git", append([]string{"--no-optional-locks"}, args...)...)
}

func (c *checkout) read(ctx context.Context) error {
	prefix, err := c.git(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return errors.Wrap(err,
			"adopt compares its work with the last commit, so it needs git and a repository; `git init && git add -A && git commit` makes one")
	}
	status, err := c.git(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", ".")
	if err != nil {
		return err
	}
	for entry := range strings.FieldsFuncSeq(status, func(r rune) bool { return r == 0 }) {
		c.dirty[strings.TrimPrefix(entry[len("XY "):], strings.TrimSpace(prefix))] = true
	}
	ignored, err := c.git(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(ignored, "\x00") {
		c.ignored[strings.TrimSuffix(name, "/")] = true
	}
	c.files, err = tree.ReadAll(c.root, c.skips)
	if err != nil {
		return err
	}
	requires := func(goMod []byte) bool { return bytes.Contains(goMod, []byte(gomod.Typedref)) }
	c.underWay = requires(c.files["go.mod"]) && !requires(c.committed(ctx, func(name string) bool { return name == "go.mod" })["go.mod"])
	return nil
}

// skips keeps an ignored folder only if generation may read or write it.
func (c *checkout) skips(name string, isDir bool) bool {
	if path.Base(name) == ".git" || name == "vendor" {
		return true
	}
	return isDir && c.ignored[name] && !layout.IsWritten(name) && name != path.Dir(layout.CRDs)
}

// committed returns some files as the last commit has them.
func (c *checkout) committed(ctx context.Context, want func(name string) bool) tree.Files {
	files := pick(c.files, want)
	for name := range c.dirty {
		if !want(name) {
			continue
		}
		delete(files, name)
		if content, err := c.git(ctx, "cat-file", "blob", "HEAD:./"+name); err == nil { // Else it is new.
			files[name] = []byte(content)
		}
	}
	return files
}

func pick(files tree.Files, want func(name string) bool) tree.Files {
	picked := maps.Clone(files)
	maps.DeleteFunc(picked, func(name string, _ []byte) bool { return !want(name) })
	return picked
}

// changes returns what turns the checkout into files.
func (c *checkout) changes(files tree.Files) (changes []tree.Change) {
	for name, after := range files {
		if before, exists := c.files[name]; !exists {
			changes = append(changes, tree.Change{Name: name, Op: tree.Create, After: after})
		} else if !tree.SameText(before, after) {
			changes = append(changes, tree.Change{Name: name, Op: tree.Update, Before: before, After: after})
		}
	}
	for name, before := range c.files {
		if _, stays := files[name]; !stays {
			changes = append(changes, tree.Change{Name: name, Op: tree.Remove, Before: before})
		}
	}
	slices.SortFunc(changes, func(a, b tree.Change) int { return cmp.Compare(a.Name, b.Name) })
	return changes
}

// checkCommitted refuses to change what git could not bring back. After a run
// that left work to the author, the next may go on with what that one wrote.
func (c *checkout) checkCommitted(changes []tree.Change, generators []string) error {
	var names []string
	for _, change := range changes {
		ours := slices.Contains([]string{"go.mod", "go.sum", layout.Lock}, change.Name) || slices.Contains(generators, change.Name) ||
			change.Op == tree.Create || tree.IsGenerated(change.Name, change.Before)
		if c.dirty[change.Name] && (!c.underWay || !ours) {
			names = append(names, change.Name)
		}
	}
	if most := 10; len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(names) > 0 {
		return errors.Errorf("adopt would overwrite uncommitted changes; commit or stash them first:\n  %s", strings.Join(names, "\n  "))
	}
	return nil
}

// write makes all the changes or none.
func (c *checkout) write(ctx context.Context, changes []tree.Change) error {
	disk, err := tree.Open(c.root)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if now, err := disk.Read(change.Name); (err != nil && !errors.Is(err, fs.ErrNotExist)) || !bytes.Equal(now, change.Before) {
			return errors.Errorf("%s was changed while adopt ran, so nothing was written: commit it, and run adopt again", change.Name)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return disk.Apply(changes)
}
