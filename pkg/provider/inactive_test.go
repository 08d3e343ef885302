package provider

import (
	"reflect"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/gate"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource/fake"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

type thing struct{ fake.Terraformed }

func (*thing) GetTerraformResourceType() string { return "t_thing" }

type twin struct{ fake.Terraformed }

func (*twin) GetTerraformResourceType() string { return "t_twin" }

func loadThings(t *testing.T, configure func(*config.Provider)) Provider {
	t.Helper()
	const named = `{"block":{"attributes":{"name":{"type":"string","required":true},
		"pin_wo":{"type":"string","optional":true,"write_only":true},"pin_wo_version":{"type":"number","optional":true},
		"tag_wo":{"type":"string","optional":true,"write_only":true},"tag_wo_version":{"type":"number","optional":true}}}}`
	p, err := Definition{
		Config: []string{
			"prefix: t\nscopes: [cluster, namespaced]\nplugin: {source: acme/t}\nwriteOnlySecrets: true\n",
			"resources: {t_thing: {fields: {tag_wo: {sensitive: false}}}, t_twin: {}}\n",
		},
		Schemas: [][2]string{{"t_thing", named}, {"t_twin", named}},
	}.Load(configure)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEitherOfTwoKindsBringsBackASchemaThatTheyShare(t *testing.T) {
	p := loadThings(t, func(p *config.Provider) {
		p.Resources["t_twin"].TerraformResource = p.Resources["t_thing"].TerraformResource
	})
	scheme, version := runtime.NewScheme(), schema.GroupVersion{Group: "t.example.org", Version: "v1"}
	scheme.AddKnownTypes(version, &thing{}, &twin{})

	lean, started := p.lean(new(gate.Gate[schema.GroupVersionKind]), scheme, p.Cluster.Config), make(chan bool)
	lean.Register(func() {}, version.WithKind("thing"))
	lean.Register(func() { started <- p.Cluster.Config.Resources["t_twin"].TerraformResource.Schema != nil }, version.WithKind("twin"))
	lean.Set(version.WithKind("twin"), true)
	if !<-started {
		t.Error("the controller starts without a schema")
	}
}

func TestAKindHasItsSchemaOnceItIsActive(t *testing.T) {
	edit := func(p *config.Provider) { p.Resources["t_thing"].TerraformResource.Schema["name"].Sensitive = true }
	for name, c := range map[string]struct {
		configure func(*config.Provider)
		versions  []string
		isEmptied bool
	}{
		"as generated":          {versions: []string{"v1"}, isEmptied: true},
		"edited by the author":  {versions: []string{"v1"}, configure: edit},
		"with several versions": {versions: []string{"v1", "v2"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := loadThings(t, c.configure)
			scheme, kind := runtime.NewScheme(), schema.GroupVersionKind{Group: "t.example.org", Kind: "Thing"}
			for _, kind.Version = range c.versions {
				scheme.AddKnownTypeWithName(kind, &thing{})
			}

			held, started := *p.Namespaced.Config.Resources["t_thing"], make(chan bool)
			generated := loadThings(t, c.configure).Namespaced.Config.Resources["t_thing"].TerraformResource
			start := func() { started <- reflect.DeepEqual(held.TerraformResource, generated) }
			lean := p.lean(new(gate.Gate[schema.GroupVersionKind]), scheme, p.Namespaced.Config)
			lean.Register(start, kind)
			if isEmptied := held.TerraformResource.Schema == nil; isEmptied != c.isEmptied {
				t.Errorf("before it is active, emptied: %t", isEmptied)
			}
			if p.Cluster.Config.Resources["t_thing"].TerraformResource.Schema == nil {
				t.Error("the other scope has lost its schema")
			}

			lean.Set(kind, true)
			if !<-started {
				t.Error("the controller starts without the schema that it was generated from")
			}
			lean.Register(start, kind)
			if !<-started || held.TerraformResource.Schema == nil {
				t.Error("a second controller of the kind takes the schema from the first")
			}
		})
	}
}
