package pipeline_test

import (
	"context"
	gotypes "go/types"
	"testing"
	"time"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	fwschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	fwtypes "github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/testkit/testmod"
	trconfig "github.com/typedref/typedref/pkg/config"
	"github.com/typedref/typedref/pkg/pipeline"
	"github.com/typedref/typedref/pkg/pipeline/snapshot"
)

const upjetExtractors = "github.com/crossplane/upjet/v2/pkg/resource."

// Generation calls only the methods that these two declare.
type (
	frameworkProvider struct{ provider.Provider }
	frameworkResource struct{ resource.Resource }
)

func (frameworkProvider) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {
}

func (frameworkProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return frameworkResource{} }}
}

func (frameworkResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "t_framework"
}

func (frameworkResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]fwschema.Attribute{
		"count":  fwschema.Int64Attribute{Optional: true},
		"weight": fwschema.Float64Attribute{Optional: true},
		"serial": fwschema.Int64Attribute{Computed: true},
		"nested": fwschema.ListNestedAttribute{Optional: true, NestedObject: fwschema.NestedAttributeObject{
			Attributes: map[string]fwschema.Attribute{"counts": fwschema.SetAttribute{Optional: true, ElementType: fwtypes.Int32Type}},
		}},
	}
}

func sdkProvider() *schema.Provider {
	id := func() map[string]*schema.Schema {
		return map[string]*schema.Schema{"id": {Type: schema.TypeInt, Optional: true}}
	}
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"t_sdk": {
		Timeouts: &schema.ResourceTimeout{Create: new(time.Minute)},
		Schema: map[string]*schema.Schema{
			"count":   {Type: schema.TypeInt, Required: true},
			"weight":  {Type: schema.TypeFloat, Optional: true},
			"bare":    {Type: schema.TypeSet, Optional: true, Elem: schema.TypeInt},
			"untyped": {Type: schema.TypeList, Optional: true},
			"lazy":    {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{SchemaFunc: id}},
			"flat":    {Type: schema.TypeMap, Optional: true, Elem: &schema.Resource{Schema: id()}},
		},
	}}}
}

// goProvider is the authored case before any reference is configured.
func goProvider(t *testing.T, dir string) snapshot.Provider {
	t.Helper()
	unpack(t, "authored", dir)
	return snapshot.Provider{RootDir: dir,
		Cluster: config.NewProvider([]byte(testmod.Read(t, dir, "schema.json")), "t", casesModule+"/authored", nil,
			config.WithRootGroup("authored.example.com"),
			config.WithIncludeList([]string{"t_target", "t_plain", "t_old"}),
			config.WithTerraformProvider(sdkProvider()), config.WithTerraformPluginSDKIncludeList([]string{"t_sdk"}),
			config.WithTerraformPluginFrameworkProvider(frameworkProvider{}),
			config.WithTerraformPluginFrameworkIncludeList([]string{"t_framework"}),
			config.WithDefaultResourceOptions(func(r *config.Resource) { r.ExternalName = config.IdentifierFromProvider }),
		)}
}

func ofType(typePath string) config.Reference {
	return config.Reference{Type: typePath} //nolint:staticcheck // What is tested.
}

func extracting(call string) config.Reference {
	return config.Reference{TerraformName: "t_target", Extractor: call}
}

// authored generates once with upjet's types, which leaves t_old's v1alpha1 on
// disk, and returns the provider of the next release.
func authored(t *testing.T, _, dir string) snapshot.Provider {
	t.Helper()
	p, target := goProvider(t, dir), trconfig.To("t_target")
	resources := p.Cluster.Resources
	resources["t_sdk"].References = config.References{"count": target, "weight": target, "bare": target, "untyped": target, "lazy.id": target}
	resources["t_framework"].References = config.References{
		"count": trconfig.To("t_target", trconfig.Attribute("size")), "weight": target, "nested.counts": target,
	}
	resources["t_old"].References["target_id"] = target
	resources["t_plain"].AddSingletonListConversion("settings", "settings")
	resources["t_plain"].References = config.References{
		"serial":      trconfig.With(ofType("Framework"), trconfig.Attribute("serial")),
		"size":        extracting(upjetExtractors + `ExtractParamPath("size",false)`),
		"open":        extracting(upjetExtractors + `ExtractParamPath("open", true)`),
		"target_id":   extracting(upjetExtractors + "ExtractResourceID()"),
		"custom":      extracting(casesModule + `/authored/config/extract.Constant("0.25")`),
		"manual_id":   ofType(casesModule + "/authored/apis/v1alpha1.Manual"),
		"settings.id": trconfig.With(extracting(casesModule+`/authored/config/extract.Constant("1.5")`), trconfig.Int64()),
	}
	mustGenerate(t, p, pipeline.KeepFloat64())
	resources["t_old"].Version, resources["t_old"].PreviousVersions = "v1beta1", []string{"v1alpha1"}
	return p
}

func authoredMistakes(t *testing.T) snapshot.Provider {
	t.Helper()
	p, target := goProvider(t, t.TempDir()), trconfig.To("t_target")
	resources := p.Cluster.Resources
	resources["t_target"].ExternalName = config.ParameterAsIdentifier("open")
	resources["t_framework"].Version = "../v1"
	resources["t_old"].ExternalName = config.ParameterAsIdentifier("target_id")
	resources["t_old"].References["target_id"] = target
	resources["t_sdk"].References = config.References{
		"flat.id": target, "flat": target, "timeouts.create": target,
		"count":   target,
		"weight":  trconfig.To("t_old"),
		"bare":    trconfig.To("t_target", trconfig.Attribute("open")),
		"untyped": trconfig.AnyOf([]config.Reference{trconfig.To("t_target", trconfig.Append())}),
	}
	if err := resources["t_plain"].OverrideScalarFieldType("open", gotypes.Typ[gotypes.Uint8]); err != nil {
		t.Fatal(err)
	}
	resources["t_plain"].References = config.References{
		"open":        target,
		"serial":      ofType("Targett"),
		"size":        extracting(upjetExtractors + `ExtractParamPath("serial",false)`),
		"target_id":   extracting("not a call"),
		"custom":      trconfig.With(extracting("Local()"), trconfig.Attribute("size")),
		"manual_id":   ofType(casesModule + "/authored/apis/v9.Manual"),
		"settings.id": ofType("not a type"),
	}
	return p
}

// injected has the kind of references that upjet's injector makes of docs.
func injected(t *testing.T) snapshot.Provider {
	t.Helper()
	p := goProvider(t, t.TempDir())
	p.Cluster.Resources["t_target"].References["serial"] = trconfig.To("t_gone")
	p.Cluster.Resources["t_plain"].References["serail"] = trconfig.To("t_target")
	p.Cluster.Resources["t_old"].References["target_id"] = extracting(upjetExtractors + `ExtractParamPath("nothing",true)`)
	return p
}
