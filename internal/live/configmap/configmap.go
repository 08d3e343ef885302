// Package configmap reads keys of ConfigMaps. It never makes a typed read through a
// manager's client, which would put every ConfigMap of the cluster into its cache.
package configmap

import (
	"context"

	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
)

// Kind is that of a ConfigMap.
func Kind() schema.GroupVersionKind {
	return schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"}
}

// A Value is what one version of a ConfigMap has under a key.
type Value struct {
	Text string
	// Has is set for a key of data, and Binary for one of binaryData.
	Has, Binary bool
}

// A Reader finds ConfigMaps, and then reads their keys. What it finds may have
// nothing but a name, labels, owners and a version, and must not be changed.
type Reader interface {
	Find(ctx context.Context, name client.ObjectKey, u decide.Urgency) (client.Object, error)
	Select(ctx context.Context, namespace string, labels map[string]string, u decide.Urgency) ([]client.Object, error)
	Read(ctx context.Context, found client.Object, key string) (Value, error)
}

// A Client brings a Reader of its own.
type Client interface {
	ConfigMaps() Reader
}

// Through returns a client's own Reader, or else one that asks the API server each time.
func Through(c client.Reader) Reader {
	if own, ok := c.(Client); ok {
		return own.ConfigMaps()
	}
	return direct{c}
}

// direct reads unstructured objects, which a manager's client does not cache.
type direct struct {
	client client.Reader
}

func (d direct) Find(ctx context.Context, name client.ObjectKey, _ decide.Urgency) (client.Object, error) {
	found := &unstructured.Unstructured{}
	found.SetGroupVersionKind(Kind())
	return found, withFix(d.client.Get(ctx, name, found))
}

func (d direct) Select(ctx context.Context, namespace string, labels map[string]string, _ decide.Urgency) ([]client.Object, error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(Kind().GroupVersion().WithKind("ConfigMapList"))
	if err := d.client.List(ctx, list, client.InNamespace(namespace), client.MatchingLabels(labels)); err != nil {
		return nil, withFix(err)
	}
	found := make([]client.Object, len(list.Items))
	for i := range list.Items {
		found[i] = &list.Items[i]
	}
	return found, nil
}

func (direct) Read(_ context.Context, found client.Object, key string) (v Value, err error) {
	whole := found.(*unstructured.Unstructured).Object
	v.Text, v.Has, err = unstructured.NestedString(whole, "data", key)
	if err == nil {
		_, v.Binary, err = unstructured.NestedString(whole, "binaryData", key)
	}
	return v, err
}

func withFix(err error) error {
	if kerrors.IsForbidden(err) {
		return errors.Errorf("%v: grant its service account get, list and watch on configmaps", err)
	}
	return err
}
