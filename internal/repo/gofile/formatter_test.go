package gofile

import (
	"fmt"
	"testing"

	"github.com/typedref/typedref/internal/repo/cache"
)

func TestAnEditIsRememberedByItsKeyUnlessItWarns(t *testing.T) {
	memory := NewMemory(cache.New(t.TempDir()), "example.org/m")
	for i, run := range []struct {
		constant  string
		warnings  []string
		isApplied bool
	}{
		{"a", nil, true}, {"a", nil, false}, {"b", nil, true}, {"c", []string{"look"}, true}, {"c", []string{"look"}, true},
	} {
		isApplied := false
		edit := Edit{Key: cache.NewHash().Strings(run.constant).Key(), Apply: func(_ string, src []byte) ([]byte, []string, error) {
			isApplied = true
			return fmt.Appendf(src, "const %s=1", run.constant), run.warnings, nil
		}}
		f := memory.Formatter("group")
		out, warnings, err := f.Format("p.go", []byte("package p\n"), edit)
		f.Close()

		want := "package p\n\nconst " + run.constant + " = 1\n"
		if err != nil || string(out) != want || len(warnings) != len(run.warnings) || isApplied != run.isApplied {
			t.Errorf("run %d: got %q, %v, %v, applied: %t", i, out, warnings, err, isApplied)
		}
	}
}
