package guard

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Manager returns the manager that the controller is to be made with. Its client caches
// only the Secrets that it reads, and its updates keep the empty lists of a spec.
func (g *Guard) Manager() manager.Manager {
	return guardedManager{g.mgr, guardedClient{g.mgr.GetClient(), g.secrets}}
}

type guardedManager struct {
	manager.Manager
	client guardedClient
}

func (m guardedManager) GetClient() client.Client { return m.client }

type guardedClient struct {
	client.Client
	secrets *secrets
}

func (c guardedClient) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	secret, isSecret := into.(*corev1.Secret)
	if !isSecret {
		return c.Client.Get(ctx, key, into, opts...)
	}
	found, err := c.secrets.get(ctx, key)
	if err == nil {
		found.DeepCopyInto(secret)
	}
	return err
}

func (c guardedClient) Update(ctx context.Context, o client.Object, opts ...client.UpdateOption) error {
	if _, isManaged := o.(resource.Managed); isManaged {
		return update(ctx, c.Client, o, opts...)
	}
	return c.Client.Update(ctx, o, opts...)
}
