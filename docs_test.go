package typedref_test

import (
	"io/fs"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/testkit/manual"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// inCode returns a pattern's first group wherever it matches, outside tests.
func inCode(t *testing.T, pattern string) (found []string) {
	t.Helper()
	re := regexp.MustCompile(pattern)
	for _, dir := range []string{"cmd", "discovery", "internal", "pkg"} {
		for name, text := range testmod.Files(t, dir) {
			if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "testdata/") {
				continue
			}
			for _, match := range re.FindAllStringSubmatch(text, -1) {
				found = append(found, match[1])
			}
		}
	}
	return found
}

func TestTheReferenceHasEveryAnnotationAndLabel(t *testing.T) {
	names := inCode(t, `"((?:\w+\.)?typedref\.github\.io/[\w-]*)`)
	for i, name := range names {
		if strings.HasSuffix(name, "-") || strings.HasSuffix(name, "/") {
			names[i] += "…"
		}
	}
	manual.WantRows(t, manual.Objects, "Names", names)
}

func TestTheReferenceHasEveryConditionAndReason(t *testing.T) {
	manual.WantRows(t, manual.Objects, "Conditions", inCode(t, `\w +(?:xpv2\.Condition(?:Type|Reason)|(?:decide\.)?Reason) += "(\w+)"`))

	// That finds only constants.
	if literals := inCode(t, `xpv2\.Condition\{[^}]*\b(?:Type|Reason): +"(\w+)"`); len(literals) > 0 {
		t.Errorf("%q need a typed constant", literals)
	}
}

func TestTheReferenceHasEveryEvent(t *testing.T) {
	manual.WantRows(t, manual.Objects, "Events", inCode(t, `\w +event\.Reason += "(\w+)"`))
}

func TestTheReferenceHasEveryKey(t *testing.T) {
	headings := map[reflect.Type]string{
		reflect.TypeFor[definition.Config]():       "The top level",
		reflect.TypeFor[definition.Resource]():     "A resource",
		reflect.TypeFor[definition.ExternalName](): "An external name",
		reflect.TypeFor[definition.Reference]():    "A reference",
		reflect.TypeFor[definition.Field]():        "A field",
		reflect.TypeFor[definition.Plugin]():       "The plugin",
		reflect.TypeFor[definition.PluginField]():  "A setting of the plugin",
	}
	for mapping, heading := range headings {
		var keys []string
		for _, f := range reflect.VisibleFields(mapping) {
			if key := f.Tag.Get("yaml"); !f.Anonymous && key != "-" {
				keys = append(keys, key)
			}
			// The keys of what is embedded are among these, and a Choice's are among a Reference's.
			held := element(f.Type)
			if held.Kind() == reflect.Struct && !f.Anonymous && headings[held] == "" && held != reflect.TypeFor[definition.Choice]() {
				t.Errorf("%s has no heading", held)
			}
		}
		manual.WantRows(t, manual.Configuration, heading, keys)
	}
}

func element(t reflect.Type) reflect.Type {
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Kind()) {
		t = t.Elem()
	}
	return t
}

// pages returns the Markdown files that match some patterns.
func pages(t *testing.T, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := fs.Glob(os.DirFS("."), pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("nothing matches %s (%v)", pattern, err)
		}
		names = append(names, found...)
	}
	return names
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	for _, page := range pages(t, "*.md", "docs/*/*.md", "examples/*/README.md") {
		for _, match := range link.FindAllStringSubmatch(testmod.Read(t, ".", page), -1) {
			file, anchor := path.Join(path.Dir(page), match[1]), match[2]
			if match[1] == "" {
				file = page
			}
			if _, err := os.Stat(file); err != nil || (anchor != "" && !slices.Contains(anchors(t, file), anchor)) {
				t.Errorf("%s: the link %s leads nowhere", page, match[0][1:])
			}
		}
	}
}

// anchors spells a page's headings as GitHub does.
func anchors(t *testing.T, page string) (all []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(testmod.Read(t, ".", page), -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(match[1]), "")
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestTheREADMEListsEveryPage(t *testing.T) {
	readme := testmod.Read(t, ".", "README.md")
	for _, page := range pages(t, "docs/*/*.md") {
		if !strings.Contains(readme, "("+page+")") {
			t.Errorf("%s is not listed", page)
		}
	}
}

func TestTheFirstPagesUseTheReadersWords(t *testing.T) {
	ours := regexp.MustCompile(`(?i)\b(fold(s|ed|ing)?|seal(s|ed)?|carr(y|ies|ied)|settle[sd]?|hooks?|wakes?|records?|pinned)\b`)
	for _, page := range pages(t, "docs/start/*.md", "docs/manifests/*.md") {
		if words := ours.FindAllString(testmod.Read(t, ".", page), -1); len(words) > 0 {
			t.Errorf("%s has %q", page, words)
		}
	}
}
