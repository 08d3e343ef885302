// Package direct has a provider talk to its Terraform plugin itself, with no Terraform CLI.
//
// Generated code calls [Use] once the generator has the option pipeline.Direct, as it does in a provider
// from typedref new. A main needs this package only to set [Options].
package direct

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/pkg/errors"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	connector "github.com/typedref/typedref/internal/connector/direct"
	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/plugin"
)

// PathVariable names the plugin's binary, as it does in the images of upjet's providers.
const PathVariable = plugin.PathVariable

// The defaults of Options.
const (
	DefaultProcesses = plugin.DefaultProcesses
	DefaultIdle      = plugin.DefaultIdle
)

// Options has the default for each that is zero.
type Options struct {
	// Path is the plugin's binary, or a folder that has just one. The default is in PathVariable.
	Path string
	// Processes is how many of the plugin's may run at once, and Idle how long one runs on without a call.
	Processes int
	Idle      time.Duration
	// Namespace gets the Secrets with the states of cluster-scoped objects. The default is
	// $POD_NAMESPACE, or else the pod's or the kubeconfig's own.
	Namespace string
}

// WithOptions returns the manager to give to the generated Setup functions. All that get it share the plugin's processes.
func WithOptions(mgr manager.Manager, o Options) manager.Manager {
	return withPlugin{mgr, sync.OnceValues(func() (connector.Plugin, error) { return o.open(mgr) })}
}

type withPlugin struct {
	manager.Manager
	plugin func() (connector.Plugin, error)
}

// Use sends the resources of a Schema to the plugin, for the controllers that are then set up with the
// options. It fails if the plugin does not start, or has another schema.
func Use(mgr manager.Manager, o *controller.Options, generated Schema) error {
	with, hasOptions := mgr.(withPlugin)
	if !hasOptions {
		with = WithOptions(mgr, Options{}).(withPlugin)
	}
	p, err := with.plugin()
	if err != nil {
		return err
	}
	if err := generated.check(p.Plugin); err != nil {
		return err
	}

	p.InitProvider = o.Features.Enabled(feature.EnableBetaManagementPolicies)
	isUnknown := func(name string) bool { return o.Provider.Resources[name] == nil }
	o.Provider = p.Serve(o.Provider, slices.DeleteFunc(slices.Collect(maps.Keys(generated.Resources)), isUnknown))
	return nil
}

func (o Options) open(mgr manager.Manager) (connector.Plugin, error) {
	path := cmp.Or(o.Path, os.Getenv(PathVariable))
	if path == "" {
		return connector.Plugin{}, errors.Errorf("the provider needs its Terraform plugin: set %s to the plugin's binary", PathVariable)
	}
	opened, err := plugin.Open(context.Background(), path)
	if err != nil {
		return connector.Plugin{}, err
	}
	opened.Called, err = measureCalls()
	if err != nil {
		return connector.Plugin{}, err
	}

	pool := plugin.NewPool(opened, plugin.Limits{Processes: o.Processes, Idle: o.Idle})
	err = mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		<-ctx.Done()
		pool.Drain()
		return nil
	}))
	store := stored.Store{Kube: mgr.GetClient(), Reader: mgr.GetAPIReader(), Namespace: o.namespace()}
	return connector.Plugin{Plugin: opened, Pool: pool, Store: store}, err
}

func (o Options) namespace() string {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	own, _, _ := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{}).Namespace()
	return cmp.Or(o.Namespace, os.Getenv("POD_NAMESPACE"), own, "default")
}
