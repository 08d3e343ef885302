package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must[T any](v T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return v
	}
}

func write(t *testing.T, path string, content []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCounting(t *testing.T) {
	dir := t.TempDir()
	const id = `{"type":"string","optional":true}`
	write(t, filepath.Join(dir, "schema.json"),
		[]byte(strings.ReplaceAll(`{"format_version":"1.0","provider_schemas":{"x":{"resource_schemas":{
		"x_disk":{"block":{"attributes":{"name":ID}}},
		"x_vm":{"block":{"attributes":{"disk_id":ID,"disk_name":ID,"old_disk_id":ID,"new_disk_id":ID,"other":ID}}}}}}}`, "ID", id)))
	// Were the references not hidden, disk_id would get no suggestion.
	write(t, filepath.Join(dir, "typedref.yaml"), []byte(
		"prefix: x\nmodule: example.com/x\nresources: {x_disk: {}, x_vm: {references: {disk_id: {terraformName: x_disk}}}}"))
	write(t, filepath.Join(dir, "published.tsv"), []byte(strings.ReplaceAll(`resource path target go_type source
x_vm disk_id x_disk *string external-name
x_vm disk_name x_disk *string external-name
x_vm old_disk_id x_vm *string external-name
x_vm other x_disk *string external-name
`, " ", "\t")))

	all := must(measure(dir))(t)
	want := tally{published: 4, answered: 3, correct: 2, offered: 2, comparable: 2, sameSource: 1, unpublished: 1}
	if got := count(all, func(outcome) bool { return true }); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if checkTargets(all) == nil {
		t.Error("50% found meets the targets")
	}
}
