package number

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

func TestOnlyA64BitPlatformCompiles(t *testing.T) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "platform.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}

	const refusal = "typedrefNeedsA64BitGOARCH"
	for arch, want := range map[string]string{"386": refusal, "arm": refusal, "amd64": "", "arm64": ""} {
		config := types.Config{Sizes: types.SizesFor("gc", arch)}
		_, err := config.Check("number", files, []*ast.File{file}, nil)
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", arch, err, want)
		}
	}
}
