package main

import (
	"os"
	"strings"
	"testing"
)

func TestDemo(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"gets monitorIds [12345678,9007199254740993], a []*int64",
		`gives Terraform {"monitor_ids":[12345678,9007199254740993]}`,
		"is refused: spec.forProvider.monitorIds",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in:\n%s", want, &out)
		}
	}
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(strings.ReplaceAll(string(readme), "\r", ""), out.String()) {
		t.Errorf("README.md does not show this output:\n%s", &out)
	}
}
