package github

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

const big = "9007199254740993"

func TestGitHub(t *testing.T) {
	dir := rig.Path("examples", "provider-github")
	binary := rig.Build(t, dir, "./cmd/provider")
	vendor, c := mock.GitHub(t), rig.Start(t)
	c.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	p := c.Run(t, binary, append(rig.Terraform(t), "GITHUB_TOKEN=mock"), "--owner=acme", "--base-url="+vendor.URL+"/")
	manifest := func(name string) string {
		b, err := os.ReadFile(filepath.Join(dir, "examples", name))
		rig.Must(t, err)
		return string(b)
	}

	vendor.Reserve("api", 9007199254740993)
	vendor.Reserve("web", 12345678)
	vendor.Seed("repository", `{"id":555}`)
	organization := c.Apply(t, manifest("organization.yaml"))

	t.Run("a runner group from repo_id", func(t *testing.T) {
		t.Parallel()
		const want = "[12345678," + big + "]"
		api, group := organization[0], organization[2]
		api.WaitField(t, "status.atProvider.repoId", big)
		group.WaitField(t, "spec.forProvider.selectedRepositoryIds", want)
		group.WaitField(t, "status.atProvider.selectedRepositoryIds", want)
		group.WaitReady(t)
		id := group.ExternalName(t)
		expect(t, "GitHub's list", vendor.Set("runner-group", id, "selected_repository_ids"), want)
		group.Delete(t)
		expect(t, "the deleted group", vendor.Field("runner-group", id, "id"), "")
	})

	t.Run("several kinds, and append, inside blocks", func(t *testing.T) {
		t.Parallel()
		vendor.Seed("Team", `{"id":7}`)
		vendor.Seed("RepositoryRole", `{"id":9007199254740995}`)
		targets := c.Create(t, strings.Join([]string{
			paused("Team", "admins", "7", "{name: admins}"),
			paused("CustomRole", "releaser", "9007199254740995", "{name: releaser, baseRole: read, permissions: [x]}"),
			// The default kind has the name too, and must not be tried.
			paused("Team", "releaser", "8", "{name: releaser}"),
		}, "---"))
		ruleset := c.Apply(t, manifest("ruleset.yaml"), "--server-side")[0]
		check := func() {
			t.Helper()
			ruleset.WaitField(t, "spec.forProvider.bypassActors[1].actorId", "9007199254740995")
			ruleset.WaitReady(t)
			for path, want := range map[string]string{
				"bypass_actors[0].actor_id":               "7",
				"bypass_actors[1].actor_id":               "9007199254740995",
				"conditions.repository_id.repository_ids": "[555," + big + "]",
			} {
				expect(t, "GitHub's "+path, vendor.Field("ruleset", ruleset.ExternalName(t), path), want)
			}
			expect(t, "repositoryId", ruleset.Field(t, "spec.forProvider.conditions[0].repositoryId"), "[555]")
		}
		check()

		// A re-apply resets the list of actors, whose targets are gone by then.
		p.Reconcile(t, ruleset)
		rig.Delete(t, targets...)
		c.Apply(t, manifest("ruleset.yaml"), "--server-side")
		check()
	})

	t.Run("the CRD knows the kinds", func(t *testing.T) {
		t.Parallel()
		_, err := c.Kubectl(strings.Replace(manifest("ruleset.yaml"), "kind: CustomRole", "kind: Repository", 1),
			"create", "--dry-run=server", "-f", "-")
		if err == nil || !strings.Contains(err.Error(), `"Team", "CustomRole"`) {
			t.Errorf("an unknown kind gave %v", err)
		}
		rig.Eventually(t, func() error { // The schema is published a little after the CRD.
			out, err := c.Kubectl("", "explain", "--api-version=org.github.m.crossplane.io/v1alpha1",
				"rulesets.spec.forProvider.bypassActors.actorIdRef.kind")
			if err == nil && (!strings.Contains(out, "Team") || !strings.Contains(out, "CustomRole")) {
				t.Fatalf("kubectl explain does not list the kinds:\n%s", out)
			}
			return err
		})
	})
}

// paused returns a target that Terraform never has to run for.
func paused(kind, name, id, fields string) string {
	return fmt.Sprintf(`
apiVersion: org.github.m.crossplane.io/v1alpha1
kind: %s
metadata:
  namespace: default
  name: %s
  annotations: {crossplane.io/external-name: %q, crossplane.io/paused: "true"}
spec: {forProvider: %s}
`, kind, name, id, fields)
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %q, want %q", what, got, want)
	}
}
