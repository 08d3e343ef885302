package tree

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pkg/errors"
	"golang.org/x/sync/errgroup"

	"github.com/typedref/typedref/internal/repo/layout"
)

// Tree lists the files in the folders that generation writes to.
type Tree struct {
	root   string
	names  []string
	linked bool
}

// Open lists a provider's files. The root need not exist.
func Open(root string) (*Tree, error) {
	names, linked, err := List(root, layout.Written(), HiddenFromGo)
	return &Tree{root: root, names: names, linked: linked}, err
}

// Names returns the files' paths, in order. The caller must not change them.
func (t *Tree) Names() []string {
	return t.names
}

// HasHandWritten reports whether a folder holds a Go package that would be
// there without any generated file.
func (t *Tree) HasHandWritten(dir string) bool {
	return slices.ContainsFunc(t.names, func(name string) bool {
		if path.Dir(name) != dir || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return false
		}
		src, err := t.Read(name)
		return err != nil || !IsGenerated(name, src) // The compiler explains an error better.
	})
}

// Read returns a file's content.
func (t *Tree) Read(name string) ([]byte, error) {
	return os.ReadFile(t.path(name))
}

func (t *Tree) path(name string) string {
	return filepath.Join(t.root, filepath.FromSlash(name))
}

// Op is what a Change does to a file.
type Op string

// The words that `generate --check` prints.
const (
	Create Op = "missing"
	Update Op = "outdated"
	Remove Op = "left over"
)

// A Change is one way in which the disk differs from what was generated.
type Change struct {
	Name string
	Op   Op
	// Before is what the disk held, and is kept to undo the change.
	Before, After []byte
}

// Diff compares the disk with the wanted files. Any other generated file is
// left over, unless keep says otherwise.
func (t *Tree) Diff(want Files, keep func(name string, content []byte) bool) ([]Change, error) {
	var changes []Change
	var handWritten []string
	names := slices.Sorted(maps.Keys(want))
	differing := make([][]byte, len(names))
	errs := sideBySide(len(names), func(i int) error {
		before, err := t.Read(names[i])
		if err == nil && !SameText(before, want[names[i]]) {
			differing[i] = before
		}
		return err
	})
	for i, name := range names {
		switch before, err := differing[i], errs[i]; {
		case errors.Is(err, fs.ErrNotExist):
			changes = append(changes, Change{Name: name, Op: Create, After: want[name]})
		case err != nil:
			return nil, errors.Wrapf(err, "cannot generate %s", name)
		case before == nil:
		case !replaceable(name, before):
			handWritten = append(handWritten, name)
		default:
			changes = append(changes, Change{Name: name, Op: Update, Before: before, After: want[name]})
		}
	}
	if len(handWritten) > 0 {
		return nil, errors.Errorf("these files are not marked as generated, and generating would replace them; rename or delete them: %s",
			strings.Join(handWritten, ", "))
	}
	aliases := t.aliases(want)
	for _, name := range t.names {
		temporary := strings.HasSuffix(name, tempSuffix)
		mayBeOurs := temporary || path.Ext(name) == ".yaml" || strings.HasPrefix(path.Base(name), "zz_")
		if _, wanted := want[name]; wanted || !mayBeOurs || aliases[name] {
			continue
		}
		before, err := t.Read(name)
		if err != nil {
			return nil, errors.Wrapf(err, "cannot tell whether %s is left over", name)
		}
		if temporary || (IsGenerated(name, before) && !keep(name, before)) {
			changes = append(changes, Change{Name: name, Op: Remove, Before: before})
		}
	}
	return changes, nil
}

// sideBySide does n things to files on every core, and returns the error of each.
func sideBySide(n int, do func(i int) error) []error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	errs := make([]error, n)
	for i := range n {
		group.Go(func() error {
			errs[i] = do(i)
			return nil
		})
	}
	_ = group.Wait() // They are in errs.
	return errs
}

// aliases returns the files that are wanted under another name, through a link.
func (t *Tree) aliases(want Files) map[string]bool {
	if !t.linked {
		return nil
	}
	wanted, aliases := map[string]bool{}, map[string]bool{}
	for name := range want {
		wanted[t.real(name)] = true
	}
	for _, name := range t.names {
		aliases[name] = wanted[t.real(name)]
	}
	return aliases
}

// real returns a file's path without links, if it exists.
func (t *Tree) real(name string) string {
	if real, err := filepath.EvalSymlinks(t.path(name)); err == nil {
		return real
	}
	return t.path(name)
}

// SameText allows for a checkout that has turned line ends into CRLF.
func SameText(disk, want []byte) bool {
	return bytes.Equal(disk, want) ||
		(bytes.IndexByte(disk, '\r') >= 0 && bytes.Equal(bytes.ReplaceAll(disk, []byte("\r\n"), []byte("\n")), want))
}
