//go:build corpus

package project_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/testkit/corpus"
)

// A score compares the names chosen for a whole schema with those of its published resources.
type score struct {
	published, sameKind, sameKindAndGroup int
	// shared counts the resources of the schema whose kind another has too.
	shared int
}

func scoreOf(chosen, published map[string]project.Resource) score {
	s := score{published: len(published)}
	for name, want := range published {
		if chosen[name].Kind != want.Kind {
			continue
		}
		s.sameKind++
		if *chosen[name].ShortGroup == *want.ShortGroup {
			s.sameKindAndGroup++
		}
	}

	uses := map[string]int{}
	for _, r := range chosen {
		uses[strings.ToLower(r.Kind)]++
	}
	for _, count := range uses {
		if count > 1 {
			s.shared += count
		}
	}
	return s
}

func summary(scores []score) string {
	var sum score
	var meanKind, meanBoth float64
	for _, s := range scores {
		sum.published += s.published
		sum.sameKind += s.sameKind
		sum.sameKindAndGroup += s.sameKindAndGroup
		sum.shared += s.shared
		meanKind += percent(s.sameKind, s.published) / float64(len(scores))
		meanBoth += percent(s.sameKindAndGroup, s.published) / float64(len(scores))
	}
	return fmt.Sprintf("of %d, same kind %.1f%% (mean %.1f%%), and group %.1f%% (mean %.1f%%); %d share a kind", sum.published,
		percent(sum.sameKind, sum.published), meanKind, percent(sum.sameKindAndGroup, sum.published), meanBoth, sum.shared)
}

func percent(part, whole int) float64 {
	return 100 * float64(part) / float64(whole)
}

// upjetsNames returns what a config gets that names nothing.
func upjetsNames(started project.Config, s project.Schema) map[string]project.Resource {
	unnamed := started
	unnamed.Resources = map[string]project.Resource{}
	for name := range started.Resources {
		unnamed.Resources[name] = project.Resource{}
	}

	names := map[string]project.Resource{}
	for name, r := range project.New(unnamed, s).Provider().Resources {
		names[name] = project.Resource{Kind: r.Kind, ShortGroup: &r.ShortGroup}
	}
	return names
}

func TestTheCorpusIsNamedAsPublished(t *testing.T) {
	worst := map[string]score{
		"hcloud":       {sameKind: 7, sameKindAndGroup: 1},
		"github":       {sameKind: 26, sameKindAndGroup: 13},
		"linode":       {sameKind: 23, sameKindAndGroup: 10},
		"azuread":      {sameKind: 13},
		"ionoscloud":   {sameKind: 33, sameKindAndGroup: 2},
		"digitalocean": {sameKind: 38, sameKindAndGroup: 30},
		"grafana":      {sameKind: 69, sameKindAndGroup: 26},
		"cloudflare":   {sameKind: 82, sameKindAndGroup: 31},
		"datadog":      {sameKind: 59, sameKindAndGroup: 32},
		"aws":          {sameKind: 931, sameKindAndGroup: 807, shared: 522},
	}
	var ours, upjets []score
	for _, entry := range corpus.Entries() {
		dir := corpus.Dir(t, entry)
		published, err := project.Load(filepath.Join(dir, "schema.json"), filepath.Join(dir, "typedref.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		started, err := project.Starter(published.Schema, "example.com/t", "")
		if err != nil {
			t.Fatal(err)
		}

		got := scoreOf(started.Config.Resources, published.Config.Resources)
		baseline := scoreOf(upjetsNames(started.Config, published.Schema), published.Config.Resources)
		ours, upjets = append(ours, got), append(upjets, baseline)
		t.Logf("%s: %+v, and with upjet's names %+v", entry, got, baseline)

		limit := worst[entry]
		if got.sameKind < limit.sameKind || got.sameKindAndGroup < limit.sameKindAndGroup || got.shared > limit.shared {
			t.Errorf("%s has %+v, which is worse than %+v", entry, got, limit)
		}
	}
	t.Log("ours:", summary(ours))
	t.Log("upjet's:", summary(upjets))
}
