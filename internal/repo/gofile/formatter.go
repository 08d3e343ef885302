package gofile

import (
	"embed"

	"github.com/typedref/typedref/internal/repo/cache"
)

//go:embed *.go
var ownSource embed.FS

// A Memory lets formatters remember. Rendering a file is cheap beside formatting it, so every run
// renders everything, and the rendered text is the key: no setting can be left out of it.
type Memory struct {
	cache *cache.Cache
	code  cache.Key
}

// NewMemory returns that of one provider. It is safe for concurrent use, and c may be nil.
func NewMemory(c *cache.Cache, module string) Memory {
	if c == nil {
		return Memory{}
	}
	code := cache.Code(ownSource, "golang.org/x/tools", "golang.org/x/mod")
	return Memory{cache: c, code: cache.NewHash(code).Strings(module).Key()}
}

// A Formatter is for one goroutine. Its files share an entry of the cache, since an entry costs nearly as much as formatting one.
type Formatter struct {
	cache *cache.Cache
	key   cache.Key
	// last and next have formatted files, by a checksum of their names and their text before.
	last, next map[string][]byte
}

// Formatter returns one that remembers what the last of that name formatted, up to its Close.
func (m Memory) Formatter(name ...string) Formatter {
	f := Formatter{cache: m.cache, key: cache.NewHash(m.code).Strings(name...).Key(), next: map[string][]byte{}}
	f.last, _ = m.cache.Get(f.key)
	return f
}

// An Edit is made to a file before it is formatted. The zero Edit changes nothing.
type Edit struct {
	// Key stands for all but the file that the result depends on.
	Key   cache.Key
	Apply func(name string, src []byte) (out []byte, warnings []string, err error)
}

// Format edits and formats a file, drops its unused imports and adds those that it lacks.
func (f Formatter) Format(name string, src []byte, edit Edit) (out []byte, warnings []string, err error) {
	sum := cache.NewHash(edit.Key).Strings(name).Bytes(src).Key()
	key := string(sum[:])
	if out, found := f.last[key]; found {
		f.next[key] = out
		return out, nil, nil
	}
	if edit.Apply != nil {
		src, warnings, err = edit.Apply(name, src)
		if err != nil {
			return nil, nil, err
		}
	}
	out, pure, err := format(name, src)
	if pure && err == nil && len(warnings) == 0 { // Each run must find its warnings again.
		f.next[key] = out
	}
	return out, warnings, err
}

// Close stores what has been formatted, if any of it is new.
func (f Formatter) Close() {
	for key := range f.next {
		if f.last[key] == nil {
			f.cache.Put(f.key, f.next)
			return
		}
	}
}
