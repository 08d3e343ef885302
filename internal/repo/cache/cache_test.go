package cache

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
	"testing/fstest"
	"time"
)

func keyOf(s string) Key { return NewHash().Strings(s).Key() }

func sample() map[string][]byte {
	return map[string][]byte{"a/b.go": []byte("package b\n"), "empty": {}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestGetReturnsWhatWasPut(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	New(dir).Put(keyOf("k"), sample())
	t.Setenv(Env, dir)
	if got, _ := Open().Get(keyOf("k")); !maps.EqualFunc(got, sample(), bytes.Equal) {
		t.Errorf("got %q", got)
	}
}

// entries returns the files that hold a cache's entries.
func entries(t *testing.T, dir string) []string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	if err != nil || len(found) == 0 {
		t.Fatalf("the cache is empty (%v)", err)
	}
	return found
}

func TestDamageNeverGivesOtherFiles(t *testing.T) {
	dir, key := t.TempDir(), keyOf("k")
	c, misses := New(dir), 0
	c.Put(key, sample())
	for _, name := range entries(t, dir) {
		whole, err := os.ReadFile(name)
		must(t, err)
		for i := range whole {
			flipped := slices.Clone(whole)
			flipped[i] ^= 1
			for _, damaged := range [][]byte{flipped, whole[:i]} {
				must(t, os.WriteFile(name, damaged, 0o600))
				files, ok := c.Get(key)
				if !ok {
					misses++
				} else if !maps.EqualFunc(files, sample(), bytes.Equal) {
					t.Fatalf("damage at byte %d gave %q", i, files)
				}
			}
		}
		must(t, os.WriteFile(name, whole, 0o600))
	}
	if misses == 0 {
		t.Error("no damage was noticed")
	}
}

func TestCachesThatCannotStore(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	for _, setting := range []string{"off", file} {
		t.Setenv(Env, setting)
		c := Open()
		c.Put(keyOf("k"), sample())
		c.Trim()
		if _, ok := c.Get(keyOf("k")); ok {
			t.Errorf("%s=%s stored an entry", Env, setting)
		}
	}
}

func TestTrimRemovesOnlyEntriesThatAreNoLongerUsed(t *testing.T) {
	dir := t.TempDir()
	c, notes := New(dir), filepath.Join(dir, "notes")
	c.Put(keyOf("stale"), map[string][]byte{"a": []byte("stale")})
	c.Put(keyOf("used"), sample())
	must(t, os.WriteFile(notes, nil, 0o600))
	for _, name := range append(entries(t, dir), notes) {
		must(t, os.Chtimes(name, time.Time{}, time.Now().AddDate(0, 0, -6)))
	}

	c.Get(keyOf("used"))
	c.Trim()
	_, hasStale := c.Get(keyOf("stale"))
	_, hasUsed := c.Get(keyOf("used"))
	if _, err := os.Stat(notes); hasStale || !hasUsed || err != nil {
		t.Errorf("stale is kept: %t; used is kept: %t; the user's own file: %v", hasStale, hasUsed, err)
	}
}

func TestPartsAreDelimited(t *testing.T) {
	if NewHash().Strings("ab", "c").Key() == NewHash().Strings("a", "bc").Key() ||
		NewHash().Strings("a").Strings("b", "c").Key() == NewHash().Strings("a", "b").Strings("c").Key() {
		t.Error("different parts have one key")
	}
}

func TestCodeFollowsTheToolsAndNotTheProgram(t *testing.T) {
	key := func(exe, source string, lib debug.Module) Key {
		info := &debug.BuildInfo{Deps: []*debug.Module{&lib, {Path: "example.org/local", Version: "(devel)"}}}
		return code(info, func() Key { return keyOf(exe) }, fstest.MapFS{"a.go": {Data: []byte(source)}}, []string{"example.org/lib"})
	}
	v1 := debug.Module{Path: "example.org/lib", Version: "v1.0.0"}
	replaced := func(by debug.Module) debug.Module {
		return debug.Module{Path: v1.Path, Version: v1.Version, Replace: &by}
	}
	base := key("exe", "source", v1)
	if key("rebuilt", "source", v1) != base {
		t.Error("a rebuilt program with the same tools has another key")
	}
	local := replaced(debug.Module{Path: "../lib", Version: "(devel)"})
	for name, same := range map[string]bool{
		"own source":       key("exe", "edited", v1) == base,
		"version":          key("exe", "source", debug.Module{Path: v1.Path, Version: "v1.0.1"}) == base,
		"fork":             key("exe", "source", replaced(debug.Module{Path: "example.org/fork", Version: v1.Version})) == base,
		"local library":    key("exe", "source", local) == key("rebuilt", "source", local),
		"unlisted library": key("exe", "source", debug.Module{}) == key("rebuilt", "source", debug.Module{}),
	} {
		if same {
			t.Errorf("a change of the %s keeps the key", name)
		}
	}
}
