package crdgen

import (
	"context"
	"go/token"
	"go/types"
	"os"
	"reflect"
	"sync"

	"github.com/pkg/errors"
	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/loader"
)

// toolLoader turns our packages into controller-tools' packages.
//
// Those need a private loader, which only a load from disk makes, and which
// wraps whatever a package claims to import. So one trivial package is loaded,
// and each of ours is passed off as an import.
type toolLoader struct {
	fset  *token.FileSet
	sizes types.Sizes

	mu sync.Mutex
	// spare has not been asked for its imports yet: it answers only once.
	spare *loader.Package
}

func newToolLoader(ctx context.Context) (*toolLoader, error) {
	cfg := &packages.Config{
		Context: ctx,
		Fset:    token.NewFileSet(),
		Env:     append(os.Environ(), "GO111MODULE=off", "GOWORK=off", "GOFLAGS=-mod=", "GOPACKAGESDRIVER=off"),
	}
	roots, err := loader.LoadRootsWithConfig(cfg, "unsafe")
	if err != nil {
		return nil, errors.Wrap(err, "cannot start controller-tools' loader")
	}
	if len(roots) != 1 {
		return nil, errors.New("the go command cannot find its standard library: check GOROOT")
	}
	if err := forgetImports(roots[0]); err != nil {
		return nil, err
	}
	return &toolLoader{fset: cfg.Fset, sizes: roots[0].TypesSizes, spare: roots[0]}, nil
}

// forgetImports undoes the load's own call of Imports. The field is private,
// and every package that the loader hands out has been asked already.
func forgetImports(p *loader.Package) error {
	field := reflect.ValueOf(p).Elem().FieldByName("imports")
	if !field.IsValid() || field.Type() != reflect.TypeFor[map[string]*loader.Package]() {
		return errors.Errorf("this version of typedref cannot use controller-tools %s. Run:\n  go get %s@%s",
			toolsVersion(), toolsModule, testedToolsVersion)
	}
	reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().SetZero()
	return nil
}

func (l *toolLoader) wrap(p *packages.Package) *loader.Package {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spare.Package.Imports = map[string]*packages.Package{"ours": p, "spare": {}}
	wrapped := l.spare.Imports()
	l.spare = wrapped["spare"]
	return wrapped["ours"]
}
