package plugin_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/internal/testkit/testplugin"
)

func TestMain(m *testing.M) {
	testplugin.Serve()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(err.Error(), part) }) {
		t.Errorf("got %v, want an error with %q", err, parts)
	}
}

// A bench is a pool of the test plugin.
type bench struct {
	*plugin.Pool
	t    *testing.T
	note *plugin.Resource
}

func newBench(t *testing.T, version string, limits plugin.Limits) bench {
	p, err := plugin.Open(t.Context(), testplugin.Binary(t, version))
	must(t, err)
	b := bench{plugin.NewPool(p, limits), t, p.Resource("t_note")}
	t.Cleanup(b.Drain)
	return b
}

func as(token string) plugin.Configuration {
	return plugin.Configuration{Settings: map[string]any{"token": token}}
}

func (b bench) plan(prior plugin.Object, arguments map[string]any) (plan plugin.Plan) {
	b.t.Helper()
	must(b.t, b.With(b.t.Context(), as("a"), func(p *plugin.Process) error {
		config, err := p.Validate(b.t.Context(), b.note, arguments)
		must(b.t, err)
		plan, err = p.Plan(b.t.Context(), b.note, prior, config, nil)
		return err
	}))
	return plan
}

func (b bench) create(arguments map[string]any) (made plugin.Object, err error) {
	b.t.Helper()
	plan := b.plan(b.note.Absent(), arguments)
	err = b.With(b.t.Context(), as("a"), func(p *plugin.Process) error {
		made, err = p.Apply(b.t.Context(), plan)
		return err
	})
	return made, err
}

// read goes through JSON, as after a restart.
func (b bench) read(saved plugin.Saved) (found plugin.Object, err error) {
	b.t.Helper()
	text, err := json.Marshal(saved)
	must(b.t, err)
	saved = plugin.Saved{}
	must(b.t, json.Unmarshal(text, &saved))
	err = b.With(b.t.Context(), as("a"), func(p *plugin.Process) error {
		found, err = p.Restore(b.t.Context(), b.note, saved)
		if err == nil {
			found, err = p.Read(b.t.Context(), b.note, found)
		}
		return err
	})
	return found, err
}

func TestALifeOnProtocol5(t *testing.T) {
	b, arguments := newBench(t, testplugin.SDK, plugin.Limits{}), map[string]any{"text": "a", "owner": 1<<53 + 1}
	made, err := b.create(arguments)
	must(t, err)
	saved, err := b.note.Save(made)
	must(t, err)
	found, err := b.read(saved)
	must(t, err)
	if !strings.Contains(string(saved.Attributes), `"owner":9007199254740993`) || !b.plan(found, arguments).IsEmpty() {
		t.Errorf("the state is %s, and the plan changes %q", saved.Attributes, b.plan(found, arguments).Changes())
	}

	plan := b.plan(found, map[string]any{"text": "b", "owner": 1 << 53})
	if !slices.Equal(plan.Forcing, []string{"owner"}) || !slices.Equal(plan.Changes(), []string{"owner", "text"}) {
		t.Errorf("the plan changes %q, and %q force a replacement", plan.Changes(), plan.Forcing)
	}

	must(t, b.With(t.Context(), as("a"), func(p *plugin.Process) error {
		plan, err := p.PlanDeletion(t.Context(), b.note, found)
		must(t, err)
		if after, err := p.Apply(t.Context(), plan); err != nil || after.Exists() {
			t.Errorf("after the deletion: %#v, %v", after, err)
		}
		for id, exists := range map[string]bool{"7": true, "gone": false} {
			if imported, err := p.Import(t.Context(), b.note, id); err != nil || imported.Exists() != exists {
				t.Errorf("the import of %s: %#v, %v", id, imported, err)
			}
		}
		return nil
	}))
}

func TestProtocol6KeepsPrivateStateAndIdentity(t *testing.T) {
	b, arguments := newBench(t, testplugin.Framework, plugin.Limits{}), map[string]any{"text": "a", "key": "hush"}
	made, err := b.create(arguments)
	must(t, err)
	saved, err := b.note.Save(made)
	must(t, err)
	found, err := b.read(saved)
	must(t, err)

	if got := found.State.GetAttr("reader").AsString(); got != `"hush" 9007199254740993` {
		t.Errorf("the plugin has been given %s", got)
	}
	if strings.Contains(string(saved.Attributes), "hush") || !b.plan(found, arguments).IsEmpty() {
		t.Errorf("the write-only key is in the state %s, or is planned again", saved.Attributes)
	}

	// Nor is it kept for a plugin that returns it.
	careless, err := b.note.Block.Configuration(arguments)
	must(t, err)
	saved, err = b.note.Save(plugin.Object{State: careless})
	if got := string(saved.Attributes); err != nil || got != `{"key":null,"reader":null,"text":"a"}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAnIdentityIsTakenOnlyWhole(t *testing.T) {
	b := newBench(t, testplugin.Framework, plugin.Limits{})
	if got := b.note.IdentityIn(map[string]any{"text": "a"}); got != nil {
		t.Errorf("got %v", got)
	}
	if got := b.note.IdentityIn(map[string]any{"text": "a", "serial": 7}); len(got) != 1 || got["serial"] != 7 {
		t.Errorf("got %v", got)
	}
	wantError(t, b.With(t.Context(), as("a"), func(p *plugin.Process) error {
		_, err := p.ImportIdentity(t.Context(), b.note, map[string]any{"serail": 7})
		return err
	}), "in its identity", `did you mean "serial"?`)
}

func TestThePluginUpgradesAnOlderStateExactly(t *testing.T) {
	b := newBench(t, testplugin.SDK, plugin.Limits{})
	found, err := b.read(plugin.Saved{Attributes: []byte(`{"id": "1", "body": "old", "owner": 9007199254740993}`)})
	must(t, err)
	saved, err := b.note.Save(found)
	must(t, err)
	if text := string(saved.Attributes); !strings.Contains(text, `"text":"old"`) || !strings.Contains(text, "9007199254740993") {
		t.Errorf("got %s", text)
	}

	saved.SchemaVersion++
	_, err = b.read(saved)
	wantError(t, err, "version 2 of the schema where this one has 1", "install the newer provider")
}

func TestAFailedCreationKeepsWhatItMade(t *testing.T) {
	b := newBench(t, testplugin.SDK, plugin.Limits{})
	type outcome struct{ exists, unanswered bool }
	for text, want := range map[string]outcome{"refuse": {}, "halfway": {exists: true}, "panic": {unanswered: true}} {
		made, err := b.create(map[string]any{"text": text})
		if err == nil || made.Exists() != want.exists || errors.As(err, &plugin.UnansweredError{}) != want.unanswered {
			t.Errorf("%s: got %#v, %v", text, made, err)
		}
	}
}

func TestALongOrClosedTemporaryFolderWillDo(t *testing.T) {
	binary, long := testplugin.Binary(t, testplugin.SDK), filepath.Join(t.TempDir(), strings.Repeat("x", 100))
	must(t, os.Mkdir(long, 0o700))
	for _, dir := range []string{long, "/nowhere"} {
		t.Setenv("TMPDIR", dir)
		_, err := plugin.Open(t.Context(), binary)
		must(t, err)
	}
}

func TestWhatIsNoPluginIsRefused(t *testing.T) {
	dir := t.TempDir()
	testmod.Write(t, dir, "text", "not a program")
	testmod.Write(t, dir, "two/a/terraform-provider-a", "")
	testmod.Write(t, dir, "two/b/terraform-provider-b", "")
	must(t, os.WriteFile(filepath.Join(dir, "script"), []byte("#!/bin/sh\necho 'no such flag' >&2\n"), 0o700))
	must(t, os.Mkdir(filepath.Join(dir, "empty"), 0o700))
	for name, says := range map[string]string{
		"missing": "cannot find the plugin", "text": "permission denied", "script": "no such flag",
		"empty": "has no file named terraform-provider-", "two": "name one of a/terraform-provider-a, b/terraform-provider-b",
	} {
		_, err := plugin.Open(t.Context(), filepath.Join(dir, name))
		wantError(t, err, says)
	}
}

func TestABinaryIsFoundAsTerraformLaysItOut(t *testing.T) {
	for name, version := range map[string]string{
		"terraform-provider-t": "", "terraform-provider-t_v1.2.3": "1.2.3", "terraform-provider-t_v1.2.3_x5": "1.2.3",
		"terraform-provider-t_1.2.3-rc.1.exe": "1.2.3-rc.1", "terraform-provider-t_nightly": "",
	} {
		dir := t.TempDir()
		testmod.Write(t, dir, "providers/example.com/acme/t/1.2.3/linux_amd64/"+name, "")
		if b, err := plugin.Find(dir); err != nil || filepath.Base(b.Path) != name || b.Name != "t" || b.Version != version {
			t.Errorf("%s: got %+v, %v", name, b, err)
		}
	}
}
