package adopt

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
)

var (
	documentStart = regexp.MustCompile(`(?m)^---`)
	isManifest    = regexp.MustCompile(`(?m)^\x{feff}?kind:`)
	isStoreConfig = regexp.MustCompile(`(?m)^\x{feff}?kind: *['"]?StoreConfig['"]?\s*(#.*)?$`)
	publishes     = regexp.MustCompile(`(?m)^( +)publishConnectionDetailsTo:.*\n?`)
)

// removeStoresFromExamples takes out what the CRDs no longer have.
func (m *move) removeStoresFromExamples() {
	hasKind := false
	for name, content := range m.files {
		// A Terraform resource may have that name.
		isTypes := strings.HasPrefix(name, layout.APIs+"/") && path.Ext(name) == ".go"
		hasKind = hasKind || (isTypes && bytes.Contains(content, []byte("\ntype StoreConfig struct")))
	}
	for name, content := range m.files {
		if strings.HasPrefix(name, "examples/") && (path.Ext(name) == ".yaml" || path.Ext(name) == ".yml") && !tree.HiddenFromGo(name, false) {
			if !hasKind && isStoreConfig.Match(content) {
				content = withoutStoreConfigs(content)
			}
			m.set(name, withoutPublishing(content), "removed external secret stores from the examples")
		}
	}
}

// withoutStoreConfigs returns nil for a file that has no other manifest.
func withoutStoreConfigs(text []byte) (rest []byte) {
	from := 0
	for _, start := range append(documentStart.FindAllIndex(text, -1), []int{len(text)}) {
		if document := text[from:start[0]]; !isStoreConfig.Match(document) {
			rest = append(rest, document...)
		}
		from = start[0]
	}
	if !isManifest.Match(rest) {
		return nil
	}
	return rest
}

func withoutPublishing(text []byte) []byte {
	at := publishes.FindSubmatchIndex(text)
	if at == nil {
		return text
	}
	end, deeper := at[1], string(text[at[2]:at[3]])+" "
	for line := range bytes.Lines(text[end:]) {
		if !bytes.HasPrefix(line, []byte(deeper)) && len(bytes.TrimSpace(line)) > 0 {
			break
		}
		end += len(line)
	}
	return append(bytes.Clone(text[:at[0]]), withoutPublishing(text[end:])...)
}
