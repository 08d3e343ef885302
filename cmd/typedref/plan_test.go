package main

import (
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/graph"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const monitorManifest = `apiVersion: t.t.example.com/v1alpha1
kind: Monitor
metadata: {name: latency}
spec:
  references:
  - field: name
    from: [{kind: SLO, name: uptime}]
`

func TestPlanDrawsManifests(t *testing.T) {
	w := newWorkspace(t, "rootGroup: t.example.com\n"+sloConfig)
	testmod.Write(t, w.dir, "a.yaml", "\ufeff"+strings.ReplaceAll(monitorManifest, "\n", "\r\n"))
	testmod.Write(t, w.dir, "b.yaml", strings.Replace(monitorManifest, "field: name", "field: query", 1))
	testmod.Write(t, w.dir, "typo.yaml", strings.Replace(monitorManifest, "SLO", "Slos", 1))

	const draw = "plan FILES --output mermaid --manifests "
	w.run(draw+"@/a.yaml --manifests @/b.yaml", 0, `n0 ==>|"name: in a manifest<br>query: in a manifest"| n1`, "monitor_ids")
	w.run(draw+"@/typo.yaml", 1, `typo.yaml: line 6: unknown kind "Slos": did you mean "SLO"?`)
	w.run(draw+"@/none.yaml", 1, "cannot read the manifests")
	w.run(draw+"-", 0, "warning: standard input has no object of this provider")
	w.run("plan FILES --manifests @/a.yaml", 2, "add --output mermaid")
}

func TestPlanReadsManifestsFromStandardInput(t *testing.T) {
	w := newWorkspace(t, "rootGroup: t.example.com\n"+sloConfig)
	args := []string{"plan", "--schema", w.dir + "/schema.json", "--config", w.dir + "/typedref.yaml", "--output=mermaid", "--manifests=-"}
	for want, in := range map[string]string{
		"name: in a manifest":                               "\ufeff" + monitorManifest,
		"standard input is larger than the limit of 16 MiB": strings.Repeat(" ", graph.MaxManifestBytes+1),
	} {
		var out strings.Builder
		run(t.Context(), args, streams{strings.NewReader(in), &out, &out})
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, &out)
		}
	}
}
