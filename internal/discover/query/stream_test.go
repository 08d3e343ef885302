package query

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/pkg/errors"
	"golang.org/x/text/encoding/unicode"

	"github.com/typedref/typedref/internal/discover"
	"github.com/typedref/typedref/internal/project"
)

var update = flag.Bool("update", false, "rewrite testdata/manifests.yaml")

const incomplete = "---\nincomplete: "

func must[T any](v T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return v
	}
}

func load(tb testing.TB, dir string) *project.Project {
	tb.Helper()
	return must(project.Load(filepath.Join(dir, "schema.json"), filepath.Join(dir, "typedref.yaml")))(tb)
}

// recorded is what Terraform 1.15.5 printed for examples/provider-discovery/terraform.
func recorded(tb testing.TB) string {
	tb.Helper()
	return string(must(os.ReadFile("testdata/query.jsonl"))(tb))
}

func pipe(tb testing.TB, p *project.Project, in io.Reader, out, notes io.Writer) error {
	tb.Helper()
	b := must(discover.NewBuilder(p.Namespaced, discover.Options{Namespace: "default"}))(tb)
	return discover.Write(out, notes, Read(in, p.Schema, b))
}

func run(tb testing.TB, p *project.Project, stream string) (out, notes string, err error) {
	tb.Helper()
	var o, n strings.Builder
	err = pipe(tb, p, strings.NewReader(stream), &o, &n)
	return o.String(), n.String(), err
}

func start(list string) string {
	return fmt.Sprintf(`{"type":"list_start","list_start":{"address":%q,"resource_type":"acme_server"}}`+"\n", list)
}

func found(list string, id int) string {
	return fmt.Sprintf(`{"type":"list_resource_found","list_resource_found":{"address":%q,"resource_type":"acme_server",`+
		`"display_name":"web","identity":{"id":%d,"region":"eu"},"identity_version":0}}`+"\n", list, id)
}

func complete(list string, total int) string {
	return fmt.Sprintf(`{"type":"list_complete","list_complete":{"address":%q,"resource_type":"acme_server","total":%d}}`+"\n", list, total)
}

func listOf(list string, ids ...int) string {
	text := start(list)
	for _, id := range ids {
		text += found(list, id)
	}
	return text + complete(list, len(ids))
}

func TestRecordedStream(t *testing.T) {
	p, stream := load(t, "testdata"), recorded(t)
	if *update {
		out, _, _ := run(t, p, stream)
		if err := os.WriteFile("testdata/manifests.yaml", []byte(out), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want := string(must(os.ReadFile("testdata/manifests.yaml"))(t))
	for name, text := range map[string]string{
		"as printed":       stream,
		"BOM and CRLF":     "\uFEFF" + strings.ReplaceAll(stream, "\n", "\r\n"),
		"UTF-16":           must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(stream))(t),
		"no last newline":  strings.TrimSpace(stream),
		"blank lines":      strings.ReplaceAll(stream, "\n", "\n \n"),
		"joined to itself": stream + "\uFEFF" + stream,
		"newer message":    stream + `{"type":"progress","@level":"info"}`,
	} {
		out, notes, err := run(t, p, text)
		if diff := cmp.Diff(want, out); err != nil || diff != "" || notes != "Discovered 5 objects.\n" {
			t.Errorf("%s: %v, %q\n%s", name, err, notes, diff)
		}
	}
}

func TestManifestsIgnoreOrder(t *testing.T) {
	p := load(t, "testdata")
	documents := func(stream string) []string {
		out, _, err := run(t, p, stream)
		if err != nil {
			t.Fatal(err)
		}
		out, _, _ = strings.Cut(out, "# Discovered")
		return slices.Sorted(strings.SplitSeq(out, "---\n"))[1:]
	}
	random := rand.New(rand.NewPCG(3, 4))
	want := documents(listOf("a", random.Perm(50)...))
	if len(want) != 50 {
		t.Fatalf("got %d manifests of 50 objects with one display name", len(want))
	}
	ids := random.Perm(50)
	if diff := cmp.Diff(want, documents(listOf("b", ids[20:]...)+listOf("a", ids[:30]...))); diff != "" {
		t.Errorf("overlapping lists in another order:\n%s", diff)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	p, stream := load(t, "testdata"), strings.TrimSpace(recorded(t))
	for n := range len(stream) {
		if n%97 != 0 && stream[n] != '\n' {
			continue
		}
		out, _, err := run(t, p, stream[:n])
		if err == nil ||
			!strings.Contains(out, incomplete) || strings.Contains(out+err.Error(), "hunter2") {
			t.Fatalf("cut at byte %d: got the error %v and\n%s", n, err, out)
		}
	}
}

func TestBadStreams(t *testing.T) {
	p, good := load(t, "testdata"), listOf("list.a", 1, 2)
	edit := func(old, new string) string { return strings.ReplaceAll(good, old, new) }
	for name, c := range map[string]struct {
		stream, err string
		manifests   int
	}{
		"empty":   {"", "the stream holds no list", 0},
		"cut off": {start("list.a") + found("list.a", 1), "list.a is cut off: it has 1 result and no list_complete", 1},
		"lost line": {
			start("list.a") + found("list.a", 1) + complete("list.a", 2), "line 3: list.a found 2 objects and the stream holds 1", 1,
		},
		"restarted": {start("list.a") + good, "line 2: list.a starts again", 2},
		"error": {
			good + `{"type":"diagnostic","diagnostic":{"severity":"error","address":"list.b","summary":"Denied","detail":"No\naccess."}}`,
			"line 5: Terraform reported an error: list.b: Denied: No access.", 2,
		},
		"error log": {good + `{"type":"log","@level":"error","@message":"Crash"}`, "reported an error: Crash", 2},
		"not configured": {
			edit("acme_server", "acme_servers") + listOf("list.b", 1),
			`line 1: the resource "acme_servers" is not configured: did you mean "acme_server"?`, 1,
		},
		"none, unknown": {strings.ReplaceAll(listOf("list.a"), "acme_server", "x"), `"x" is not configured`, 0},
		"not JSON":      {good + "\nlist.a  id=1  web\n", "line 6: malformed JSON", 2},
		"two on a line": {edit("}}\n", "}}"), "line 1: malformed JSON: text follows", 0},
		"not a message": {"[1]\n" + good, "line 1: malformed message", 2},
		"null":          {"null\n" + good, "line 1: malformed message", 2},
		"wrong type":    {edit(`"web"`, "7"), "line 2: malformed message: list_resource_found.display_name has the wrong type", 0},
		"no payload":    {good + `{"type":"list_resource_found"}`, "line 5: malformed message", 2},
		"Latin-1":       {edit("web", "caf\xe9"), "line 2: it is not UTF-8", 0},
		"deep":          {strings.Repeat("[", 1<<20), "line 1: malformed JSON", 0},
		"long line":     {good + strings.Repeat("x", maxLineBytes), "line 5: it is longer than the limit of 16 MiB", 2},
		"newer stream":  {`{"type":"version","ui":"2.0"}` + "\n" + good, `version "2.0"`, 2},
		"newer identity": {
			edit(`"identity_version":0`, `"identity_version":1`), "line 2: acme_server: the identity is of version 1 " +
				"and the schema describes version 0: use the schema of the provider that ran the list (and 1 more result)", 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			out, _, err := run(t, p, c.stream)
			if err == nil || !strings.Contains(err.Error(), c.err) {
				t.Errorf("got the error %v, want %q", err, c.err)
			}
			if strings.Count(out, "kind: Server") != c.manifests || !strings.Contains(out, incomplete) || strings.Contains(out, "# Discovered") {
				t.Errorf("want %d manifests, marked as incomplete:\n%s", c.manifests, out)
			}
		})
	}
}

func TestReadErrorIsReported(t *testing.T) {
	in := io.MultiReader(strings.NewReader(listOf("a", 1)), iotest.ErrReader(io.ErrClosedPipe))
	if err := pipe(t, load(t, "testdata"), in, io.Discard, io.Discard); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestNotes(t *testing.T) {
	p := load(t, "testdata")
	for _, c := range []struct{ stream, note, end string }{
		{listOf("a"), "No objects were found", ""},
		{
			listOf("a", rand.Perm(defaultLimit)...), "warning: a found exactly 100 objects, which is Terraform's default limit",
			"# Discovered 100 objects, with 1 warning.\n",
		},
		{
			listOf("a", 1) + `{"type":"diagnostic","diagnostic":{"severity":"warning","summary":"Skipped one"}}`,
			"warning: Skipped one\n", "# Discovered 1 object, with 1 warning.\n",
		},
	} {
		out, notes, err := run(t, p, c.stream)
		if err != nil || !strings.Contains(notes, c.note) || !strings.HasSuffix(out, c.end) || (c.end == "") != (out == "") {
			t.Errorf("got %v, %q and\n%s\nwant %q and %q", err, notes, out, c.note, c.end)
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestResultsAreWrittenAsTheyArrive(t *testing.T) {
	var out strings.Builder
	var early string
	pause := readerFunc(func([]byte) (int, error) {
		early = out.String()
		return 0, io.EOF
	})
	in := io.MultiReader(strings.NewReader(start("a")+found("a", 1)), pause, strings.NewReader(complete("a", 1)))
	if err := pipe(t, load(t, "testdata"), in, &out, io.Discard); err != nil || !strings.Contains(early, "region: eu") {
		t.Errorf("got %v, and before the list was complete %q", err, early)
	}
}
