package apidocs

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// An entry is a kind's page, and what the index says of it.
type entry struct {
	group, kind, scope string
	page               []byte
}

func (e entry) file() string {
	return e.group + "/" + strings.ToLower(e.kind) + ".md"
}

func entryOf(c crd, examples map[typeOf]string) entry {
	e := entry{group: c.Group, kind: c.Names.Kind, scope: "The cluster"}
	if c.Scope == "Namespaced" {
		e.scope = "A namespace"
	}

	page := &bytes.Buffer{}
	fmt.Fprintf(page, "%s\n\n# %s\n\n", mark, e.kind)
	fmt.Fprintf(page, "It is in %s. `kubectl get %s.%s` lists them.\n", strings.ToLower(e.scope), c.Names.Plural, c.Group)
	for _, v := range c.Versions {
		if v.Served {
			apiVersion := c.Group + "/" + v.Name
			writeVersion(page, apiVersion, v, examples[typeOf{apiVersion, e.kind}])
		}
	}
	e.page = page.Bytes()
	return e
}

func writeVersion(page *bytes.Buffer, apiVersion string, v version, example string) {
	fmt.Fprintf(page, "\n## %s\n", asText(apiVersion))
	root := v.Schema.Root
	if v.Deprecated {
		page.WriteString("\nThis version is deprecated.\n")
	}
	if root.Description != "" {
		fmt.Fprintf(page, "\n%s\n", asText(root.Description))
	}
	if example != "" {
		link := url.URL{Path: "../../../" + example}
		fmt.Fprintf(page, "\nStart from [the example](<%s>).\n", link.EscapedPath())
	}

	spec, status := root.Properties["spec"], root.Properties["status"]
	arguments, isManaged := spec.Properties["forProvider"]
	if !isManaged {
		writeFields(page, "spec", fieldsOf(spec, "", allLevels), requiredBy(spec, "spec."))
		writeRules(page, spec)
		return
	}

	given := fieldsOf(arguments, "", allLevels)
	writeFields(page, "spec.forProvider", given, requiredBy(spec, "spec.forProvider."))
	writeRules(page, spec)
	isOwn := func(f field) bool { return f.path == "forProvider" }
	writeFields(page, "The rest of spec", slices.DeleteFunc(fieldsOf(spec, "", 1), isOwn), nil)

	// Status repeats the arguments.
	paths := map[string]bool{}
	for _, f := range given {
		paths[f.path] = true
	}
	computed := slices.DeleteFunc(fieldsOf(status.Properties["atProvider"], "", allLevels), func(f field) bool { return paths[f.path] })
	writeFields(page, "What status.atProvider adds", computed, nil)
}

func writeFields(page *bytes.Buffer, heading string, fields []field, required map[string]bool) {
	if len(fields) == 0 {
		return
	}
	fmt.Fprintf(page, "\n### %s\n\n| Field | Type | Description |\n|---|---|---|\n", heading)
	for _, f := range fields {
		if f.required || required[strings.NewReplacer("[]", "", "{}", "").Replace(f.path)] {
			f.typ += ", **required**"
		}
		fmt.Fprintf(page, "| %s | %s | %s |\n", asCode(f.path), f.typ, f.description)
	}
}

// requiredPhrase is upjet's, for a field that only creations and updates need. No list of required fields has it.
const requiredPhrase = " is a required parameter"

func requiredBy(spec schema, prefix string) map[string]bool {
	required := map[string]bool{}
	for _, r := range spec.Rules {
		if path, _, found := strings.Cut(r.Message, requiredPhrase); found {
			required[strings.TrimPrefix(path, prefix)] = true
		}
	}
	return required
}

// writeRules has those that say more than the table.
func writeRules(page *bytes.Buffer, spec schema) {
	heading := "\nThe API server refuses a manifest with these words:\n\n"
	for _, r := range spec.Rules {
		if r.Message != "" && !strings.HasSuffix(r.Message, requiredPhrase) {
			fmt.Fprintf(page, "%s- %s\n", heading, asText(r.Message))
			heading = ""
		}
	}
}

// introduction has ' for each backtick.
const introduction = mark + `

# API reference

A field below a list has '[]' in its path, and one below a map '{}'. A required field of an optional block is
needed only with that block. Three types recur, and 'kubectl explain' has their other keys:

| Type | Example | Gives a field |
|---|---|---|
| reference | '{name: other}' | Its value from the object of that name |
| selector | '{matchLabels: {team: search}}' | Its value from an object with those labels |
| Secret key | '{name: passwords, key: admin}' | Its value from a Secret. A kind that is in no namespace adds 'namespace' |
`

func index(entries []entry) []byte {
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.kind, b.kind)) })
	page := bytes.NewBufferString(strings.ReplaceAll(introduction, "'", "`"))
	for i, e := range entries {
		if i == 0 || entries[i-1].group != e.group {
			fmt.Fprintf(page, "\n## %s\n\n| Kind | Is in |\n|---|---|\n", e.group)
		}
		fmt.Fprintf(page, "| [%s](%s) | %s |\n", e.kind, e.file(), e.scope)
	}
	return page.Bytes()
}
