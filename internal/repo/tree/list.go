package tree

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/pkg/errors"
)

// List returns the files below some folders of root, in order, and whether it
// met a link to a folder. It follows links, lists no folder twice, and leaves
// out dangling links, sockets and the like, and whatever skip picks.
func List(root string, tops []string, skip func(name string, isDir bool) bool) (names []string, linked bool, err error) {
	l := lister{root: root, skip: skip, seen: map[string]bool{}, queue: slices.Clone(tops)}
	// Links wait their turn, so that a folder is known by its own name if it can be.
	for i := 0; i < len(l.queue); i++ {
		real, err := filepath.EvalSymlinks(filepath.Join(root, filepath.FromSlash(l.queue[i])))
		if err == nil {
			err = l.walk(l.queue[i], real)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, false, errors.Wrapf(err, "cannot list the files of %s", root)
		}
	}
	slices.Sort(l.names)
	return l.names, len(l.queue) > len(tops), nil
}

type lister struct {
	root         string
	skip         func(name string, isDir bool) bool
	seen         map[string]bool
	queue, names []string
}

func (l *lister) walk(dir, real string) error {
	if l.seen[real] {
		return nil
	}
	l.seen[real] = true
	entries, err := os.ReadDir(real)
	if err != nil {
		return err
	}
	for _, e := range entries {
		name, mode := path.Join(dir, e.Name()), e.Type()
		if mode&fs.ModeSymlink != 0 {
			if info, err := os.Stat(filepath.Join(real, e.Name())); err == nil {
				mode = info.Mode()
			}
		}
		switch {
		case l.skip(name, mode.IsDir()):
		case mode.IsRegular():
			l.names = append(l.names, name)
		case e.IsDir():
			if err := l.walk(name, filepath.Join(real, e.Name())); err != nil {
				return err
			}
		case mode.IsDir() && !l.holdsRoot(filepath.Join(real, e.Name())):
			l.queue = append(l.queue, name)
		}
	}
	return nil
}

// holdsRoot finds a link that leads up, and so to everything.
func (l *lister) holdsRoot(link string) bool {
	target, _ := filepath.EvalSymlinks(link) // It has just been followed.
	root, _ := filepath.EvalSymlinks(l.root)
	below, err := filepath.Rel(target, root)
	return err == nil && filepath.IsLocal(below)
}

// HiddenFromGo reports whether the go command ignores a file or a folder.
func HiddenFromGo(name string, isDir bool) bool {
	base := path.Base(name)
	return base[0] == '.' || base[0] == '_' || (isDir && base == "testdata")
}

// ReadAll returns the files that List finds below root.
func ReadAll(root string, skip func(name string, isDir bool) bool) (Files, error) {
	names, _, err := List(root, []string{"."}, skip)
	if err != nil {
		return nil, err
	}
	files := Files{}
	for _, name := range names {
		files[name], err = os.ReadFile(filepath.Join(root, filepath.FromSlash(name)))
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
