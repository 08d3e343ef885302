// Package cache remembers the output of expensive, pure stages of generation.
//
// A stage hashes its code (see Code) and all its input into a Key, and stores
// the files that it made under it. Nothing is ever invalidated: other input is
// another key. The cache is only an optimisation, so none of its methods fails.
// An entry that is missing, damaged or unwritable costs the time to make it
// again, and a nil *Cache is a cache that is always empty.
//
// The store is that of the go command's build cache, which runs can share.
package cache

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"

	store "github.com/rogpeppe/go-internal/cache"
)

// Env names the variable that moves the cache, or turns it off with "off".
const Env = "TYPEDREF_CACHE"

// Cache is a folder of entries. It is safe for concurrent use.
type Cache struct {
	store *store.Cache
}

// Open returns the user's cache, or nil when it is off or has no place.
func Open() *Cache {
	switch dir := os.Getenv(Env); dir {
	case "off":
		return nil
	case "":
		base, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		return New(filepath.Join(base, "typedref"))
	default:
		return New(dir)
	}
}

// New returns the cache in dir, or nil when that cannot be made.
func New(dir string) *Cache {
	if os.MkdirAll(dir, 0o700) != nil {
		return nil
	}
	opened, err := store.Open(dir)
	if err != nil {
		return nil
	}
	return &Cache{opened}
}

// Get returns the files that were stored under a key.
func (c *Cache) Get(key Key) (files map[string][]byte, found bool) {
	if c == nil {
		return nil, false
	}
	data, _, err := c.store.GetBytes(store.ActionID(key))
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&files) != nil {
		return nil, false
	}
	return files, true
}

// Put stores files under a key.
func (c *Cache) Put(key Key, files map[string][]byte) {
	var data bytes.Buffer
	if c != nil && gob.NewEncoder(&data).Encode(files) == nil {
		_ = c.store.PutBytes(store.ActionID(key), data.Bytes())
	}
}

// Trim removes the entries that were not used for five days. It works at most once a day.
func (c *Cache) Trim() {
	if c != nil {
		_ = c.store.Trim()
	}
}
