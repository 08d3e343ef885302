package lifecycle

import (
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/rig"
)

var patience = flag.Duration("patience", rig.Patience, "how long to wait for each step of a kind")

// An object is a managed resource. Its methods return errors where the rig's end the test, so that the other kinds go on.
type object struct {
	world *world
	kind  schema.GroupVersionKind
	name  string
}

func (w *world) object(resource, name string) *object {
	return &object{world: w, kind: w.kinds[resource], name: strings.ReplaceAll(name, "_", "-")}
}

func named(kind schema.GroupVersionKind, name string, content fields) *unstructured.Unstructured {
	u := &unstructured.Unstructured{Object: content}
	u.SetGroupVersionKind(kind)
	u.SetNamespace("default")
	u.SetName(name)
	return u
}

func (o *object) get() (*unstructured.Unstructured, error) {
	u := named(o.kind, o.name, nil)
	return u, o.world.Client.Get(o.world.t.Context(), client.ObjectKeyFromObject(u), u)
}

func (o *object) create(forProvider fields) error {
	err := o.apply(forProvider, nil)
	if err != nil {
		return err
	}
	return o.wait(rig.Ready)
}

// apply is a server-side apply of the Secrets and then the object. The API server refuses a field that the CRD lacks.
func (o *object) apply(forProvider fields, annotations map[string]string) error {
	forProvider, err := expand(o, forProvider)
	if err != nil {
		return err
	}
	held := secrets{}
	managed := named(o.kind, o.name, fields{"spec": fields{
		"forProvider": held.takeFrom(forProvider, o.name), "writeConnectionSecretToRef": fields{"name": o.name},
	}})
	managed.SetAnnotations(annotations)

	var all []*unstructured.Unstructured
	for name, data := range held {
		all = append(all, named(corev1.SchemeGroupVersion.WithKind("Secret"), name, fields{"stringData": data}))
	}
	for _, u := range append(all, managed) {
		manifest, _ := json.Marshal(u) // It came from JSON.
		err := o.world.ServerSideApply(o.world.t, string(manifest), true)
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *object) annotate(key, value string) error {
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, key, value)
	return o.world.Client.Patch(o.world.t.Context(), named(o.kind, o.name, nil), client.RawPatch(types.MergePatchType, patch))
}

// reconcile asks for two reconciles, since a write that the first begins in the background is reported by the second.
func (o *object) reconcile() error {
	for range 2 {
		seen := len(o.world.provider.Requests(o.world.t))
		err := o.annotate("crossplane.io/reconcile-requested-at", rand.Text())
		if err != nil {
			return err
		}

		err = o.wait(func(*unstructured.Unstructured) error {
			if !slices.ContainsFunc(o.world.provider.Requests(o.world.t)[seen:], o.endsReconcile) {
				return errors.New("it has not been reconciled")
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *object) endsReconcile(r rig.Request) bool {
	return r.Name == o.name && r.Verb == "update" && r.Subresource == "status" && r.Code == http.StatusOK
}

func (o *object) wait(check func(*unstructured.Unstructured) error) error {
	return eventually(func() error {
		u, err := o.get()
		if err != nil {
			return err
		}
		return withConditions(check(u), u)
	})
}

func withConditions(err error, u *unstructured.Unstructured) error {
	if err == nil {
		return nil
	}
	conditions, _, _ := unstructured.NestedSlice(u.Object, "status", "conditions")
	var text strings.Builder
	for _, c := range conditions {
		c := c.(fields)
		fmt.Fprintf(&text, "\n%s=%s %s", c["type"], c["status"], c["reason"])
		if c["message"] != nil {
			fmt.Fprint(&text, ": ", c["message"])
		}
	}
	return fmt.Errorf("%w%s", err, &text)
}

func eventually(check func() error) error {
	deadline := time.Now().Add(*patience)
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		err := check()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

// A view is what a user can see of an object in the cluster.
type view struct {
	ExternalName string
	AtProvider   fields
	Connection   map[string]string
	// Writes counts the events of creations and updates.
	Writes int32
}

func (o *object) read() (seen view, err error) {
	u, err := o.get()
	if err != nil {
		return seen, err
	}
	seen = view{ExternalName: meta.GetExternalName(u), Connection: map[string]string{}}
	// Through JSON, so that its numbers are of the fixtures' type. It is empty until the first read.
	_ = json.Unmarshal([]byte(rig.Field(u, "status.atProvider")), &seen.AtProvider)

	ctx, kube := o.world.t.Context(), o.world.Client
	var connection corev1.Secret
	err = client.IgnoreNotFound(kube.Get(ctx, client.ObjectKeyFromObject(u), &connection))
	if err != nil {
		return seen, err
	}
	for key, value := range connection.Data {
		seen.Connection[key] = string(value)
	}

	var events corev1.EventList
	err = kube.List(ctx, &events, client.MatchingFields{"involvedObject.uid": string(u.GetUID())})
	for _, e := range events.Items {
		if slices.Contains([]string{"CreatedExternalResource", "UpdatedExternalResource", "Replaced"}, e.Reason) {
			seen.Writes += e.Count
		}
	}
	return seen, err
}
