package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/manual"
)

func TestTheReferenceHasEveryFlag(t *testing.T) {
	for _, c := range commands() {
		var help strings.Builder
		if status := run(t.Context(), []string{c.name, "--help"}, streams{nil, &help, &help}); status != 0 {
			t.Fatalf("exit %d:\n%s", status, &help)
		}
		var flags []string
		for _, match := range regexp.MustCompile(`(?m)^  (--\S+)`).FindAllStringSubmatch(help.String(), -1) {
			flags = append(flags, match[1])
		}
		manual.WantRows(t, manual.Configuration, "typedref "+c.name, flags)
	}
}
