package wire

import (
	"embed"
	"fmt"

	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/repo/gofile"
)

//go:embed *.go
var ownSource embed.FS

// Edits gives this package's work in the form that a formatter can remember, which saves parsing each file.
type Edits struct {
	on  Set
	key cache.Key
}

// NewEdits returns those of some hooks.
func NewEdits(on Set) Edits {
	return Edits{on: on, key: cache.NewHash(cache.Code(ownSource)).Strings(fmt.Sprint(on)).Key()}
}

// Controller is the function of that name.
func (e Edits) Controller(kind Kind) gofile.Edit {
	return gofile.Edit{
		Key:   cache.NewHash(e.key).Strings(fmt.Sprint(kind)).Key(),
		Apply: func(name string, src []byte) ([]byte, []string, error) { return Controller(name, src, e.on, kind) },
	}
}

// Terraformed is the function of that name.
func (e Edits) Terraformed(has References) gofile.Edit {
	return gofile.Edit{
		Key:   cache.NewHash(e.key).Strings(fmt.Sprint(has)).Key(),
		Apply: func(name string, src []byte) ([]byte, []string, error) { return Terraformed(name, src, e.on, has) },
	}
}
