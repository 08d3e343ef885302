package adopt

import (
	"fmt"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/repo/tree"
)

func TestEachOldToolIsRaisedOrReported(t *testing.T) {
	const workflow, action = ".github/workflows/ci.yml", "- uses: golangci/golangci-lint-action@"
	sha := strings.Repeat("a", 40)
	for _, c := range []struct{ file, before, after, left string }{
		{"Makefile", "export GOLANGCILINT_VERSION ?= 2.7.2\nGO_REQUIRED_VERSION := 1.21.2\nTERRAFORM_VERSION ?= 1.5.7",
			"export GOLANGCILINT_VERSION ?= 2.12.2\nGO_REQUIRED_VERSION := 1.26.8\nTERRAFORM_VERSION ?= 1.5.7", ""},
		{"Makefile", "GOLANGCILINT_VERSION ?= 2.9.0\n# GO_VERSION = 1.20", "", ""},
		{"Makefile", "lint:\n\tgo run example.com/golangci-lint@v1.55.2", "", "2 golangci-lint v1.55.2 cannot read Go 1.26.8"},
		{workflow, "env:\n  GOLANGCI_VERSION: 'v1.54.2'", "env:\n  GOLANGCI_VERSION: 'v2.12.2'", ""},
		{workflow, "with:\n  go-version: '1.21.x' # Old.\n  hugo-version: '1.2'",
			"with:\n  go-version: '1.26.x' # Old.\n  hugo-version: '1.2'", ""},
		{workflow, "with:\n  go-version: ${{ env.GO_VERSION }}\n  go-version-file: go.mod", "", ""},
		{workflow, "go-version:\n  type: string\n  default: \"1.24\"\nother:\n  default: 1.24",
			"go-version:\n  type: string\n  default: \"1.26\"\nother:\n  default: 1.24", ""},
		{workflow, "matrix:\n  go: [1.21, 1.26]", "", "2 Go 1.21 is older than go.mod's"},
		{workflow, "matrix:\n  go-version:\n  - 1.27\n  - '1.22'", "", "4 Go 1.22 is older than go.mod's"},
		{workflow, action + "v3\n  with:\n    version: v1.50\n- uses: a/b@v1\n  with:\n    version: v1.50",
			action + "v9\n  with:\n    version: v2.12.2\n- uses: a/b@v1\n  with:\n    version: v1.50", ""},
		{workflow, action + sha + " # v6.1.0\n" + action + sha + " # v8", "", "1 this action cannot run golangci-lint v2"},
		{".golangci.yml", "version: \"2\"\nrun:\n  go: '1.24'", "version: \"2\"\nrun:\n  go: '1.26'", ""},
		{".golangci.yml", "run:\n  timeout: 10m", "", "0 this is for golangci-lint v1, which cannot read Go 1.26.8"},
		{".go-version", "1.21.3", "1.26.8", ""},
		{".tool-versions", "golang 1.21.3\ngolangci-lint 1.55.2", "golang 1.26.8\ngolangci-lint 2.12.2", ""},
		{"cluster/Dockerfile", "FROM golang:1.21-alpine\nFROM golang:1.21-buster", "FROM golang:1.26-alpine\nFROM golang:1.21-buster",
			"2 the image has Go 1.21, which is older than go.mod's"},
		{"build/Dockerfile", "FROM golang:1.21", "", ""},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			saved := func(text string) string { return strings.ReplaceAll(text+"\n", "\n", end) }
			m := &move{files: tree.Files{c.file: []byte(saved(c.before))}, did: map[string][]string{}}
			m.raiseTools("1.26.8")
			var left []string
			for _, p := range m.toRaise {
				left = append(left, fmt.Sprint(p.Line, " ", p.Problem))
			}
			want := c.after
			if want == "" {
				want = c.before
			}
			got := string(m.files[c.file])
			if got != saved(want) || strings.Join(left, "; ") != c.left || (len(m.did) > 0) != (c.after != "") {
				t.Errorf("%q became %q, with %q left and %v done", c.before, got, left, m.did)
			}
		}
	}
}
