package adopt

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/pkg/errors"
	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/repo/program"
)

// jetNamesUntil is the commit that changed upjet's default group.
const jetNamesUntil = "v0.8.0-rc.0.0.20221020111118-2a20f453203a"

// A Fork is one of upjet or of crossplane-runtime, which the provider leaves behind.
type Fork struct {
	Fork string `json:"fork"`
	// Upstream is the release that it was compared with.
	Upstream string `json:"upstream"`
	// Changes has a line for each file that differs, unless Unread says why there is no telling.
	Changes []string `json:"changes"`
	Unread  string   `json:"unread"`
}

func isUpstream(modulePath string) bool {
	return slices.Contains([]string{upjetV0, upjetV1, upjetV2, runtimeV1, runtimeV2}, modulePath)
}

// renamedUpjet returns the requirement of an upjet that has another module path, or nil.
func (m module) renamedUpjet() *modfile.Require {
	for _, r := range m.Require {
		prefix, _, _ := gomodule.SplitPathVersion(r.Mod.Path)
		if path.Base(prefix) == "upjet" && prefix != upjetV1 && !r.Indirect {
			return r
		}
	}
	return nil
}

func (m module) origin() rewrite.Origin {
	r := m.renamedUpjet()
	if r == nil {
		return rewrite.Origin{}
	}
	return rewrite.Origin{Path: r.Mod.Path, JetNames: r.Mod.Path == upjetV0 && semver.Compare(r.Mod.Version, jetNamesUntil) < 0}
}

// leaveForks drops the lines that keep the provider from upstream's releases, and says what the forks among them had.
func (m module) leaveForks(ctx context.Context, root string) (forks []Fork) {
	if m.isAdopted() {
		return nil // A fork that is kept from here on is the author's own choice.
	}
	renamed := m.renamedUpjet()
	for _, r := range slices.Clone(m.Replace) {
		old, replacement := r.Old, r.New
		upstream := gomodule.Version{Path: old.Path, Version: m.version(old.Path)}
		if renamed != nil && old.Path == renamed.Mod.Path && !isUpstream(old.Path) {
			upstream, renamed = releaseOf(renamed.Mod), nil
		} else if !isUpstream(old.Path) {
			continue
		}
		_ = m.DropReplace(old.Path, old.Version) // It never fails.
		switch isPin := isUpstream(replacement.Path) && !gomodule.IsPseudoVersion(replacement.Version); {
		case upstream.Version == "" || (old.Version != "" && old.Version != upstream.Version): // The line had no effect.
		case !isPin:
			forks = append(forks, compareFork(ctx, root, upstream, replacement))
		case replacement.Path == old.Path:
			_ = m.AddRequire(old.Path, replacement.Version) // It has been parsed.
		}
	}
	if renamed != nil && !isUpstream(renamed.Mod.Path) {
		forks = append(forks, compareFork(ctx, root, releaseOf(renamed.Mod), renamed.Mod))
	}
	return forks
}

// releaseOf returns the release of upjet that a fork's version names.
func releaseOf(fork gomodule.Version) gomodule.Version {
	release := gomodule.Version{Path: upjetV1, Version: fork.Version}
	if strings.HasSuffix(fork.Path, "/v2") {
		release.Path = upjetV2
	}
	if base, err := gomodule.PseudoVersionBase(fork.Version); err == nil && base != "" {
		release.Version = base
	}
	return release
}

func compareFork(ctx context.Context, root string, upstream, fork gomodule.Version) Fork {
	f := Fork{Fork: fork.String(), Upstream: upstream.String(), Changes: []string{}}
	var was, is codeByFile
	dir, err := folderOf(ctx, root, fork)
	if err == nil {
		is, err = readCode(dir)
	}
	if err == nil {
		dir, err = folderOf(ctx, root, upstream)
	}
	if err == nil {
		was, err = readCode(dir)
	}
	if err != nil {
		f.Unread, _, _ = strings.Cut(err.Error(), "\n")
		return f
	}
	f.Changes = append(f.Changes, was.changesIn(is)...)
	return f
}

// folderOf downloads a module, unless it is a folder already.
func folderOf(ctx context.Context, root string, mod gomodule.Version) (string, error) {
	if mod.Version == "" {
		dir := anchored(root, mod.Path)
		_, err := os.Stat(dir)
		return dir, err
	}
	// With -json, go would put its error on standard output.
	_, err := program.Run(ctx, os.TempDir(), []string{"GOWORK=off"}, "go", "mod", "download", mod.String())
	if err != nil {
		return "", err
	}
	out, err := program.Run(ctx, os.TempDir(), []string{"GOWORK=off"}, "go", "mod", "download", "-json", mod.String())
	var downloaded struct{ Dir string }
	if err == nil {
		err = json.Unmarshal([]byte(out), &downloaded)
	}
	return downloaded.Dir, err
}

// summary is the sentence before the Changes.
func (f Fork) summary() string {
	switch {
	case f.Unread != "":
		return fmt.Sprintf("What %s changes in %s cannot be read: %s", f.Fork, f.Upstream, f.Unread)
	case len(f.Changes) == 0:
		return fmt.Sprintf("%s has the same code as %s.", f.Fork, f.Upstream)
	}
	return fmt.Sprintf("%s differs from %s in:", f.Fork, f.Upstream)
}

func forksError(forks []Fork) error {
	var text strings.Builder
	for _, f := range forks {
		text.WriteString(strings.Join(append([]string{f.summary()}, cut(f.Changes)...), "\n  ") + "\n")
	}
	return errors.Errorf("go.mod names a fork, and typedref needs a later upstream release.\n%s"+
		"To go on without the fork, run adopt with --without-fork. If you need its changes, rebase them afterwards "+
		"on the version that go.mod then requires, and add a replace for that", &text)
}
