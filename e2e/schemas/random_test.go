package schemas

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	terraform "github.com/hashicorp/terraform-json"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

var seeds = flag.Uint64("seeds", 2, "how many random providers to try")

type (
	object   = map[string]any
	settings = map[string]object
)

// A config is typedref.yaml, as far as the test adds to what init prints.
type config struct {
	Prefix    string               `json:"prefix"`
	Module    string               `json:"module"`
	Scopes    []string             `json:"scopes"`
	Integers  string               `json:"integers"`
	Require   bool                 `json:"requireReferences"`
	Resources map[string]*resource `json:"resources"`
}

type resource struct {
	Kind       string   `json:"kind"`
	ShortGroup string   `json:"shortGroup"`
	Fields     settings `json:"fields,omitempty"`
	References settings `json:"references,omitempty"`
}

func (c config) text(t *testing.T) string {
	text, err := yaml.Marshal(c)
	rig.Must(t, err)
	return string(text)
}

func writeSchema(t *testing.T, settings *terraform.SchemaBlock, resources map[string]*terraform.Schema) string {
	provider := &terraform.ProviderSchema{ConfigSchema: &terraform.Schema{Block: settings}, ResourceSchemas: resources}
	text, err := json.Marshal(terraform.ProviderSchemas{
		FormatVersion: "1.0", Schemas: map[string]*terraform.ProviderSchema{"acme/t": provider},
	})
	rig.Must(t, err)
	dir := t.TempDir()
	testmod.Write(t, dir, "schema.json", string(text))
	return filepath.Join(dir, "schema.json")
}

func TestWhatPassesPlanInstalls(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d := dice{rand.New(rand.NewPCG(seed, 13))}
			resources := map[string]*terraform.Schema{"t_wide": {Block: wide()}}
			for len(resources) < 30 {
				resources[d.resourceName()] = &terraform.Schema{Block: d.block(2)}
			}
			p := newProject(t, writeSchema(t, d.block(2), resources))
			started, _ := p.run("init", "--module", module)
			c := config{Scopes: []string{[]string{"cluster", "namespaced"}[seed%2]}, Integers: "ids", Require: true}
			rig.Must(t, yaml.Unmarshal([]byte(started), &c))
			if len(c.Resources) != len(resources) {
				t.Fatalf("init kept %d of %d resources", len(c.Resources), len(resources))
			}
			names := slices.Sorted(maps.Keys(resources))
			for _, name := range names {
				d.configure(c.Resources[name], resources[name].Block, names)
			}
			testmod.Write(t, p.dir, "typedref.yaml", p.withoutMistakes(c))
			p = p.scaffold("--config", "typedref.yaml")
			testmod.Go(t, p.dir, "build", "./...")
			cluster := rig.Start(t)
			install(t, cluster, p.crdFiles())
			p.admitExamples(t, cluster, p.crdFiles())
			for _, name := range names {
				p.checkDescriptions(c.Resources[name], resources[name].Block)
			}
		})
	}
}

// configure adds references and settings with no care for whether they make sense.
func (d dice) configure(r *resource, block *terraform.SchemaBlock, targets []string) {
	r.References = settings{}
	if r.Fields == nil {
		r.Fields = settings{}
	}
	for _, path := range pathsOf(block.Attributes, block.NestedBlocks) {
		if d.IntN(2) == 0 {
			r.References[path] = object{"terraformName": pick(d, targets...), "append": d.IntN(8) == 0}
		}
		if d.IntN(6) == 0 && r.Fields[path] == nil {
			r.Fields[path] = pick(d, object{"type": "json"}, object{"type": "int64"}, object{"type": "float64"},
				object{"sensitive": true}, object{"sensitive": false}, object{"omit": true}, object{"name": d.fieldName()})
		}
	}
}

func pathsOf(attributes map[string]*terraform.SchemaAttribute, blocks map[string]*terraform.SchemaBlockType) (paths []string) {
	add := func(name string, below []string) {
		paths = append(paths, name)
		for _, path := range below {
			paths = append(paths, name+"."+path)
		}
	}
	for name, a := range attributes {
		add(name, nil)
		if a.AttributeNestedType != nil {
			add(name, pathsOf(a.AttributeNestedType.Attributes, nil))
		}
	}
	for name, b := range blocks {
		add(name, pathsOf(b.Block.Attributes, b.Block.NestedBlocks))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// withoutMistakes removes what plan objects to, and leaves all that it lets pass.
func (p project) withoutMistakes(c config) string {
	for range 20 {
		testmod.Write(p.t, p.dir, "typedref.yaml", c.text(p.t))
		out, stderr, _ := p.try("plan", "--config", "typedref.yaml", "--output", "json")
		var plan struct {
			References, Fields []object
			Diagnostics        []struct{ Resource, Path, Message string }
		}
		if json.Unmarshal([]byte(out), &plan) != nil {
			p.t.Fatalf("plan says:\n%s", stderr)
		}
		if len(plan.Diagnostics) == 0 {
			p.t.Logf("%d references and %d settled fields", len(plan.References), len(plan.Fields))
			if len(plan.References) < 10 || len(plan.Fields) < 10 {
				p.t.Error("too little is left to test")
			}
			return c.text(p.t)
		}
		for _, d := range plan.Diagnostics {
			switch r := c.Resources[d.Resource]; {
			case r == nil:
				p.t.Fatal(d.Message)
			case strings.Contains(d.Message, "set sensitive on"):
				r.Fields[d.Path] = object{"sensitive": true}
			case r.References[d.Path] != nil:
				delete(r.References, d.Path)
			default:
				delete(r.Fields, d.Path)
			}
		}
	}
	p.t.Fatalf("plan never passed:\n%s", c.text(p.t))
	return ""
}

// checkDescriptions wants each top-level argument's text in the CRD, line for line.
func (p project) checkDescriptions(r *resource, block *terraform.SchemaBlock) {
	var spec extv1.JSONSchemaProps
	for _, file := range p.crdFiles() {
		if strings.HasPrefix(filepath.Base(file), cmp.Or(r.ShortGroup, "t")+".") {
			crd, _, err := readCRD(file)
			rig.Must(p.t, err)
			if crd.Spec.Names.Kind == r.Kind {
				spec = crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["forProvider"]
			}
		}
	}
	var got []string
	for _, property := range spec.Properties {
		got = append(got, property.Description)
	}
	for name, a := range block.Attributes {
		if name != "id" && (a.Required || a.Optional) && r.Fields[name]["omit"] == nil &&
			a.Description != "" && !slices.Contains(got, a.Description) {
			p.t.Errorf("%s.%s: no field is described as %q: %q", r.Kind, name, a.Description, got)
		}
	}
}
