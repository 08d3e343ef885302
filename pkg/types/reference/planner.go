package reference

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/pkg/types"
)

// A planner is the working state of NewPlan.
type planner struct {
	keepFloat64  bool
	integers     bool
	idNames      bool
	dropped      Severity
	goTypeExists func(from *config.Resource, typePath string) bool
	// code is nil when the provider's Go source is not known.
	code *moduleSource

	provider  *config.Provider
	names     []string
	resources map[string]*resource
	byKind    map[groupKind]*resource

	// numbers counts those that Integers was asked about.
	numbers      int
	foundInteger bool

	drafts      []*draft
	diagnostics Diagnostics
}

type groupKind struct{ group, kind string }

// A resource is a configured resource with its schema.
type resource struct {
	*config.Resource
	// name is its key in the provider, by which references find it.
	name   string
	group  string
	schema *types.Schema
	// settled is by path.
	settled map[string]*settled
}

// A draft is a Binding whose Go type is still open.
type draft struct {
	Binding
	field   types.Field
	sources []source
}

func newPlanner(provider *config.Provider) *planner {
	p := &planner{dropped: Error, provider: provider, resources: map[string]*resource{}, byKind: map[groupKind]*resource{}}
	if provider == nil {
		p.at("", "").fail("there is no provider to plan: pass the result of config.NewProvider")
		return p
	}
	for _, name := range slices.Sorted(maps.Keys(provider.Resources)) {
		cfg := provider.Resources[name]
		if cfg == nil || cfg.TerraformResource == nil {
			p.at(name, "").fail("it has no Terraform schema: set TerraformResource, or remove the resource")
			continue
		}
		r := &resource{
			Resource: cfg, name: name, group: layout.GroupDir(provider, cfg), schema: types.Of(provider, cfg), settled: map[string]*settled{},
		}
		p.names = append(p.names, name)
		p.resources[name], p.byKind[groupKind{r.group, r.Kind}] = r, r
	}
	return p
}

// A site collects the diagnostics of one field.
type site struct {
	planner        *planner
	resource, path string
	// failure is the severity of whatever rules the reference out.
	failure Severity
	failed  bool
}

func (p *planner) at(resource, path string) *site {
	return &site{planner: p, resource: resource, path: path, failure: Error}
}

func (s *site) add(severity Severity, format string, args ...any) {
	s.planner.diagnostics = append(s.planner.diagnostics,
		Diagnostic{Severity: severity, Resource: s.resource, Path: s.path, Message: fmt.Sprintf(format, args...)})
}

func (s *site) fail(format string, args ...any) {
	s.failed = true
	s.add(s.failure, format, args...)
}

// drop reports a reference that upjet leaves out without a word. Its other
// mistakes then weigh no more than that.
func (s *site) drop(format string, args ...any) {
	s.failure = s.planner.dropped
	s.fail(format, args...)
}
