package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// An Object names an object in a cluster. Each method reads it afresh.
type Object struct {
	APIVersion, Kind, Namespace, Name string

	cluster *Cluster
}

// Object names an object that the test did not create itself.
func (c *Cluster) Object(apiVersion, kind, namespace, name string) Object {
	return Object{apiVersion, kind, namespace, name, c}
}

func (c *Cluster) handles(objects []*unstructured.Unstructured) []Object {
	handles := make([]Object, len(objects))
	for i, u := range objects {
		handles[i] = c.Object(u.GetAPIVersion(), u.GetKind(), u.GetNamespace(), u.GetName())
	}
	return handles
}

func decode(t testing.TB, manifest string) []*unstructured.Unstructured {
	t.Helper()
	var objects []*unstructured.Unstructured
	for d := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifest)); ; {
		u := &unstructured.Unstructured{}
		err := d.Decode(u)
		if errors.Is(err, io.EOF) {
			return objects
		}
		Must(t, err)
		if len(u.Object) > 0 {
			objects = append(objects, u)
		}
	}
}

func (o Object) String() string {
	return o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}

func (o Object) stub() *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(o.APIVersion)
	u.SetKind(o.Kind)
	u.SetNamespace(o.Namespace)
	u.SetName(o.Name)
	return u
}

func (o Object) read(t testing.TB) (*unstructured.Unstructured, error) {
	u := o.stub()
	return u, o.cluster.Client.Get(t.Context(), client.ObjectKeyFromObject(u), u)
}

// Get returns the stored object.
func (o Object) Get(t testing.TB) *unstructured.Unstructured {
	t.Helper()
	u, err := o.read(t)
	Must(t, err)
	return u
}

// Field returns the compact JSON at a path such as "spec.forProvider.rule[0].id",
// or "" when there is nothing.
func (o Object) Field(t testing.TB, path string) string {
	t.Helper()
	return Field(o.Get(t), path)
}

// Field is Object.Field for an object that has been read already.
func Field(u *unstructured.Unstructured, path string) string {
	v, err := fieldpath.Pave(u.Object).GetValue(path)
	if err != nil {
		return ""
	}
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(v) // It came from JSON.
	return strings.TrimSpace(b.String())
}

// ExternalName returns the object's external name.
func (o Object) ExternalName(t testing.TB) string {
	t.Helper()
	return o.Get(t).GetAnnotations()["crossplane.io/external-name"]
}

// Patch sends a JSON merge patch.
func (o Object) Patch(t testing.TB, patch string) {
	t.Helper()
	Must(t, o.cluster.Client.Patch(t.Context(), o.stub(), client.RawPatch(types.MergePatchType, []byte(patch))))
}

// ApplySpec is a forced server-side apply of part of the spec, given as JSON.
func (o Object) ApplySpec(t testing.TB, spec string) {
	t.Helper()
	const manifest = `{"apiVersion":%q,"kind":%q,"metadata":{"namespace":%q,"name":%q},"spec":%s}`
	patch := client.RawPatch(types.ApplyPatchType, fmt.Appendf(nil, manifest, o.APIVersion, o.Kind, o.Namespace, o.Name, spec))
	Must(t, o.cluster.Client.Patch(t.Context(), o.stub(), patch, client.FieldOwner("partial"), client.ForceOwnership))
}

// JSONPatch sends a JSON patch.
func (o Object) JSONPatch(t testing.TB, patch string) {
	t.Helper()
	Must(t, o.cluster.Client.Patch(t.Context(), o.stub(), client.RawPatch(types.JSONPatchType, []byte(patch))))
}

// PatchStatus merges JSON into the status.
func (o Object) PatchStatus(t testing.TB, status string) {
	t.Helper()
	Must(t, o.cluster.Client.Status().Patch(t.Context(), o.stub(), client.RawPatch(types.MergePatchType, []byte(`{"status":`+status+`}`))))
}

// StartDeleting deletes the object and does not wait.
func (o Object) StartDeleting(t testing.TB) {
	t.Helper()
	Must(t, o.cluster.Client.Delete(t.Context(), o.stub()))
}

// WaitGone waits until the object is gone.
func (o Object) WaitGone(t testing.TB) {
	t.Helper()
	Eventually(t, func() error {
		u, err := o.read(t)
		if kerrors.IsNotFound(err) {
			return nil
		}
		return errors.Errorf("%s is still there: %s", o, Field(u, "status.conditions"))
	})
}

// Delete deletes the object and waits until it is gone.
func (o Object) Delete(t testing.TB) {
	t.Helper()
	Delete(t, o)
}

// Delete deletes the objects together and waits until they are gone.
func Delete(t testing.TB, objects ...Object) {
	t.Helper()
	for _, o := range objects {
		o.StartDeleting(t)
	}
	for _, o := range objects {
		o.WaitGone(t)
	}
}

// Wait waits for check to accept the object.
func (o Object) Wait(t testing.TB, check func(*unstructured.Unstructured) error) {
	t.Helper()
	Eventually(t, func() error {
		u, err := o.read(t)
		if err == nil {
			err = check(u)
		}
		return errors.Wrapf(err, "%s with conditions %s", o, Field(u, "status.conditions"))
	})
}

// Watch yields each version of the object that is stored from now on, until the
// rig's patience runs out. Polling would miss one that is soon replaced.
func (o Object) Watch(t testing.TB) iter.Seq[*unstructured.Unstructured] {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	return o.WatchUntil(ctx, t)
}

// WatchUntil is Watch for as long as a context lasts.
func (o Object) WatchUntil(ctx context.Context, t testing.TB) iter.Seq[*unstructured.Unstructured] {
	t.Helper()
	c, err := client.NewWithWatch(o.cluster.Config, client.Options{Mapper: o.cluster.Client.RESTMapper()})
	Must(t, err)
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion(o.APIVersion)
	list.SetKind(o.Kind + "List")
	w, err := c.Watch(ctx, list, client.InNamespace(o.Namespace), client.MatchingFields{"metadata.name": o.Name})
	Must(t, err)
	return func(yield func(*unstructured.Unstructured) bool) {
		defer w.Stop()
		for event := range w.ResultChan() {
			if u, ok := event.Object.(*unstructured.Unstructured); ok && !yield(u) {
				return
			}
		}
	}
}

// WaitField waits for Field to return want.
func (o Object) WaitField(t testing.TB, path, want string) {
	t.Helper()
	o.Wait(t, func(u *unstructured.Unstructured) error {
		if got := Field(u, path); got != want {
			return errors.Errorf("%s is %q, want %q", path, got, want)
		}
		return nil
	})
}
