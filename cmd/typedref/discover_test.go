package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const discoverData = "../../internal/discover/query/testdata/"

func discoverWith(ctx context.Context, in io.Reader, flags string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	args := append([]string{"discover", "--schema", discoverData + "schema.json", "--config", discoverData + "typedref.yaml"},
		strings.Fields(flags)...)
	status = run(ctx, args, streams{in, &out, &errs})
	return status, out.String(), errs.String()
}

func TestDiscover(t *testing.T) {
	stream, err := os.ReadFile(discoverData + "query.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	scoped := func(scope string) string {
		path := filepath.Join(t.TempDir(), "typedref.yaml")
		err := os.WriteFile(path,
			[]byte("{prefix: acme, module: a.b/c, scopes: ["+scope+"], resources: {acme_server: {}}}"), 0o600)
		if err != nil {
			t.Fatal(err)
		}
		return " --config " + path
	}
	for _, c := range []struct {
		flags          string
		status         int
		stdout, stderr string
	}{
		{"--from " + discoverData + "query.jsonl", 0, "apiVersion: compute.acme.crossplane.io/v1alpha1\nkind: Server\n", "Discovered 5 objects."},
		{"--from - --namespace team", 0, "apiVersion: compute.acme.m.crossplane.io/v1alpha1\n", ""},
		{"--from - --namespace team --provider-config prod", 0, "providerConfigRef:\n    name: prod\n    kind: ClusterProviderConfig\n", ""},
		{"--from - --label a=1 --label b=", 0, "\n    a: \"1\"\n    b: \"\"\n", ""},
		{"--from - --external-name acme_server={region}={id}", 0, `external-name: "eu=9007199254740993"`, ""},
		{"--from - --external-name {id}=x", 0, `external-name: "500=x"`, ""},
		{"--from - --external-name acme_server=root_password", 1, "\nincomplete: ", "root_password, which is sensitive"},
		{"--from -" + scoped("cluster"), 1, "\nincomplete: ", `"acme_firewall" is not configured`},
		{"--from missing.jsonl", 1, "", "cannot read the stream"},
		{"--list", 0, "acme_firewall  Firewall  none\nacme_server    Server    name_prefix: string, region: string (required)\n", ""},
		{"", 2, "", "--from or --list is required"},
		{"--list --from -", 2, "", "remove it, or --from"},
		{"--from - --label a", 2, "", "write KEY=VALUE"},
		{"--from - --label a=1 --label a=2", 2, "", "already set"},
		{"--from - --namespace A", 2, "", "not a namespace"},
		{"--from - --namespace=", 2, "", "--namespace is empty"},
		{"--from - --external-name server=id", 2, "", `did you mean "acme_server"?`},
		{"--from -" + scoped("namespaced"), 2, "", "give --namespace"},
		{"--from - --namespace a" + scoped("cluster"), 2, "", "remove --namespace"},
	} {
		status, stdout, stderr := discoverWith(t.Context(), strings.NewReader(string(stream)), c.flags)
		if status != c.status || !strings.Contains(stdout, c.stdout) ||
			(c.stdout == "") != (stdout == "") || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%s: got status %d and\n%s%s\nwant %d, %q and %q", c.flags, status, stdout, stderr, c.status, c.stdout, c.stderr)
		}
	}
}

func TestInterruptedDiscoverIsIncomplete(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	in, terraform := io.Pipe()
	defer terraform.Close() //nolint:errcheck // A pipe.
	go func() {
		_, _ = io.WriteString(terraform, "\n") // Returns once the command is reading.
		interrupt()
	}()
	status, stdout, stderr := discoverWith(ctx, in, "--from -")
	if status != 1 ||
		!strings.Contains(stdout, "incomplete: ") || !strings.Contains(stderr, "interrupted") {
		t.Errorf("got status %d and\n%s%s", status, stdout, stderr)
	}
}
