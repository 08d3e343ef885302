package provider

import (
	"reflect"
	"sync"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/config"
	ujresource "github.com/crossplane/upjet/v2/pkg/resource"
	terraform "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A schemaSource makes a resource's schema as it was before the author's configurators, or returns nil.
type schemaSource func(resource string) *terraform.Resource

// A leanGate empties a kind's Terraform schema for as long as the kind waits to be activated.
// Those schemas are most of what a large provider would hold in memory.
type leanGate struct {
	xpcontroller.Gate

	scheme *runtime.Scheme
	scope  *config.Provider
	source schemaSource
	// converted has the kinds with several versions. A replica that is not the leader converts those, and starts no controller.
	converted map[schema.GroupKind]bool

	mu sync.Mutex
	// refills has one for each schema that has been seen, so none is emptied twice. An author may give two kinds the same.
	refills map[*terraform.Resource]func()
}

func (p Provider) lean(gate xpcontroller.Gate, scheme *runtime.Scheme, scope *config.Provider) xpcontroller.Gate {
	if p.schemas == nil {
		return gate
	}
	return &leanGate{
		Gate: gate, scheme: scheme, scope: scope, source: p.schemas,
		converted: withSeveralVersions(scheme), refills: map[*terraform.Resource]func(){},
	}
}

// withSeveralVersions reads the scheme once. Its VersionsForGroupKind would read all of it for each kind.
func withSeveralVersions(scheme *runtime.Scheme) map[schema.GroupKind]bool {
	seen, several := map[schema.GroupKind]bool{}, map[schema.GroupKind]bool{}
	for kind := range scheme.AllKnownTypes() {
		if seen[kind.GroupKind()] {
			several[kind.GroupKind()] = true
		}
		seen[kind.GroupKind()] = true
	}
	return several
}

func (g *leanGate) Register(start func(), kinds ...schema.GroupVersionKind) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var refills []func()
	for _, kind := range kinds {
		r := g.resourceOf(kind)
		if r == nil {
			continue
		}
		if g.refills[r.TerraformResource] == nil {
			g.refills[r.TerraformResource] = g.empty(r)
		}
		refills = append(refills, g.refills[r.TerraformResource])
	}

	g.Gate.Register(func() {
		for _, refill := range refills {
			refill()
		}
		start()
	}, kinds...)
}

// resourceOf returns nil for a kind whose schema must stay.
func (g *leanGate) resourceOf(kind schema.GroupVersionKind) *config.Resource {
	o, _ := g.scheme.New(kind) // A kind that it lacks is not ours.
	tr, ok := o.(ujresource.Terraformed)
	if !ok || g.converted[kind.GroupKind()] {
		return nil
	}
	return g.scope.Resources[tr.GetTerraformResourceType()]
}

// empty leaves a schema that the author has edited, since that could not be made again.
// It works in place, because the controllers' options hold copies of the resource.
func (g *leanGate) empty(r *config.Resource) (refill func()) {
	tf := r.TerraformResource
	if tf == nil || !reflect.DeepEqual(tf, g.source(r.Name)) {
		return func() {}
	}
	tf.Schema = nil
	return sync.OnceFunc(func() { tf.Schema = g.source(r.Name).Schema })
}
