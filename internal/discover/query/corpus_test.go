//go:build corpus

package query

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/testkit/corpus"
)

func TestTheCorpusQueryOfAWS(t *testing.T) {
	dir := corpus.Dir(t, "aws")
	p := load(t, dir)
	out, _, err := run(t, p, string(must(os.ReadFile(filepath.Join(dir, "query.jsonl")))(t)))
	for part, want := range map[string]int{
		"apiVersion: cloudwatchlogs.aws.m.crossplane.io/v1alpha1\nkind: Group\n": 2,
		`external-name: "/app/a"`: 1, `external-name: "/app/b"`: 1, "\n    region: us-east-1\n": 2,
	} {
		if err != nil || strings.Count(out, part) != want {
			t.Errorf("got %v, want %d of %q in\n%s", err, want, part, out)
		}
	}

	listables := must(Listables(p))(t)
	i := slices.IndexFunc(listables, func(l Listable) bool { return l.Resource == "aws_instance" })
	want := Listable{Resource: "aws_instance", Kind: "Instance", Arguments: []Argument{
		{"include_auto_scaled", "bool", false}, {"region", "string", false},
		{"filter.name", "string", true}, {"filter.values", "list(string)", true},
	}}
	if diff := cmp.Diff(want, listables[i]); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkStream reads 100,000 results like those of the AWS provider, and
// reports the peak heap above the loaded schema.
func BenchmarkStream(b *testing.B) {
	const results = 100_000
	dir := corpus.Dir(b, "aws")
	p := load(b, dir)
	lines := strings.SplitAfter(string(must(os.ReadFile(filepath.Join(dir, "query.jsonl")))(b)), "\n")
	path := filepath.Join(b.TempDir(), "query.jsonl")
	f := must(os.Create(path))(b)
	w := bufio.NewWriter(f)
	fmt.Fprint(w, lines[0], lines[1])
	for i := range results {
		fmt.Fprint(w, strings.ReplaceAll(lines[2], "/app/a", fmt.Sprint("/app/", i)))
	}
	fmt.Fprint(w, strings.Replace(lines[4], `"total":2`, fmt.Sprint(`"total":`, results), 1))
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}

	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	base, peak := stats.HeapInuse, stats.HeapInuse
	for b.Loop() {
		must(f.Seek(0, io.SeekStart))(b)
		reads := 0
		sampled := readerFunc(func(buf []byte) (int, error) {
			reads++
			if reads%32 == 0 {
				runtime.ReadMemStats(&stats)
				peak = max(peak, stats.HeapInuse)
			}
			return f.Read(buf)
		})
		if err := pipe(b, p, sampled, io.Discard, io.Discard); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(peak-base)/1e6, "MB-above-schema")
	if err := f.Close(); err != nil {
		b.Fatal(err)
	}
}
