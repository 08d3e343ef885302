package adopt

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/repo/layout"
)

// A role is what a go:generate line does.
type role int

const (
	own role = iota
	generator
	// replaced is what typedref always does: methods, resolvers and cleaning up.
	replaced
	// controllerGen and cleansCRDs are what WithCRDs does.
	controllerGen
	cleansCRDs
)

var (
	shellWrapper = regexp.MustCompile(`^(?:ba)?sh -c "(.*)"$`)
	findPattern  = regexp.MustCompile(`-i?name '?([^' ]*)`)
	upjetCommand = regexp.MustCompile(`github\.com/crossplane/upjet/v2/cmd/\w+( |$)`)
)

// trimSteps removes the go:generate lines that typedref makes needless, and
// returns a test for the tools that no line runs any more.
func (m *move) trimSteps(names []string) (unused func(pkg string) bool) {
	var kept []rewrite.Directive
	withCRDs := true
	for _, name := range names {
		if !bytes.Contains(m.files[name], []byte("//go:generate")) || path.Ext(name) != ".go" {
			continue
		}
		directives := rewrite.Directives(name, m.files[name])
		if dropped, crds := m.needless(directives); len(dropped) > 0 || !crds {
			m.set(name, rewrite.WithoutDirectives(name, m.files[name], dropped), "removed the go:generate steps that typedref does itself")
			directives, withCRDs = rewrite.Directives(name, m.files[name]), withCRDs && crds
		}
		kept = append(kept, directives...)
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
		if path.Ext(name) == ".go" && bytes.Contains(m.files[name], []byte("/cmd/")) {
			m.set(name, rewrite.WithTools(name, m.files[name], m.upjetTools(name), unused), "updated the imports of tools")
		}
	}
	m.findSteps(names)
	return unused
}

// upjetTools returns those of upjet's commands that a file runs. go.sum gets
// what they need only if they are imported, which a build tag must then hide.
func (m *move) upjetTools(name string) (tools []string) {
	if bytes.Contains(m.files[name], []byte("//go:build generate")) || bytes.Contains(m.files[name], []byte("// +build generate")) {
		for _, d := range rewrite.Directives(name, m.files[name]) {
			if tool := strings.TrimSpace(upjetCommand.FindString(d.Command)); tool != "" && !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

// findSteps leaves out what comes before the generator. That fetches its
// input, such as docs, which the repository has committed.
func (m *move) findSteps(names []string) {
	for _, name := range names {
		if bytes.Contains(m.files[name], []byte("//go:generate")) {
			directives := rewrite.Directives(name, m.files[name])
			if i := slices.IndexFunc(directives, func(d rewrite.Directive) bool { return m.roleOf(d) == generator }); i >= 0 {
				m.steps = append(m.steps, directives[i:]...)
			}
		}
	}
}

// needless returns the lines of one file to drop, and whether WithCRDs can
// stand in for its controller-gen. That stays if it has other arguments, or if
// a step of the provider's own may patch the types for it.
func (m *move) needless(directives []rewrite.Directive) (dropped []rewrite.Directive, withCRDs bool) {
	roles := make([]role, len(directives))
	for i, d := range directives {
		roles[i] = m.roleOf(d)
	}
	first := slices.Index(roles, generator)
	if first < 0 {
		return nil, !slices.ContainsFunc(directives, func(d rewrite.Directive) bool { return runs(d.Command, "controller-gen") })
	}
	withCRDs = true
	for i, d := range directives {
		if runs(d.Command, "controller-gen") && (roles[i] == own || slices.Contains(roles[min(first, i):i], own)) {
			withCRDs = false
		}
	}
	for i, d := range directives {
		// Deleting files after the generator has run is the provider's own business.
		late := i > first && !strings.HasPrefix(d.Command, "go ")
		if !late && (roles[i] == replaced || (withCRDs && (roles[i] == controllerGen || roles[i] == cleansCRDs))) {
			dropped = append(dropped, d)
		}
	}
	return dropped, withCRDs
}

func runs(command, tool string) bool {
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		name, _, _ := strings.Cut(path.Base(word), "@")
		return name == tool
	})
}

func (m *move) roleOf(d rewrite.Directive) role {
	command := shellWrapper.ReplaceAllString(d.Command, "$1")
	words := strings.Fields(command)
	at := func(word string) string { return path.Join(path.Dir(d.File), word) }
	isGenerator := func(word string) bool {
		return slices.ContainsFunc(m.generators, func(file string) bool {
			isPackage := at(word) == path.Dir(file) || strings.HasSuffix(word, "/"+path.Dir(file))
			return at(word) == file || (isPackage && strings.Contains(command, "go run"))
		})
	}
	switch {
	case slices.ContainsFunc(words, isGenerator):
		return generator
	case len(words) < 3 || strings.ContainsAny(command, "&|;$"):
	case words[0] == "go" && (runs(command, "angryjet") || strings.Contains(command, upjetV2+"/cmd/resolver")):
		return replaced
	case words[0] == "go" && runs(command, "controller-gen") && isStandard(words, at):
		return controllerGen
	case words[0] == "rm" && len(words) == 3 && at(words[2]) == layout.CRDs:
		return cleansCRDs
	case words[0] == "rm" && len(words) == 3 && at(words[2]) == layout.Examples,
		words[0] == "find" && words[len(words)-1] == "-delete" && layout.IsWritten(at(words[1])) && findsGenerated(command):
		return replaced
	}
	return own
}

// isStandard reports whether controller-gen is asked for just what WithCRDs makes.
func isStandard(words []string, at func(string) string) bool {
	var got []string
	for _, word := range words[1+slices.IndexFunc(words, func(w string) bool { return runs(w, "controller-gen") }):] {
		switch name, value, _ := strings.Cut(word, "="); name {
		case "object:headerFile", "paths", "output:artifacts:config", "output:crd:artifacts:config":
			got = append(got, strings.Replace(name, ":crd", "", 1)+"="+at(value))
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

// findsGenerated reports whether a find command picks only zz_ files, or empty folders.
func findsGenerated(command string) bool {
	patterns := findPattern.FindAllStringSubmatch(command, -1)
	if len(patterns) == 0 {
		return strings.Contains(command, " -empty")
	}
	return !slices.ContainsFunc(patterns, func(p []string) bool { return !strings.HasPrefix(p[1], "zz_") })
}
