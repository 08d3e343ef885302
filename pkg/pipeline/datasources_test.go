package pipeline_test

import (
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/testkit/testmod"
	trconfig "github.com/typedref/typedref/pkg/config"
	"github.com/typedref/typedref/pkg/pipeline"
	"github.com/typedref/typedref/pkg/pipeline/snapshot"
)

const schemaWithDataSources = `{"format_version":"1.0","provider_schemas":{"t":{
"resource_schemas":{"t_seat":{"block":{"attributes":{
  "id":{"type":"string","computed":true},"user_id":{"type":"number","required":true}}}}},
"data_source_schemas":{"t_user":{"block":{"attributes":{
  "id":{"type":"number","optional":true,"computed":true},"seat_id":{"type":"string","optional":true},
  "token":{"type":"string","computed":true,"sensitive":true}}}}}}}}`

func wantFailure(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestADataSourceFromGoNeedsDirectAndCompiles(t *testing.T) {
	t.Parallel()
	const module = "example.com/lookups"
	dir, schema := testmod.New(t, module), []byte(schemaWithDataSources)
	testmod.Write(t, dir, "config/schema.json", schemaWithDataSources)
	p := config.NewProvider(schema, "t", module, nil, config.WithBasePackages(config.BasePackages{}))

	wantFailure(t, trconfig.AddDataSources(p, schema, "t_usr"), `did you mean "t_user"`)
	wantFailure(t, trconfig.AddDataSources(p, []byte("[]"), "t_user"), "terraform providers schema -json")
	if err := trconfig.AddDataSources(p, schema, "t_user"); err != nil {
		t.Fatal(err)
	}
	p.AddResourceConfigurator("data.t_user", func(r *config.Resource) { r.References["seat_id"] = trconfig.To("t_seat") })
	p.AddResourceConfigurator("t_seat", func(r *config.Resource) { r.References["user_id"] = trconfig.To("data.t_user") })
	p.ConfigureResources()

	provider := snapshot.Provider{Cluster: p, RootDir: dir}
	wantFailure(t, generate(provider), "pass pipeline.Direct()")
	mustGenerate(t, provider, pipeline.Direct(), pipeline.WithCRDs())
	testmod.Go(t, dir, "build", "./...")

	for file, want := range map[string]string{
		"apis/t/v1alpha1/zz_userlookup_types.go": "ID *int64 `json:\"id,omitempty\"",
		"apis/t/v1alpha1/zz_seat_types.go":       "UserID *int64",
		"internal/controller/zz_plugin.go":       `"data.t_user":`,
	} {
		if text := testmod.Read(t, dir, file); !strings.Contains(text, want) {
			t.Errorf("%s lacks %s:\n%s", file, want, text)
		}
	}
}

func TestADataSourceInYAMLNeedsThePlugin(t *testing.T) {
	t.Parallel()
	const module = "example.com/lookups"
	dir := testmod.New(t, module)
	testmod.Write(t, dir, "config/schema.json", schemaWithDataSources)
	render := func(keys string) error {
		testmod.Write(t, dir, "typedref.yaml", "prefix: t\nmodule: "+module+"\ndataSources: {t_user: {}}\n"+keys)
		p, err := pipeline.Load(dir, nil)
		if err == nil {
			_, err = pipeline.Render(p.Cluster, p.Namespaced, dir, p.Option)
		}
		return err
	}

	wantFailure(t, render(""), "add the key plugin")
	if err := render("plugin: {source: acme/t}"); err != nil {
		t.Error(err)
	}
}
