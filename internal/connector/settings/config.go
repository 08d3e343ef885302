package settings

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Scopes are a provider's. One that is off is nil.
type Scopes struct {
	Cluster, Namespaced *config.Provider
}

// ConfigOf returns the configuration that a resource names, and records that it is in use.
func (s Scopes) ConfigOf(ctx context.Context, kube client.Client, mg resource.Managed) (client.Object, error) {
	var (
		kind  schema.GroupVersionKind
		key   client.ObjectKey
		track func() error
	)
	switch mg := mg.(type) {
	case resource.ModernManaged:
		version, ref := configVersion(s.Namespaced), mg.GetProviderConfigReference()
		if ref == nil || (ref.Kind != configKind && ref.Kind != clusterConfigKind) {
			return nil, errors.Errorf("spec.providerConfigRef.kind must be %s or %s", configKind, clusterConfigKind)
		}
		kind, key.Name = version.WithKind(ref.Kind), ref.Name
		if ref.Kind == configKind {
			key.Namespace = mg.GetNamespace()
		}
		usage, err := newObject[resource.TypedProviderConfigUsage](kube.Scheme(), version.WithKind(usageKind))
		if err != nil {
			return nil, err
		}
		track = func() error { return resource.NewProviderConfigUsageTracker(kube, usage).Track(ctx, mg) }
	case resource.LegacyManaged: //nolint:staticcheck // Cluster-scoped resources are legacy ones.
		version, ref := configVersion(s.Cluster), mg.GetProviderConfigReference()
		if ref == nil {
			return nil, errors.New("spec.providerConfigRef must name a " + configKind)
		}
		kind, key.Name = version.WithKind(configKind), ref.Name
		usage, err := newObject[resource.LegacyProviderConfigUsage](kube.Scheme(), version.WithKind(usageKind)) //nolint:staticcheck // Likewise.
		if err != nil {
			return nil, err
		}
		track = func() error { return resource.NewLegacyProviderConfigUsageTracker(kube, usage).Track(ctx, mg) }
	default:
		return nil, errors.Errorf("%T has no providerConfigRef", mg)
	}
	found, err := newObject[client.Object](kube.Scheme(), kind)
	if err != nil {
		return nil, err
	}
	if err := kube.Get(ctx, key, found); err != nil {
		return nil, errors.Wrapf(err, "cannot read the %s %q; create it, or name another in spec.providerConfigRef", kind.Kind, key.Name)
	}
	found.GetObjectKind().SetGroupVersionKind(kind)
	if err := checkNamespace(ctx, kube, found, mg.GetNamespace()); err != nil {
		return nil, err
	}
	return found, track()
}
