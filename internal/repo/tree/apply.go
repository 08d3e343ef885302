package tree

import (
	"cmp"
	"context"
	"crypto/sha256"
	stderrors "errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/pkg/errors"
)

// Source is for all to read, as far as the umask lets it.
const (
	fileMode   fs.FileMode = 0o644
	folderMode fs.FileMode = 0o755
)

// tempSuffix marks a file that is not in place yet. A killed run leaves some,
// which the go command ignores and the next run removes.
const tempSuffix = ".typedref-tmp"

// Lock waits until no other run is working on root. The system releases the
// lock of a run that is killed.
func Lock(ctx context.Context, root string) (unlock func(), err error) {
	if real, err := filepath.EvalSymlinks(root); err == nil {
		root = real
	}
	// Outside the tree, which --check must not write to.
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("typedref-%d-%.8x.lock", os.Getuid(), sha256.Sum256([]byte(root)))))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, errors.Wrap(err, "cannot lock the provider's folder against other runs")
	}
	return func() { _ = lock.Unlock() }, nil
}

// Apply makes the changes, or on any failure none of them. All content is on
// disk before the first file is replaced, and each is replaced in one step.
func (t *Tree) Apply(changes []Change) (err error) {
	var undo []func() error
	defer func() {
		if err == nil {
			return
		}
		for _, step := range slices.Backward(undo) {
			if failed := step(); failed != nil && !errors.Is(failed, fs.ErrNotExist) {
				err = stderrors.Join(err, errors.Wrap(failed, "cannot undo a change; generate again"))
			}
		}
	}()
	staged := map[string]bool{}
	for _, c := range changes {
		if c.Op == Remove {
			continue
		}
		temp := t.target(c) + tempSuffix
		if err := makeDirs(filepath.Dir(temp), &undo); err != nil {
			return errors.Wrapf(err, "cannot write %s", c.Name)
		}
		undo, staged[c.Name+tempSuffix] = append(undo, func() error { return os.Remove(temp) }), true
	}
	stage := func(i int) error { return errors.Wrapf(t.stage(changes[i]), "cannot write %s", changes[i].Name) }
	if err := cmp.Or(sideBySide(len(changes), stage)...); err != nil {
		return err
	}
	for _, c := range changes {
		if staged[c.Name] {
			continue // A killed run's file, which this run has used again.
		}
		if err := t.commit(c, &undo); err != nil {
			return errors.Wrapf(err, "cannot update %s", c.Name)
		}
	}
	for _, c := range changes {
		if c.Op == Remove {
			t.prune(path.Dir(c.Name))
		}
	}
	return nil
}

// Replace gives one file other content, as Apply does: in one step, with its mode, and through a link.
func Replace(file string, content []byte) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.Errorf("%s is not a regular file", file)
	}
	// No later change can fail, so nothing is undone, and Before is not needed.
	dir, name := filepath.Split(file)
	folder := Tree{root: dir}
	return folder.Apply([]Change{{Name: name, Op: Update, After: content}})
}

// target follows a link that is updated, so that it stays a link.
func (t *Tree) target(c Change) string {
	if c.Op == Update {
		return t.real(c.Name)
	}
	return t.path(c.Name)
}

// Write puts files into a scratch folder, without Apply's care. Any may be a script.
func Write(root string, files Files) error {
	return write(root, files, 0o700)
}

// Seed is Write for the first files of a new provider, which get the modes that Apply gives.
func Seed(root string, files Files) error {
	return write(root, files, fileMode)
}

func write(root string, files Files, mode fs.FileMode) error {
	for name, content := range files {
		if !fs.ValidPath(name) {
			return errors.Errorf("%s is not a path below the provider's root", name)
		}
		file := filepath.Join(root, filepath.FromSlash(name))
		if err := stderrors.Join(os.MkdirAll(filepath.Dir(file), folderMode), os.WriteFile(file, content, mode)); err != nil {
			return errors.Wrapf(err, "cannot write %s", name)
		}
	}
	return nil
}

// stage writes the next content of a file beside it, with the file's mode.
func (t *Tree) stage(c Change) error {
	if c.Op == Remove {
		return nil
	}
	temp := t.target(c) + tempSuffix
	_ = os.Remove(temp) // A killed run's may be read-only.
	if err := os.WriteFile(temp, c.After, fileMode); err != nil {
		return err
	}
	if info, err := os.Stat(t.path(c.Name)); err == nil {
		return os.Chmod(temp, info.Mode())
	}
	return nil
}

func (t *Tree) commit(c Change, undo *[]func() error) error {
	file := t.target(c)
	restore := func() error { return os.Remove(file) }
	if c.Op != Create {
		info, err := os.Stat(file)
		if err != nil {
			return err
		}
		restore = func() error {
			return stderrors.Join(os.WriteFile(file, c.Before, info.Mode()),
				os.Chmod(file, info.Mode()), os.Chtimes(file, time.Time{}, info.ModTime()))
		}
	}
	var err error
	if c.Op == Remove {
		err = os.Remove(file)
	} else {
		err = os.Rename(file+tempSuffix, file)
	}
	if err == nil {
		*undo = append(*undo, restore)
	}
	return err
}

func makeDirs(dir string, undo *[]func() error) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeDirs(filepath.Dir(dir), undo); err != nil {
		return err
	}
	if err := os.Mkdir(dir, folderMode); err != nil {
		return err
	}
	*undo = append(*undo, func() error { return os.Remove(dir) })
	return nil
}

// prune removes a folder and its parents for as long as they are empty.
func (t *Tree) prune(dir string) {
	for ; dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(t.path(dir)); err != nil || !info.IsDir() || os.Remove(t.path(dir)) != nil {
			return
		}
	}
}
