package generate

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/generate/apisrc"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/pkg/types/reference"
)

// exportedMethod is for files that are generated and formatted, so their lines can be trusted.
var exportedMethod = regexp.MustCompile(`^func \(\w+ \*?(\w+)\) ([A-Z]\w*)\(`)

func hasMethods(name string) bool {
	return layout.IsMethodsFile(name) || path.Base(name) == layout.DeepCopyFile
}

type method struct{ of, name string }

// lostMethods accounts for each generated method that a type would lose while
// the type itself stays. A loss that nobody has asked for is an error.
func lostMethods(in input, files tree.Files, changes []tree.Change) (diagnostics reference.Diagnostics) {
	// before maps each folder's methods to the files that had them.
	before, lost := map[string]map[method]string{}, map[reason][]string{}
	for _, c := range changes {
		if dir := path.Dir(c.Name); c.Op != tree.Create && hasMethods(c.Name) {
			if before[dir] == nil {
				before[dir] = map[method]string{}
			}
			eachMethod(c.Before, func(m method) { before[dir][m] = c.Name })
		}
	}
	if len(before) == 0 {
		return nil
	}
	packages := in.inv.packagesWith(files)
	for dir, gone := range before {
		for base, src := range packages[dir] {
			if hasMethods(base) {
				eachMethod(src, func(m method) { delete(gone, m) })
			}
		}
		if len(gone) == 0 {
			continue
		}
		pkg, err := apisrc.Parse(dir, packages[dir])
		if err != nil {
			return failed("", err).diagnostics
		}
		kinds := map[string]apisrc.Kind{}
		for _, k := range pkg.Kinds() {
			kinds[k.Name] = k
		}
		for m, file := range gone {
			if pkg.Declares(m.of) && pkg.MethodFile(m.of, m.name) == "" {
				why := whyLost(m, kinds)
				lost[why] = append(lost[why], m.of+" in "+file)
			}
		}
	}
	for why, types := range lost {
		slices.Sort(types)
		types = slices.Compact(types)
		if most := 5; why.severity == reference.Warning && len(types) > most {
			types = append(types[:most], fmt.Sprintf("and %d more", len(types)-most))
		}
		diagnostics = append(diagnostics, reference.Diagnostic{Severity: why.severity, Message: why.text + ": " + strings.Join(types, ", ")})
	}
	return diagnostics
}

func eachMethod(src []byte, f func(method)) {
	for line := range bytes.Lines(src) {
		if m := exportedMethod.FindSubmatch(line); m != nil {
			f(method{string(m[1]), string(m[2])})
		}
	}
}

type reason struct {
	severity reference.Severity
	text     string
}

func whyLost(m method, kinds map[string]apisrc.Kind) reason {
	switch kind, known := kinds[m.of]; {
	case strings.HasPrefix(m.name, "DeepCopy"):
		return reason{reference.Warning, "deepcopy methods are removed from types that no +kubebuilder:object marker asks them for"}
	case !known:
		return reason{reference.Error, "these types would lose their generated methods, since they do not embed the structs of " +
			"github.com/crossplane/crossplane/apis/v2/core/v2 directly; embed them, or delete the file if the methods are to go"}
	case kind.Skipped:
		return reason{reference.Warning, "methods are removed from types that are marked +crossplane:generate:methods=false"}
	case m.name == "ResolveReferences":
		return reason{reference.Warning, "ResolveReferences is removed from kinds that have no reference left"}
	}
	return reason{reference.Warning, m.name + " is removed, since crossplane-runtime does not ask it of these kinds"}
}
