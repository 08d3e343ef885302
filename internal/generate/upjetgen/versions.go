package upjetgen

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/layout"
)

const statusMarker = "// +kubebuilder:subresource:status\n"

var (
	storageMarker    = regexp.MustCompile(`(?m)^// \+kubebuilder:storageversion\n`)
	lifecycleMarkers = regexp.MustCompile(`(?m)^// \+kubebuilder:(unserved|deprecated)version.*\n`)
	noticeText       = regexp.MustCompile(`\n?// Deprecated: This API version .*`)
	kindDescription  = regexp.MustCompile(`(?m)^// \w+ is the Schema for .*\n`)
)

// versionsOf returns a resource's current version and those on disk.
func (g *Generator) versionsOf(r *config.Resource) []string {
	return append([]string{r.Version}, g.FrozenVersions(g.Scope, r)...)
}

func (g *Generator) typesFile(r *config.Resource, version string) string {
	return path.Join(g.Scope.APIDir(r, version), layout.KindFile(r.Kind, "types"))
}

// olderVersions updates the markers of a resource's frozen types: which
// version is stored, served and deprecated changes after they are frozen.
func (g *Generator) olderVersions(out *Output, r *config.Resource) error {
	for _, version := range g.FrozenVersions(g.Scope, r) {
		file := g.typesFile(r, version)
		frozen := bytes.ReplaceAll(g.Kept[file], []byte("\r\n"), []byte("\n"))
		src, err := remark(string(frozen), r, version)
		if err != nil {
			return errors.Wrap(err, file)
		}
		if src != string(frozen) {
			out.add(file, []byte(src), Source)
		}
	}
	return nil
}

func remark(src string, r *config.Resource, version string) (string, error) {
	original, markers := src, ""
	src = storageMarker.ReplaceAllString(src, "")
	if r.CRDStorageVersion() == version {
		markers = "// +kubebuilder:storageversion\n"
	}
	warning, notice := deprecation(r, version)
	unserved := slices.Contains(r.PreviousVersions, version) && !slices.Contains(r.GetServedVersions(), version)
	if unserved || warning != "" {
		src = noticeText.ReplaceAllString(lifecycleMarkers.ReplaceAllString(src, ""), "")
	}
	if unserved {
		markers += "// +kubebuilder:unservedversion\n"
	}
	if warning != "" {
		markers += `// +kubebuilder:deprecatedversion:warning="` + warning + "\"\n"
		src = kindDescription.ReplaceAllStringFunc(src, func(line string) string { return line + notice + "\n" })
	}
	if markers != "" && !strings.Contains(src, statusMarker) {
		return original, errors.Errorf("cannot find %q to put the version's markers after: restore that line", strings.TrimSpace(statusMarker))
	}
	return strings.Replace(src, statusMarker, statusMarker+markers, 1), nil
}

// deprecation returns the warning and the comment of a deprecated version. They
// end up in the CRD, which must read as it does with upjet.
func deprecation(r *config.Resource, version string) (warning, notice string) {
	d, deprecated := r.IsVersionDeprecated(version)
	if !deprecated {
		return "", ""
	}
	warning = strings.TrimSpace(d.Warning)
	notice = "// Deprecated: This API version (" + version + ") has been deprecated"
	if d.DeprecationRelease != "" {
		warning += " Deprecated since " + d.DeprecationRelease + "."
		notice += " in release " + escape(d.DeprecationRelease)
	}
	if d.PlannedRemovalRelease != "" {
		warning += " Planned removal in " + d.PlannedRemovalRelease + "."
		notice += " and is planned for removal in release " + escape(d.PlannedRemovalRelease)
	}
	return escape(warning), notice + "."
}

func escape(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// conversions makes each version of each kind of a group a hub or a spoke.
func (g *Generator) conversions(out *Output, group string) error {
	type node struct {
		file     string
		template *template.Template
	}
	kinds := map[node][]string{}
	for _, name := range g.groups[group] {
		r := g.resource(name)
		for _, version := range g.versionsOf(r) {
			n := node{path.Join(g.Scope.APIDir(r, version), layout.SpokesFile), g.templates.spoke}
			if version == r.CRDHubVersion() {
				n = node{path.Join(g.Scope.APIDir(r, version), layout.HubsFile), g.templates.hub}
			}
			kinds[n] = append(kinds[n], r.Kind)
		}
	}
	for _, n := range slices.SortedFunc(maps.Keys(kinds), func(a, b node) int { return cmp.Compare(a.file, b.file) }) {
		// Upjet lists them in the order of their files.
		slices.SortFunc(kinds[n], func(a, b string) int { return cmp.Compare(layout.KindFile(a, "types"), layout.KindFile(b, "types")) })
		resources := make([]vars, len(kinds[n]))
		for i, kind := range kinds[n] {
			resources[i] = vars{"CRD": map[string]string{"Kind": kind}}
		}
		version := path.Base(path.Dir(n.file))
		if err := g.emit(out, n.file, n.template, version, nil, vars{"APIVersion": version, "Resources": resources}); err != nil {
			return err
		}
	}
	return nil
}
