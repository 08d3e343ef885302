package pipeline_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	fwschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/internal/schema/crdsize"
	"github.com/typedref/typedref/internal/testkit/testmod"
	trconfig "github.com/typedref/typedref/pkg/config"
	"github.com/typedref/typedref/pkg/pipeline"
	"github.com/typedref/typedref/pkg/pipeline/snapshot"
	"github.com/typedref/typedref/pkg/types/reference"
)

const diskResources = `
t_disk:
  attributes:
    size: {type: number, optional: true}
    ratio_id: {type: number, optional: true}
    zone_id: {type: number, computed: true}
    pair: {type: [tuple, [string]], optional: true}
    label: {type: string, optional: true, description: "+optional"}
  block_types:
    mount:
      nesting_mode: list
      block: {attributes: {pool_id: {type: number, optional: true}, key: {type: string, optional: true, sensitive: true}}}
    sub: {nesting_mode: list, block: {attributes: {pool_id: {type: number, optional: true}}}}
`

func disks(t *testing.T, configure func(r *config.Resource)) *config.Provider {
	t.Helper()
	p := config.NewProvider(trconfig.Schema([]byte(schemaOf(t, diskResources))), "t", casesModule, nil)
	p.Resources["t_disk"].ExternalName = config.IdentifierFromProvider
	if configure != nil {
		configure(p.Resources["t_disk"])
	}
	return p
}

// The embedded interfaces are nil, so any call but these panics.
type (
	liveProvider struct{ provider.Provider }
	liveDisk     struct{ resource.Resource }
)

func (liveProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "t"
}

func (liveProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return liveDisk{} }}
}

func (liveDisk) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_disk"
}

func (liveDisk) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]fwschema.Attribute{"size": fwschema.Int32Attribute{}, "ratio_id": fwschema.Float64Attribute{}}
}

func TestIntegersAsksEachSource(t *testing.T) {
	t.Parallel()
	sdk := &schema.Provider{ResourcesMap: map[string]*schema.Resource{"t_disk": {SchemaFunc: func() map[string]*schema.Schema {
		return map[string]*schema.Schema{
			"size": {Type: schema.TypeInt}, "ratio_id": {Type: schema.TypeFloat},
			"mount": {Type: schema.TypeList, Elem: &schema.Resource{Schema: map[string]*schema.Schema{"pool_id": {Type: schema.TypeInt}}}},
		}
	}}}}
	for want, sources := range map[string][]reference.IntegerSource{
		"mount.pool_id size": {pipeline.FromSDK(sdk)},
		"size":               {pipeline.FromFramework(liveProvider{})},
		"mount.pool_id ratio_id sub.pool_id zone_id":  {pipeline.FromIDNames()},
		"mount.pool_id size sub.pool_id zone_id":      {pipeline.FromIDNames(), pipeline.FromFramework(liveProvider{})},
		"warning: Integers has found no integer, as ": nil,
	} {
		p := disks(t, nil)
		if sources != nil {
			// The large providers hand upjet a provider that is made from the JSON.
			p.TerraformProvider = &schema.Provider{ResourcesMap: map[string]*schema.Resource{"t_disk": p.Resources["t_disk"].TerraformResource}}
		}
		plan, err := pipeline.Plan(p, nil, t.TempDir(), pipeline.Integers(sources...))
		if err != nil {
			t.Fatal(err)
		}
		var paths []string
		for _, r := range plan.Retypes() {
			paths = append(paths, r.Path)
		}
		if got := strings.Join(paths, " ") + plan.Diagnostics().Error(); got != want && (sources != nil || !strings.HasPrefix(got, want)) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachMistakeInASettingHasAFix(t *testing.T) {
	t.Parallel()
	field := func(path string, opts ...trconfig.FieldOption) func(*config.Resource) {
		return func(r *config.Resource) { trconfig.Field(r, path, opts...) }
	}
	both := func(a, b func(*config.Resource)) func(*config.Resource) {
		return func(r *config.Resource) { a(r); b(r) }
	}
	refer := func(path string) func(*config.Resource) {
		return func(r *config.Resource) { r.References[path] = trconfig.To("t_disk") }
	}
	for says, c := range map[string]struct{ mistake, fix func(*config.Resource) }{
		`has no field "sise": did you mean "size"?`: {mistake: field("sise", trconfig.AsInt64())},
		"the type int64 needs a number":             {mistake: field("label", trconfig.AsInt64())},
		"is omitted and has another setting":        {mistake: field("size", trconfig.Omit(), trconfig.AsInt64())},
		"lies inside sub": {
			mistake: both(field("sub", trconfig.AsJSON()), field("sub[*].pool_id", trconfig.AsInt64())),
		},
		"upjet makes every id a string":                     {mistake: field("id", trconfig.AsInt64())},
		"carried as JSON, in which references":              {mistake: both(field("sub", trconfig.AsJSON()), refer("sub.pool_id"))},
		"the name label clashes with the field label":       {field("size", trconfig.Named("label")), field("size", trconfig.Named("bytes"))},
		"would show mount.key, which is sensitive: set sen": {field("mount", trconfig.AsJSON()), field("mount", trconfig.Sensitive(true))},
		"or set sensitive to false on the field":            {refer("mount.key"), field("mount.key", trconfig.Sensitive(false))},
	} {
		p := disks(t, c.mistake)
		if _, err := pipeline.Render(p, nil, t.TempDir()); !strings.Contains(fmt.Sprint(err), says) {
			t.Errorf("got %v, want %q", err, says)
		}
		if c.fix != nil {
			c.fix(p.Resources["t_disk"])
			if _, err := pipeline.Render(p, nil, t.TempDir()); err != nil {
				t.Errorf("%s, after its fix: %v", says, err)
			}
		}
	}
}

func TestOnlyAnAuthorsOwnMarkersAreMarkers(t *testing.T) {
	t.Parallel()
	p, dir := disks(t, func(r *config.Resource) {
		r.TerraformResource.Schema["label"].Description += "\n+kubebuilder:validation:Enum=a;b\n+1 is text"
	}), testmod.New(t, casesModule)
	files, err := pipeline.Render(p, nil, dir, pipeline.WithCRDs())
	if err != nil {
		t.Fatal(err)
	}
	const want = "label: description: |- +optional +1 is text enum: - a - b type: string"
	if crd := strings.Join(strings.Fields(string(files["package/crds/t.t.upbound.io_disks.yaml"])), " "); !strings.Contains(crd, want) {
		t.Errorf("the CRD lacks %q:\n%s", want, crd)
	}
}

func TestAnyDescriptionIsPrintedAsGofmtWould(t *testing.T) {
	t.Parallel()
	pieces := []string{"\n", "\n\n", "\r", "\r\n", "\t", " ", "\v", "\u00a0", "\u2028", "\ufeff", "\x00", "\xff", "word", "terraform",
		"+build", "+optional", "go:build x", "line a.go:1", "//", "/*", "*/", "`", ")", "# Title", " - item", "var _ func(standIn"}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Seeded.
	wantFormatted(t, snapshot.Provider{RootDir: t.TempDir(), Cluster: disks(t, func(r *config.Resource) {
		for i := range 500 {
			description := ""
			for range random.IntN(8) {
				description += pieces[random.IntN(len(pieces))]
			}
			r.TerraformResource.Schema[fmt.Sprint("text", i)] = &schema.Schema{Type: schema.TypeString, Optional: true, Description: description}
		}
	})})
}

func TestTheSizeOfACRDIsKnownBeforehand(t *testing.T) {
	t.Parallel()
	var tree func(depth int, description string) *schema.Schema
	tree = func(depth int, description string) *schema.Schema {
		fields := map[string]*schema.Schema{
			"display_name": {Type: schema.TypeString, Optional: true, Description: description},
			"tags":         {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"state":        {Type: schema.TypeString, Computed: true},
		}
		for i := range min(depth, 3) {
			fields[fmt.Sprint("branch", i)] = tree(depth-1, description)
		}
		return &schema.Schema{Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: fields}}
	}
	for _, description := range []string{"", strings.Repeat("Some words. ", 20)} {
		p := disks(t, func(r *config.Resource) {
			r.TerraformResource.Schema["tree"], r.References["size"] = tree(5, description), trconfig.To("t_disk")
		})
		files, err := pipeline.Render(p, nil, testmod.New(t, casesModule), pipeline.WithCRDs())
		if err != nil {
			t.Fatal(err)
		}
		manifest := files["package/crds/t.t.upbound.io_disks.yaml"]
		stored, _ := yaml.YAMLToJSON(manifest)
		got := crdsize.Of(p.Resources["t_disk"], reference.NewPlan(p).Changes("t_disk"))
		near := cmp.Comparer(func(a, b int) bool { return 10*max(a-b, b-a) < max(a, b) })
		if diff := cmp.Diff(crdsize.Estimate{Stored: len(stored), Manifest: len(manifest)}, got, near); diff != "" {
			t.Errorf("the estimate is off by more than a tenth (-real +estimate):\n%s", diff)
		}
	}
}
