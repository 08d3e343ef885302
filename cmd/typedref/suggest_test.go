package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/typedref/typedref/internal/testkit/testmod"
)

const (
	suggestSchema = `{"format_version":"1.0","provider_schemas":{"acme":{"resource_schemas":{
		"acme_repository":{"block":{"attributes":{"repo_id":{"type":"number","computed":true}}}},
		"acme_runner":{"block":{"attributes":{"repository_ids":{"type":["set","number"],"required":true}}}}}}}}`
	suggestConfig = "prefix: acme\nmodule: example.com/acme\nresources:\n  acme_repository:\n  acme_runner:\n"
	suggestReason = `the field names "repository"; repo_id is the target's own numeric ID`
	suggestedYAML = suggestConfig + "    references:\n" +
		"      repository_ids: {terraformName: acme_repository, attribute: repo_id} # suggested, 0.99: " + suggestReason + "\n"
)

func TestSuggestAndGraph(t *testing.T) {
	// As PowerShell's > saves it.
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(suggestConfig)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	broken := strings.Replace(suggestedYAML, "attribute: repo_id", "attribute: repo", 1)

	for _, c := range []struct {
		args, config   string
		status         int
		stdout, stderr string
	}{
		{"suggest", suggestConfig, 0, "acme_runner  repository_ids  acme_repository  repo_id  0.99        " + suggestReason + "\n", ""},
		{"suggest --output json", suggestConfig, 0, `{
  "suggestions": [
    {
      "resource": "acme_runner",
      "path": "repository_ids",
      "target": "acme_repository",
      "attribute": "repo_id",
      "confidence": 0.99,
      "reason": "the field names \"repository\"; repo_id is the target's own numeric ID"
    }
  ]
}`, ""},
		{
			"suggest --output go", suggestConfig, 0,
			`r.References["repository_ids"] = trconfig.To("acme_repository", trconfig.Attribute("repo_id"))`, "",
		},
		{"suggest --output yaml", suggestConfig, 0, suggestedYAML, ""},
		{"suggest --output yaml", string(wide), 0, suggestedYAML, ""},
		{"suggest --output yaml", suggestedYAML, 0, suggestedYAML, "No suggestions"},
		{"suggest --output json", suggestedYAML, 0, `"suggestions": []`, "No suggestions"},
		{"suggest --output yaml", broken, 1, "", `cannot read the attribute "repo"`},
		{"suggest --output toml", suggestConfig, 2, "", "use one of table, json, yaml, go"},

		{"plan --output mermaid --group acme", suggestedYAML, 0, `n1 -->|"repository_ids: set(number) as []*int64"| n0`, ""},
		{"plan --output mermaid --keep-float64", suggestedYAML, 0, "as []*float64", ""},
		{"plan --output mermaid --resource acme_runer", suggestedYAML, 1, "", `did you mean "acme_runner"?`},
		{"plan --output mermaid --resource acme_runner", broken, 1, "", `cannot read the attribute "repo"`},
		{"plan --group acme", suggestedYAML, 2, "", "add --output mermaid"},
	} {
		dir := t.TempDir()
		args := strings.Fields(c.args)
		for name, text := range map[string]string{"schema": suggestSchema, "config": c.config} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			args = append(args, "--"+name, filepath.Join(dir, name))
		}
		var stdout, stderr strings.Builder
		status := run(t.Context(), args, streams{out: &stdout, err: &stderr})
		has := func(got, want string) bool { return strings.Contains(got, want) && (want != "" || got == "") }
		if status != c.status || !has(stdout.String(), c.stdout) || !has(stderr.String(), c.stderr) {
			t.Errorf("%s: got %d,\n%s\nand %q; want %d,\n%s\nand %q", c.args, status, &stdout, &stderr, c.status, c.stdout, c.stderr)
		}
		if after, err := os.ReadFile(filepath.Join(dir, "config")); err != nil || string(after) != c.config {
			t.Errorf("%s changed the config: %v", c.args, err)
		}
	}
}

func TestSuggestWrite(t *testing.T) {
	const comment = "# Ours.\n"
	w := newWorkspace(t, "")
	testmod.Write(t, w.dir, "schema.json", suggestSchema)
	holds := func(want string) {
		t.Helper()
		if got := testmod.Read(t, w.dir, "typedref.yaml"); got != want {
			t.Errorf("the config is\n%s\nwant\n%s", got, want)
		}
	}

	// This is what `suggest > typedref.yaml` finds.
	w.run("suggest FILES --output yaml", 1, "the shell emptied it", "restore it", "typedref suggest --write")

	testmod.Write(t, w.dir, "typedref.yaml", comment+suggestConfig)
	file, link := filepath.Join(w.dir, "typedref.yaml"), filepath.Join(w.dir, "link.yaml")
	if err := errors.Join(os.Chmod(file, 0o640), os.Symlink(file, link)); err != nil {
		t.Fatal(err)
	}
	w.run("suggest FILES --write --output json", 2, "keep one")
	holds(comment + suggestConfig)

	w.run("suggest --schema @/schema.json --config @/link.yaml --write", 0, "1 suggested references are marked")
	holds(comment + suggestedYAML)
	if info, err := os.Stat(file); err != nil || info.Mode() != 0o640 {
		t.Errorf("the mode is not kept: %v, %v", info, err)
	}
	w.run("plan FILES", 0, "repository_ids")
	w.run("suggest FILES --write", 0, "No suggestions")
	holds(comment + suggestedYAML)

	broken := suggestConfig + "  acme_missing:\n"
	testmod.Write(t, w.dir, "typedref.yaml", broken)
	w.run("suggest FILES --write", 1, "no such resource")
	holds(broken)

	// A folder is in the way of the file that would replace the config.
	testmod.Write(t, w.dir, "typedref.yaml", suggestConfig)
	testmod.Write(t, w.dir, "typedref.yaml.typedref-tmp/file", "")
	w.run("suggest FILES --write", 1, "the config is as it was")
	holds(suggestConfig)
}
