package pipeline_test

import (
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/pkg/pipeline"
)

func TestAHandWrittenResolverDoesNotDropManifestReferences(t *testing.T) {
	t.Parallel()
	p := configured(t, "features", t.TempDir())
	testmod.Write(t, p.RootDir, "apis/cluster/t/v1alpha1/own.go", "package v1alpha1\n\nfunc (mg *App) ResolveReferences() {}\n")
	p.Options = []pipeline.Option{pipeline.ManifestReferences()}
	wantUntouched(t, p, "hand-written ResolveReferences, which would pass over spec.references")
	p.Options = nil
	mustGenerate(t, p)
}

// A conversion to a version that lacks the field would drop it, and so would a new version without it.
func TestAllVersionsOfAKindHaveManifestReferencesOrNone(t *testing.T) {
	t.Parallel()
	const warning = "it gets no spec.references"
	for _, hadThem := range []bool{true, false} {
		p := configured(t, "features", t.TempDir())
		if hadThem {
			p.Options = []pipeline.Option{pipeline.ManifestReferences()}
		}
		mustGenerate(t, p)

		for _, provider := range []*config.Provider{p.Cluster, p.Namespaced} {
			app := provider.Resources["t_app"]
			app.Version, app.PreviousVersions = "v1beta1", []string{"v1alpha1"}
		}
		said := printed(t, p, pipeline.ManifestReferences())
		hasThem := strings.Contains(testmod.Read(t, p.RootDir, "apis/cluster/t/v1beta1/zz_app_types.go"), `json:"references,omitempty"`)
		if hasThem != hadThem || strings.Contains(said, warning) == hadThem {
			t.Errorf("the old version had them: %t, and the new one has them: %t\n%s", hadThem, hasThem, said)
		}
	}
}
