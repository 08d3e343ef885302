package adopt

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/repo/layout"
)

// A role is what a go:generate line does.
type role int

const (
	own role = iota
	generator
	// methods is angryjet, and methodsAgain the generator in its place.
	methods
	methodsAgain
	// resolver is upjet's cmd/resolver, which edits angryjet's output.
	resolver
	// controllerGen is what WithCRDs does.
	controllerGen
)

const onlyMethods = "env " + generate.MethodsEnv + "=true "

var (
	shellWrapper = regexp.MustCompile(`^(?:ba)?sh -c "(.*)"$`)
	upjetCommand = regexp.MustCompile(`github\.com/crossplane/upjet/v2/cmd/\w+( |$)`)
)

// trimSteps removes the go:generate lines that typedref makes needless, and
// returns a test for the tools that no line runs any more.
func (m *move) trimSteps(names []string) (unused func(pkg string) bool) {
	names = slices.DeleteFunc(names, func(name string) bool { return path.Ext(name) != ".go" })
	edits, withCRDs := m.planSteps(names)
	var kept []rewrite.Directive
	for _, name := range names {
		if slices.ContainsFunc(m.directives(name), func(d rewrite.Directive) bool { return edits[d] != nil }) {
			m.set(name, rewrite.WithDirectives(name, m.files[name], edits), "left to typedref the go:generate steps that it does itself")
		}
		kept = append(kept, m.directives(name)...)
	}
	if withCRDs {
		m.pass("WithCRDs")
	}
	unused = func(pkg string) bool {
		tool := slices.Contains([]string{
			angryjet + "/cmd/angryjet", upjetV2 + "/cmd/resolver", "sigs.k8s.io/controller-tools/cmd/controller-gen",
		}, pkg)
		return tool && !bytes.Contains(m.files["Makefile"], []byte(path.Base(pkg))) &&
			!slices.ContainsFunc(kept, func(d rewrite.Directive) bool { return runs(d.Command, path.Base(pkg)) })
	}
	for _, name := range names {
		if bytes.Contains(m.files[name], []byte("/cmd/")) {
			m.set(name, rewrite.WithTools(name, m.files[name], m.upjetTools(name), unused), "updated the imports of tools")
		}
	}
	m.findSteps(names)
	m.checkCleaners(names)
	return unused
}

func (m *move) directives(name string) []rewrite.Directive {
	if !bytes.Contains(m.files[name], []byte("//go:generate")) {
		return nil
	}
	return rewrite.Directives(name, m.files[name])
}

// upjetTools returns those of upjet's commands that a file runs. go.sum gets
// what they need only if they are imported, which a build tag must then hide.
func (m *move) upjetTools(name string) (tools []string) {
	if bytes.Contains(m.files[name], []byte("//go:build generate")) || bytes.Contains(m.files[name], []byte("// +build generate")) {
		for _, d := range m.directives(name) {
			if tool := strings.TrimSpace(upjetCommand.FindString(d.Command)); tool != "" && !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

// findSteps leaves out the provider's own steps before the generator. They make its input, which is committed.
func (m *move) findSteps(names []string) {
	for _, name := range names {
		directives := m.directives(name)
		if i := slices.IndexFunc(directives, m.has(generator)); i >= 0 {
			m.steps, directives = append(m.steps, directives[i:]...), directives[:i]
		}
		m.scrapers = append(m.scrapers, slices.DeleteFunc(directives, func(d rewrite.Directive) bool { return !isScraper(d) })...)
	}
}

// planSteps also says whether WithCRDs can stand in for controller-gen.
func (m *move) planSteps(names []string) (edits rewrite.DirectiveEdits, withCRDs bool) {
	edits = rewrite.DirectiveEdits{}
	withCRDs = !slices.ContainsFunc(names, func(name string) bool { return m.needsControllerGen(m.directives(name)) })
	var earlier []rewrite.Directive
	for _, name := range names {
		directives := m.directives(name)
		if first := slices.IndexFunc(directives, m.has(generator)); first < 0 {
			earlier = append(earlier, directives...)
		} else {
			maps.Copy(edits, m.planChain(append(earlier, directives[:first]...), directives[first:], withCRDs))
			earlier = nil
		}
	}
	return edits, withCRDs
}

// needsControllerGen is true if it has other arguments, or if a step of the provider's own may patch the types for it.
func (m *move) needsControllerGen(inFile []rewrite.Directive) bool {
	first := slices.IndexFunc(inFile, m.has(generator))
	for i, d := range inFile {
		if runsControllerGen(d) && (first < 0 || i < first || m.roleOf(d) == own || slices.ContainsFunc(inFile[first:i], m.mayEditTypes)) {
			return true
		}
	}
	return false
}

// planChain edits the lines before a generator, and those from it on.
func (m *move) planChain(before, chain []rewrite.Directive, withCRDs bool) rewrite.DirectiveEdits {
	edits, drop := rewrite.DirectiveEdits{}, []string{}
	for _, d := range before {
		rest, deletesCRDs := withoutCleaning(d)
		if rest != d.Command {
			edits[d] = commands(rest)
		}
		// The generator compares its work with the CRDs, and controller-gen removes none.
		if deletesCRDs && !withCRDs {
			edits[chain[0]] = []string{chain[0].Command, "rm -rf " + strings.Repeat("../", strings.Count(chain[0].File, "/")) + layout.CRDs}
		}
	}
	hasMethods := false
	for i, d := range chain {
		switch role := m.roleOf(d); {
		case (role == methods || role == methodsAgain) && !hasMethods && m.typesMayChange(chain[:i]):
			hasMethods = true
			if role == methods {
				edits[d] = []string{onlyMethods + chain[0].Command}
			}
		case role == methods, role == methodsAgain, role == resolver, role == controllerGen && withCRDs:
			edits[d] = drop
		case withCRDs && onlyDeletesCRDs(d) && slices.ContainsFunc(chain[i:], runsControllerGen):
			edits[d] = drop
		}
	}
	return edits
}

// commands returns an empty list for an empty command.
func commands(command string) []string {
	return slices.DeleteFunc([]string{command}, func(c string) bool { return c == "" })
}

// typesMayChange passes over a step that is given the finished CRDs.
func (m *move) typesMayChange(chain []rewrite.Directive) bool {
	hasCRDs := false
	for _, d := range chain {
		if m.mayEditTypes(d) && (!hasCRDs || !strings.Contains(d.Command, layout.CRDs)) {
			return true
		}
		hasCRDs = hasCRDs || runsControllerGen(d)
	}
	return false
}

func (m *move) mayEditTypes(d rewrite.Directive) bool {
	return m.roleOf(d) == own && !runsControllerGen(d) && !onlyDeletesCRDs(d)
}

func runsControllerGen(d rewrite.Directive) bool {
	return runs(d.Command, "controller-gen")
}

func runs(command, tool string) bool {
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		name, _, _ := strings.Cut(path.Base(word), "@")
		return name == tool
	})
}

func (m *move) has(r role) func(rewrite.Directive) bool {
	return func(d rewrite.Directive) bool { return m.roleOf(d) == r }
}

// fromRoot spells a path of a line's from the module's root.
func fromRoot(d rewrite.Directive, word string) string {
	return path.Join(path.Dir(d.File), word)
}

func (m *move) roleOf(d rewrite.Directive) role {
	command := shellWrapper.ReplaceAllString(strings.TrimPrefix(d.Command, onlyMethods), "$1")
	words := strings.Fields(command)
	isGenerator := func(word string) bool {
		return slices.ContainsFunc(m.generators, func(file string) bool {
			isPackage := fromRoot(d, word) == path.Dir(file) || strings.HasSuffix(word, "/"+path.Dir(file))
			return fromRoot(d, word) == file || (isPackage && strings.Contains(command, "go run"))
		})
	}
	switch {
	case strings.HasPrefix(d.Command, onlyMethods):
		return methodsAgain
	case slices.ContainsFunc(words, isGenerator):
		return generator
	case len(words) < 3 || words[0] != "go" || strings.ContainsAny(command, "&|;$"):
	case runs(command, "angryjet"):
		return methods
	case strings.Contains(command, upjetV2+"/cmd/resolver"):
		return resolver
	case runs(command, "controller-gen") && isStandard(d, words):
		return controllerGen
	}
	return own
}

// isStandard reports whether controller-gen is asked for just what WithCRDs makes.
func isStandard(d rewrite.Directive, words []string) bool {
	var got []string
	for _, word := range words[1+slices.IndexFunc(words, func(w string) bool { return runs(w, "controller-gen") }):] {
		switch name, value, _ := strings.Cut(word, "="); name {
		case "object:headerFile", "paths", "output:artifacts:config", "output:crd:artifacts:config":
			got = append(got, strings.Replace(name, ":crd", "", 1)+"="+fromRoot(d, value))
		default:
			got = append(got, word)
		}
	}
	slices.Sort(got)
	return slices.Equal(got, []string{
		"crd:allowDangerousTypes=true,crdVersions=v1", "object:headerFile=" + layout.Header,
		"output:artifacts:config=" + layout.CRDs, "paths=" + layout.APIs + "/...",
	})
}
