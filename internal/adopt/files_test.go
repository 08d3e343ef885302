package adopt

import (
	"maps"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/typedref/typedref/internal/testkit/testmod"
)

// fixtureFiles lays a fixture over common.txtar. An empty file removes one.
func fixtureFiles(t *testing.T, name string) map[string]string {
	t.Helper()
	runtime, upjet, common, scope := runtimeV2, upjetV2, runtimeV2+"/apis/common/v1", ""
	layers := []string{"common", name}
	switch name {
	case "v0", "handwritten":
		runtime, upjet, common, layers = runtimeV1, upjetV0, runtimeV1+"/apis/common/v1", []string{"common", "v1", "v0", name}
	case "v1", "extractor":
		runtime, upjet, common, layers = runtimeV1, upjetV1, runtimeV1+"/apis/common/v1", []string{"common", "v1", name}
	case "v2.1":
		scope = "/cluster"
	case "v2.4":
		common = coreAPIs + "/core/v2"
	}
	expand := strings.NewReplacer("RUNTIME", runtime, "UPJET", upjet, "COMMON", common, "SCOPE", scope).Replace
	files := map[string]string{}
	for _, layer := range layers {
		for _, f := range txtar.Parse([]byte(testmod.Read(t, "testdata", layer+".txtar"))).Files {
			files[expand(f.Name)] = expand(string(f.Data))
		}
	}
	maps.DeleteFunc(files, func(_, content string) bool { return content == "" })
	return files
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, ok := strings.CutPrefix(part, "!"); ok && strings.Contains(text, absent) {
			t.Errorf("want no %q in:\n%s", absent, text)
		} else if !ok && !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
