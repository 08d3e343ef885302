package discover

import (
	"io"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func sample(t *testing.T) *unstructured.Unstructured {
	t.Helper()
	return mustBuild(t, provider(fields{"name": required(schema.TypeString)}),
		Options{ProviderConfig: "a"}, nil, Object{Identity: map[string]any{"name": "web"}})
}

// Without managementPolicies, a manifest would take its object over.
func TestCutManifestNeverManages(t *testing.T) {
	_, text := asKubectl(t, sample(t))
	accepted := 0
	for n := range len(text) + 1 {
		var m map[string]any
		if yaml.Unmarshal([]byte(text[:n]), &m) != nil {
			continue
		}
		if _, valid, _ := unstructured.NestedMap(m, "spec", "forProvider"); valid {
			accepted++
			if policies, _, _ := unstructured.NestedStringSlice(m, "spec", "managementPolicies"); len(policies) != 1 || policies[0] != "Observe" {
				t.Errorf("a CRD accepts this, and it is not Observe-only:\n%s", text[:n])
			}
		}
	}
	if accepted == 0 {
		t.Error("not even the whole manifest has forProvider")
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteStopsWhenOutputFails(t *testing.T) {
	sent := 0
	err := Write(failingWriter{}, io.Discard, func(yield func(Result, error) bool) {
		sent++
		for ; sent < 5 && yield(Result{Manifest: sample(t)}, nil); sent++ {
		}
	})
	if !errors.Is(err, io.ErrShortWrite) || sent != 1 {
		t.Errorf("got %v after %d results, want a short write after 1", err, sent)
	}
}

func TestWriteBoundsItsErrors(t *testing.T) {
	var out strings.Builder
	err := Write(&out, io.Discard, func(yield func(Result, error) bool) {
		for line := 1; yield(Result{}, &LineError{Line: line, Err: errors.Wrap(io.EOF, "\x1b[2J\nbad")}); line++ {
		}
	})
	lines := strings.Split(err.Error(), "\n")
	if len(lines) != maxProblems+2 || lines[0] != "line 1:  [2J bad: EOF" || !errors.Is(err, io.EOF) || out.String() != incomplete {
		t.Errorf("got the error\n%v\nand the output\n%s", err, &out)
	}
}
