package adopt

import (
	"go/version"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/typedref/typedref/internal/adopt/rewrite"
)

const (
	goimports = "golang.org/x/tools/cmd/goimports"
	// The first golangci-lint that reads Go 1.26, and the one that typedref is linted with.
	leastLinter, newLinter = "2.9.0", "2.12.2"
	// The first golangci-lint-action that runs golangci-lint v2, and a recent one.
	leastAction, newAction = "7", "9"
)

var (
	installsGoimports = regexp.MustCompile(`go (install|run) ` + regexp.QuoteMeta(goimports) + `\s`)
	// setting matches a line of make, YAML, .tool-versions or a Dockerfile: its indent, its name and its value.
	setting       = regexp.MustCompile(`^(\x{feff}?[ \t]*(?:- +)?)(?:(?:export|ARG|ENV) +)?([\w-]+)(?: *[?:]?=|:| )[ \t]*([^#\r\n]*)`)
	goSetting     = regexp.MustCompile(`(?i)^(go|golang|go(lang)?[-_](required[-_])?version)$`)
	linterSetting = regexp.MustCompile(`(?i)^(golangci-lint|golangci[-_]?(lint)?[-_]version)$`)
	oneVersion    = regexp.MustCompile(`^['"]?[v^~]?(\d+\.\d+(?:\.\d+)?)(\.x)?['"]?\s*$`)
	anyVersion    = regexp.MustCompile(`\b1\.\d+(?:\.\d+)?`)
	listItem      = regexp.MustCompile(`^\s*- +(['"]?\d.*)`)
	goImage       = regexp.MustCompile(`\bgolang:(\d+\.\d+(?:\.\d+)?)([^\s'"]*)`)
	linterAction  = regexp.MustCompile(`golangci/golangci-lint-action@(?:v(\d+)[.\d]*|[0-9a-f]{40}\s+# *v(\d+))`)
	linterCommand = regexp.MustCompile(`golangci-lint[@:]v(\d+\.\d+(?:\.\d+)?)`)
	linterV2      = regexp.MustCompile(`(?m)^\x{feff}?version: *['"]?2`)
)

// runsGo leaves out build/, which is a submodule in upjet's template.
func runsGo(name string) bool {
	isYAML := path.Ext(name) == ".yml" || path.Ext(name) == ".yaml"
	return slices.Contains([]string{"Makefile", ".go-version", ".tool-versions", ".gitlab-ci.yml"}, name) || isLinterConfig(name) ||
		(isYAML && strings.HasPrefix(name, ".github/")) ||
		(strings.HasPrefix(path.Base(name), "Dockerfile") && !strings.HasPrefix(name, "build/"))
}

func isLinterConfig(name string) bool {
	return name == ".golangci.yml" || name == ".golangci.yaml"
}

// keepGoimports keeps a workflow able to install it from go.mod. Today's needs
// a module that go.sum has only for a declared tool.
func (m *move) keepGoimports(mod module) {
	for name, content := range m.files {
		if runsGo(name) && installsGoimports.Match(content) {
			_ = mod.AddTool(goimports) // It never fails, and adds a tool once.
		}
	}
}

// raiseTools keeps make, the workflows and the linter from insisting on a Go that go.mod refuses.
func (m *move) raiseTools(goVersion string) {
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		if !runsGo(name) {
			continue
		}
		r := raiser{file: name, goVersion: goVersion}
		var text strings.Builder
		for line := range strings.Lines(string(m.files[name])) {
			r.line++
			text.WriteString(r.raise(line))
		}
		m.set(name, []byte(text.String()), slices.Compact(slices.Sorted(slices.Values(r.did)))...)
		m.toRaise = append(m.toRaise, r.left...)
		if isLinterConfig(name) && !linterV2.Match(m.files[name]) {
			m.toRaise = append(m.toRaise, rewrite.Problem{
				File: name, Problem: "this is for golangci-lint v1, which cannot read Go " + goVersion,
				Fix: "run `golangci-lint migrate --skip-validation` with golangci-lint v" + newLinter,
			})
		}
	}
}

// A raiser goes through the lines of one file.
type raiser struct {
	file, goVersion string
	line            int
	// parents has the YAML keys around the line.
	parents []yamlKey
	// lints is set in a workflow's step that runs the linter.
	lints bool
	did   []string
	left  []rewrite.Problem
}

type yamlKey struct {
	indent int
	name   string
}

func (r *raiser) raise(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "#") {
		return line
	}
	line = r.raiseCommands(line)
	switch name, value := r.read(line); {
	case goSetting.MatchString(name):
		return r.raiseGo(line, value)
	case linterSetting.MatchString(name), name == "version" && r.lints:
		if pin := oneVersion.FindStringSubmatch(value); pin != nil && isBefore(pin[1], leastLinter) {
			return r.replace(line, pin[1]+pin[2], newLinter, "golangci-lint")
		}
	}
	return line
}

// read returns what a line sets. A default, or an item of a list, sets the key above it.
func (r *raiser) read(line string) (name, value string) {
	parent := func() string {
		if len(r.parents) == 0 {
			return ""
		}
		return r.parents[len(r.parents)-1].name
	}
	if r.file == ".go-version" {
		return "go", strings.TrimPrefix(line, "\ufeff")
	}
	if item := listItem.FindStringSubmatch(line); item != nil {
		return parent(), "[" + item[1] + "]"
	}
	match := setting.FindStringSubmatch(line)
	if match == nil {
		return "", ""
	}
	key := yamlKey{len(match[1]), match[2]}
	r.parents = slices.DeleteFunc(r.parents, func(k yamlKey) bool { return k.indent >= key.indent })
	name = key.name
	if name == "default" {
		name = parent()
	}
	r.parents = append(r.parents, key)
	if key.name == "uses" {
		r.lints = strings.Contains(line, "golangci-lint-action")
	}
	return name, match[3]
}

func (r *raiser) raiseGo(line, value string) string {
	if pin := oneVersion.FindStringSubmatch(value); pin != nil {
		if want, isOld := r.wanted(pin[1]); isOld {
			return r.replace(line, pin[1], want, "Go")
		}
		return line
	}
	for _, pin := range anyVersion.FindAllString(value, -1) {
		if _, isOld := r.wanted(pin); isOld {
			r.leave("Go "+pin+" is older than go.mod's", "remove it, or make it "+r.goVersion)
		}
	}
	return line
}

// raiseCommands leaves a name that another version number alone would not keep valid.
func (r *raiser) raiseCommands(line string) string {
	if image := goImage.FindStringSubmatch(line); image != nil {
		if want, isOld := r.wanted(image[1]); isOld && (image[2] == "" || image[2] == "-alpine") {
			line = r.replace(line, "golang:"+image[1], "golang:"+want, "Go")
		} else if isOld {
			r.leave("the image has Go "+image[1]+", which is older than go.mod's", "name an image of Go "+r.goVersion)
		}
	}
	if action := linterAction.FindStringSubmatch(line); action != nil && isBefore(action[1]+action[2], leastAction) {
		if action[1] != "" {
			line = r.replace(line, action[0], "golangci/golangci-lint-action@v"+newAction, "golangci-lint")
		} else {
			r.leave("this action cannot run golangci-lint v2", "pin a commit of its v"+newAction)
		}
	}
	if command := linterCommand.FindStringSubmatch(line); command != nil && isBefore(command[1], leastLinter) {
		r.leave("golangci-lint v"+command[1]+" cannot read Go "+r.goVersion, "use v"+newLinter+", whose Go module's path ends in /v2")
	}
	return line
}

// wanted returns go.mod's version of Go, as precise as the pin is.
func (r *raiser) wanted(pin string) (want string, isOld bool) {
	want = "go" + r.goVersion
	if strings.Count(pin, ".") == 1 {
		want = version.Lang(want)
	}
	return strings.TrimPrefix(want, "go"), version.Compare("go"+pin, want) < 0
}

func isBefore(a, b string) bool {
	return semver.Compare("v"+a, "v"+b) < 0
}

func (r *raiser) replace(line, old, replacement, tool string) string {
	r.did = append(r.did, "raised the version of "+tool)
	return strings.Replace(line, old, replacement, 1)
}

func (r *raiser) leave(problem, fix string) {
	r.left = append(r.left, rewrite.Problem{File: r.file, Line: r.line, Problem: problem, Fix: fix})
}
