package watch

import (
	"context"
	"fmt"
	"time"

	"k8s.io/client-go/metadata"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/typedref/typedref/internal/live/access"
	"github.com/typedref/typedref/internal/live/configmap"
	"github.com/typedref/typedref/internal/live/configmap/store"
	"github.com/typedref/typedref/internal/live/session"
)

const readPatience = 10 * time.Second

// WithConfigMaps returns a manager whose client reads ConfigMaps through one store.
func WithConfigMaps(mgr manager.Manager) manager.Manager {
	if storeOf(mgr) != nil {
		return mgr
	}
	keys := store.New(mgr.GetClient(), mgr.GetAPIReader(), func() (toolscache.SharedIndexInformer, error) {
		c, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
		if err != nil {
			return nil, err
		}
		informer := store.NewInformer(c)
		return informer, mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			informer.RunWithContext(ctx)
			return nil
		}))
	})
	return storeManager{mgr, storeClient{mgr.GetClient(), keys}}
}

type storeManager struct {
	manager.Manager
	client storeClient
}

func (m storeManager) GetClient() client.Client { return m.client }

type storeClient struct {
	client.Client
	store *store.Store
}

func (c storeClient) ConfigMaps() configmap.Reader { return c.store }

func storeOf(mgr manager.Manager) *store.Store {
	c, _ := mgr.GetClient().(storeClient)
	return c.store
}

// watchConfigMaps is for the first link to one.
func (t *targets) watchConfigMaps(ctx context.Context) {
	keys := storeOf(t.mgr)
	if keys == nil {
		return
	}
	t.watch(ctx, watchKey{kind: configmap.Kind(), asTarget: true}, func(context.Context) (func() bool, error) {
		informer, err := keys.Informer()
		if err != nil {
			return nil, err
		}
		return access.Handle(informer, func(before, after client.Object) {
			ctx, cancel := context.WithTimeout(ctx, readPatience)
			defer cancel()
			t.targetChanged(configmap.Kind(), before, after, func(l *session.Link, of client.Object) string {
				v, known := keys.Known(of, l.Key)
				if of == after && !known {
					var err error
					v, err = keys.Read(ctx, of, l.Key)
					known = err == nil
				}
				if !known {
					return "version " + of.GetResourceVersion() // It equals nothing else, and so wakes.
				}
				return fmt.Sprint(v)
			})
		})
	})
}
