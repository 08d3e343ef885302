// Package discovery takes existing objects from a list resource to a working
// selector, on a real API server.
package discovery

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/corpus"
)

func TestDiscovery(t *testing.T) {
	c := rig.Start(t)
	t.Run("Linked", func(t *testing.T) { testLinked(t, c) })
	t.Run("AWS", func(t *testing.T) { testAWS(t, c) })
}

func testLinked(t *testing.T, c *rig.Cluster) {
	dir := rig.Path("examples", "provider-discovery")
	api := startMock(t, c, rig.Build(t, dir, "./cmd/mockapi"))
	c.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	provider := c.Run(t, rig.Build(t, dir, "./cmd/provider"), nil, "--endpoint", api)
	binary := rig.Build(t, dir, "./cmd/discover")
	discover := func(args string) string {
		return output(t, binary, append(strings.Fields(args), "--endpoint", api)...)
	}

	// db is the float64 neighbour of one of the web servers, and is not selected.
	const webServers = "--filter region=eu --filter name_prefix=web --label tier=web"
	manifests := discover(webServers) + discover("--filter region=eu --filter name_prefix=db") + discover("--resource acme_firewall")
	if strings.Contains(manifests, "hunter2") {
		t.Errorf("the manifests hold a password:\n%s", manifests)
	}
	discovered := c.Apply(t, manifests)
	var ids []string
	for _, o := range discovered {
		o.WaitReady(t)
		ids = append(ids, o.ExternalName(t))
		o.WaitField(t, "status.atProvider.id", fmt.Sprintf("%q", o.ExternalName(t)))
	}
	wantEqual(t, "external names", strings.Join(ids, " "), "7 12345678 9007199254740993 9007199254740992 500")

	firewall, err := os.ReadFile(filepath.Join(dir, "examples", "firewall.yaml"))
	rig.Must(t, err)
	created := c.Apply(t, string(firewall))[0]
	created.WaitReady(t)
	const selected = "[7,12345678,9007199254740993]"
	created.WaitField(t, "spec.forProvider.serverIds", selected)
	var stored struct {
		ServerIDs []int64 `json:"server_ids"`
	}
	rig.Must(t, json.Unmarshal([]byte(get(t, api+"/firewalls/"+created.ExternalName(t))), &stored))
	slices.Sort(stored.ServerIDs)
	wantEqual(t, "the IDs at the API", strings.ReplaceAll(fmt.Sprint(stored.ServerIDs), " ", ","), selected)

	again, err := c.Kubectl(discover(webServers), "apply", "-f", "-")
	if err != nil || strings.Count(again, " unchanged\n") != 3 {
		t.Errorf("a second run changed something: %v\n%s", err, again)
	}

	// Neither drift nor deletion may reach a discovered object.
	discovered[0].Patch(t, `{"spec":{"forProvider":{"name":"renamed"}}}`)
	provider.Reconcile(t, discovered[0])
	rig.Delete(t, discovered...)
	wantEqual(t, "the writes at the API", get(t, api+"/writes"), `["POST /firewalls"]`)
}

func testAWS(t *testing.T, c *rig.Cluster) {
	entry, work := corpus.Dir(t, "aws"), t.TempDir()
	typedref := rig.Build(t, rig.Path(), "./cmd/typedref")
	// One kind of the entry's thousand is enough to generate.
	rig.Must(t, os.WriteFile(filepath.Join(work, "typedref.yaml"), []byte(
		"{prefix: aws, module: example.com/provider-aws, resources: {aws_cloudwatch_log_group: {kind: Group, shortGroup: cloudwatchlogs}}}"),
		0o600))
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(rig.Path(name))
		rig.Must(t, err)
		rig.Must(t, os.WriteFile(filepath.Join(work, name), text, 0o600))
	}
	rig.Go(t, work, "mod", "edit", "-module=example.com/provider-aws",
		"-require=github.com/typedref/typedref@v0.0.0", "-replace=github.com/typedref/typedref="+rig.Path())
	schema, stream := filepath.Join(entry, "schema.json"), filepath.Join(entry, "query.jsonl")
	output(t, typedref, "generate", "--schema", schema, "--config", filepath.Join(work, "typedref.yaml"), "--out", work)
	c.InstallCRDs(t, filepath.Join(work, "package", "crds"))

	discover := []string{"discover", "--schema", schema, "--config", filepath.Join(entry, "typedref.yaml"), "--label", "run=aws", "--from"}
	for _, scope := range [][]string{{"--provider-config", "prod"}, {"--provider-config", "ProviderConfig/prod", "--namespace", "default"}} {
		var got []string
		for _, o := range c.Apply(t, output(t, typedref, slices.Concat(discover, []string{stream}, scope)...), "--validate=strict") {
			got = append(got, o.ExternalName(t), o.Field(t, "spec.forProvider.region"), o.Field(t, "spec.managementPolicies"))
		}
		wantEqual(t, "the stored objects", strings.Join(got, " "), `/app/a "us-east-1" ["Observe"] /app/b "us-east-1" ["Observe"]`)
	}

	// In a pipe, only kubectl's exit status is seen.
	text, err := os.ReadFile(stream)
	rig.Must(t, err)
	cut := exec.CommandContext(t.Context(), typedref, append(discover, "-")...)
	cut.Stdin = strings.NewReader(strings.Join(strings.SplitAfter(string(text), "\n")[:3], ""))
	partial, err := cut.Output()
	if err == nil || strings.Count(string(partial), "kind: Group") != 1 {
		t.Fatalf("a stream cut after one result gave %v and\n%s", err, partial)
	}
	for _, flag := range []string{"--validate=false", "--prune", "--server-side"} {
		out, err := c.Kubectl(string(partial), "apply", "-f", "-", "--selector=run=aws",
			"--prune-allowlist=cloudwatchlogs.aws.crossplane.io/v1alpha1/Group", flag)
		if err == nil || !strings.Contains(strings.ToLower(err.Error()), "kind") ||
			strings.Count(out, "\n") != 1 || strings.Contains(out, "pruned") {
			t.Errorf("kubectl apply %s should apply one object and fail, and gave %v and\n%s", flag, err, out)
		}
	}
}

// startMock returns the URL that the mock prints.
func startMock(t *testing.T, c *rig.Cluster, binary string) (url string) {
	t.Helper()
	mock := c.Run(t, binary, nil, "--port=0")
	rig.Eventually(t, func() error {
		var whole bool
		url, _, whole = strings.Cut(mock.Output(), "\n")
		if !whole {
			return errors.New("the mock has printed no URL")
		}
		return nil
	})
	return url
}

func output(t *testing.T, binary string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}

func get(t *testing.T, url string) string {
	t.Helper()
	resp, err := http.Get(url)
	rig.Must(t, err)
	defer resp.Body.Close() //nolint:errcheck // Read only.
	body, err := io.ReadAll(resp.Body)
	rig.Must(t, err)
	return strings.TrimSpace(string(body))
}

func wantEqual(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %s, want %s", what, got, want)
	}
}
