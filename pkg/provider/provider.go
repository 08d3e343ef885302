// Package provider is the main of an upjet provider: its flags, its manager, and its
// ProviderConfig. It links nothing of the generator.
package provider

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Provider talks to its plugin itself if it was generated to, and else runs the Terraform CLI.
type Provider struct {
	// Name tells this provider's leader election from others'.
	Name string
	// A scope that has no Config is off.
	Cluster, Namespaced Scope
	// Plugin is the Terraform provider. Without a Version, any will do.
	Plugin terraform.ProviderRequirement

	// Settings, if set, returns the Terraform provider's settings for a resource,
	// in place of those of a generated ProviderConfig.
	Settings func(context.Context, client.Client, resource.Managed) (terraform.ProviderConfiguration, error)
	// Flags, if set, adds flags of the provider's own.
	Flags func(*flag.FlagSet)
	// BeforeStart, if set, can add to the manager.
	BeforeStart func(ctrl.Manager) error

	// schemas is set for a provider that a Definition has made.
	schemas schemaSource
}

// A Scope is the cluster-scoped or the namespaced half of a provider. The functions
// are the generated ones of those names.
type Scope struct {
	Config            *config.Provider
	AddToScheme       func(*runtime.Scheme) error
	Setup, SetupGated func(ctrl.Manager, controller.Options) error
}

func (p Provider) scopes() (on []Scope) {
	for _, s := range []Scope{p.Cluster, p.Namespaced} {
		if s.Config != nil {
			on = append(on, s)
		}
	}
	return on
}

// Main reads the command line and runs the provider until it is signalled. On
// failure it exits, with status 2 for a wrong flag and else with 1.
func Main(p Provider) {
	os.Exit(p.main(ctrl.SetupSignalHandler(), os.Args[1:], os.Stdout, os.Stderr))
}

func (p Provider) main(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	o, err := p.parse(args, stderr)
	p.Plugin = o.requirement
	switch {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case o.printPlugin:
		err = p.printPlugin(stdout)
	default:
		err = p.run(ctx, o, stderr)
	}
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}
