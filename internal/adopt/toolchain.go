package adopt

import (
	"go/version"
	"path"
	"regexp"
	"strings"
)

// goPin matches the lines with which upjet's template pins Go outside go.mod.
var goPin = regexp.MustCompile(
	`(?m)^([ \t]*(?:export +)?GO_(?:REQUIRED_)?VERSION *(?:[?:]?=|:) *['"]?)(\d+\.\d+(?:\.\d+)?)(['"]?[ \t]*(?:#.*)?\r?)$`)

const goimports = "golang.org/x/tools/cmd/goimports"

var installsGoimports = regexp.MustCompile(`go (install|run) ` + regexp.QuoteMeta(goimports) + `\s`)

func runsGo(name string) bool {
	return name == "Makefile" || path.Dir(name) == ".github/workflows"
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

// raiseGo keeps make and the workflows from insisting on a Go that go.mod refuses.
func (m *move) raiseGo(need string) {
	for name, content := range m.files {
		if !runsGo(name) {
			continue
		}
		m.set(name, goPin.ReplaceAllFunc(content, func(line []byte) []byte {
			parts, want := goPin.FindStringSubmatch(string(line)), "go"+need
			if strings.Count(parts[2], ".") == 1 {
				want = version.Lang(want)
			}
			if version.Compare("go"+parts[2], want) >= 0 {
				return line
			}
			return []byte(parts[1] + strings.TrimPrefix(want, "go") + parts[3])
		}), "raised the version of Go")
	}
}
