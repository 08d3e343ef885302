package upgrade

import (
	"bytes"
	"maps"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/schema/crddiff"
)

// Differences are those of CRDs, by Kind.group.
type Differences map[string][]crddiff.Difference

// Both are at controller-gen's depth. Parsing a large provider's CRDs to find them would take seconds.
var (
	groupLine = regexp.MustCompile(`(?m)^  group: (\S+)\r?$`)
	kindLine  = regexp.MustCompile(`(?m)^    kind: (\S+)\r?$`)
)

// KindOf returns the Kind.group of a generated CRD, or "".
func KindOf(crd []byte) string {
	group, kind := groupLine.FindSubmatch(crd), kindLine.FindSubmatch(crd)
	if group == nil || kind == nil {
		return ""
	}
	return string(kind[1]) + "." + string(group[1])
}

// DifferencesOf takes files by name. Those that are the same on both sides may be left out.
func DifferencesOf(before, after tree.Files) (Differences, error) {
	names := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return tree.SameText(before[name], after[name]) })

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	found := make([][]crddiff.Difference, len(names))
	for i, name := range names {
		group.Go(func() (err error) {
			if len(bytes.TrimSpace(before[name])) == 0 {
				found[i] = []crddiff.Difference{{Change: crddiff.CRDIsNew}}
				return nil
			}
			found[i], err = crddiff.Differences(tree.Files{name: before[name]}, tree.Files{name: after[name]})
			return err
		})
	}
	err := group.Wait()

	byKind := Differences{}
	for i, name := range names {
		kind := KindOf(before[name])
		if kind == "" {
			kind = KindOf(after[name])
		}
		byKind[kind] = append(byKind[kind], found[i]...)
	}
	return byKind, err
}
