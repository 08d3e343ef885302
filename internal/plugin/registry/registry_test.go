package registry_test

import (
	"bytes"
	"runtime"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/plugin/registry"
	"github.com/typedref/typedref/internal/testkit/testregistry"
)

func download(t *testing.T, from *testregistry.Registry, version string, known registry.Sums) (string, registry.Sums, error) {
	t.Helper()
	release, err := registry.ParseRelease(from.Source(), version)
	if err != nil {
		t.Fatal(err)
	}
	var binary bytes.Buffer
	here := registry.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH}
	unpack := func(a registry.Archive) error { return a.CopyBinary(&binary) }
	sums, err := registry.Client{HTTP: from.Client()}.Download(t.Context(), release, here, known, unpack)
	return binary.String(), sums, err
}

func TestADownloadGivesTheBinaryAndEveryPlatformsChecksum(t *testing.T) {
	from := testregistry.Start(t, "t", "1.2.3", []byte("program"))
	binary, sums, err := download(t, from, "v1.2.3", nil)
	if err != nil || binary != "program" || string(sums.Text()) != string(from.Sums) {
		t.Fatalf("got %q and %s: %v", binary, sums.Text(), err)
	}
	if _, _, err := download(t, from, "1.2.3", sums); err != nil {
		t.Error(err)
	}

	// The publisher's own key has signed the new archive.
	from.Publish([]byte("another program"))
	binary, _, err = download(t, from, "1.2.3", sums)
	if binary != "" || err == nil || !strings.Contains(err.Error(), "now has the checksum") {
		t.Errorf("got %q, %v", binary, err)
	}
	if _, _, err := download(t, from, "9.9.9", sums); err == nil || !strings.Contains(err.Error(), "correct the name or the version") {
		t.Errorf("got %v", err)
	}
}

func TestNothingUnverifiedIsWritten(t *testing.T) {
	type served = *testregistry.Registry
	for says, spoil := range map[string]func(served){
		"was signed: try again": func(r served) { r.Archive = append(r.Archive, 0) },
		"are not signed by a":   func(r served) { r.Signer = testregistry.NewKey(t) },
		"has no signature":      func(r served) { r.Key = nil },
		"line 1 is not":         func(r served) { r.Sums = []byte("<html>") },
		"cannot use 127.0.0.1":  func(r served) { r.Close() },
		"plan9_arm.zip\" as":    func(r served) { r.Filename = "terraform-provider-t_1.2.3_plan9_arm.zip" },
		"t_1.0.0_": func(r served) {
			r.Filename, r.Sums = strings.Replace(r.Filename, "1.2.3", "1.0.0", 1), bytes.ReplaceAll(r.Sums, []byte("1.2.3"), []byte("1.0.0"))
		},
	} {
		from := testregistry.Start(t, "t", "1.2.3", []byte("program"))
		spoil(from)
		if binary, _, err := download(t, from, "1.2.3", nil); binary != "" || err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %q and %v, want %q", binary, err, says)
		}
	}
}

func TestAReleaseIsExact(t *testing.T) {
	for _, wrong := range [][2]string{{"t", "1.2.3"}, {"a/b/c/d", "1.2.3"}, {"acme/..", "1.2.3"}, {"acme/t", "~> 1"}, {"acme/t", "1.2.3/.."}} {
		if _, err := registry.ParseRelease(wrong[0], wrong[1]); err == nil {
			t.Errorf("%q is taken", wrong)
		}
	}
}

func TestChecksumsAreReadAsPeopleSaveThem(t *testing.T) {
	sum := strings.Repeat("ab", 32)
	sums, err := registry.ParseSums([]byte("\r\n" + strings.ToUpper(sum) + " *b.zip \r\n" + sum + "\ta.zip"))
	if want := sum + "  a.zip\n" + sum + "  b.zip\n"; err != nil || string(sums.Text()) != want {
		t.Errorf("got %s, %v", sums.Text(), err)
	}
	if _, err := registry.ParseSums([]byte(sum + " a.zip\n" + strings.Repeat("cd", 32) + " a.zip")); err == nil {
		t.Error("two checksums of one file are taken")
	}
}
