package adopt

import (
	"path"
	"regexp"
	"strings"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
)

const stockResolvers = "zz_generated.resolvers.go"

var (
	resolverStart = regexp.MustCompile(`^func \(mg \*(\w+)\) ResolveReferences\(`)
	// angryjet names each field in the error of its resolution, and typedref takes its address.
	resolvedField = regexp.MustCompile(`errors\.Wrap\(err, "(mg\.Spec\.[^"]+)"\)|\bresolve\.\w+\(&r, "[^"]*", &([^,]+),`)
	mapLoop       = regexp.MustCompile(`for k\d+, (v\d+) := range (\S+) \{`)
	indexes       = regexp.MustCompile(`\[\w+\]|[(*)]`)
)

func isResolvers(name string) bool {
	return path.Base(name) == stockResolvers || path.Base(name) == layout.ResolversFile
}

// resolvedFields reads generated resolvers. A field is folder.Kind.Field, or folder.Kind.InitProvider.Field.
func resolvedFields(files tree.Files) map[string]bool {
	fields := map[string]bool{}
	for name, src := range pick(files, isResolvers) {
		kind, variables := "", map[string]string{"mg": ""}
		expand := func(expr string) string {
			variable, rest, _ := strings.Cut(indexes.ReplaceAllString(expr, ""), ".")
			return variables[variable] + "." + rest
		}
		for line := range strings.Lines(string(src)) {
			if match := resolverStart.FindStringSubmatch(line); match != nil {
				kind = match[1]
			} else if match := mapLoop.FindStringSubmatch(line); match != nil {
				variables[match[1]] = expand(match[2])
			} else if match := resolvedField.FindStringSubmatch(line); match != nil {
				field := strings.TrimPrefix(strings.TrimPrefix(expand(match[1]+match[2]), ".Spec"), ".ForProvider")
				fields[path.Dir(name)+"."+kind+field] = true
			}
		}
	}
	return fields
}

func (r *Report) compareResolvers(before, after tree.Files) {
	was, now := resolvedFields(before), resolvedFields(after)
	for _, field := range sortedKeys(was, now) {
		if !now[field] {
			r.Lost = append(r.Lost, field)
		} else if !was[field] {
			r.Gained = append(r.Gained, field)
		}
	}
}
