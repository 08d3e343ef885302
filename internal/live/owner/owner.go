// Package owner tells who set a field, from an object's managedFields and from
// the manifest that a client-side apply leaves on it.
package owner

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

const (
	// Manager is the field manager of our writes.
	Manager = "typedref.github.io/resolver"
	// stockManager is that of crossplane-runtime's resolver, which may have
	// resolved an object before its provider adopted typedref.
	stockManager  = "managed.crossplane.io/api-simple-reference-resolver"
	editorManager = "kubectl-edit"
)

// An Owner is a sort of writer. Of several, the greatest counts.
type Owner int

// The owners. Kubernetes has one for a whole list of blocks, so inside a list
// only Declared is sure to have set the field itself.
const (
	Nobody Owner = iota
	// Resolver is ours or Crossplane's.
	Resolver
	// Provider wrote the vendor's value by late initialization.
	Provider
	// Updater made a create, an update or a patch.
	Updater
	// Editor is kubectl edit, which rounds large numbers.
	Editor
	// Applier applied the list of blocks around the field.
	Applier
	// Declared is in a manifest that was applied.
	Declared
)

// IsResolver reports whether an entry is that of a resolver.
func IsResolver(e metav1.ManagedFieldsEntry) bool {
	return e.Manager == Manager || e.Manager == stockManager
}

// An Object answers for one object, which it decodes only when first asked.
type Object struct {
	of metav1.Object
	// Filled has the JSON pointers, inside lists, that a resolver is known to have set.
	Filled []string

	decoded       bool
	doc, manifest map[string]any
	managers      []manager
}

type manager struct {
	metav1.ManagedFieldsEntry
	fields tree
}

// A tree is Kubernetes' FieldsV1: "f:" starts a name and "k:" a list's key.
type tree map[string]tree

// Of returns the answers for o, which must encode as JSON.
func Of(o metav1.Object) *Object {
	return &Object{of: o}
}

func (o *Object) decode() {
	if o.decoded {
		return
	}
	// What cannot be read shows nothing.
	encoded, _ := json.Marshal(o.of)
	o.doc, _ = number.Decode[map[string]any](encoded)
	o.manifest, _ = number.Decode[map[string]any]([]byte(o.of.GetAnnotations()[corev1.LastAppliedConfigAnnotation]))
	for _, e := range o.of.GetManagedFields() {
		m := manager{ManagedFieldsEntry: e}
		if e.Subresource == "" && e.FieldsV1 != nil && json.Unmarshal(e.FieldsV1.Raw, &m.fields) == nil {
			o.managers = append(o.managers, m)
		}
	}
	o.decoded = true
}

// Owner returns who set the field at a path.
func (o *Object) Owner(at string) Owner {
	return o.ownerOf(object.ParseQuoted(at))
}

func (o *Object) ownerOf(path object.Path) Owner {
	o.decode()
	if v := path.Get(o.manifest); v != nil && reflect.DeepEqual(v, path.Get(o.doc)) {
		return Declared
	}
	if slices.Contains(o.Filled, path.Pointer()) {
		return Resolver
	}
	found := Nobody
	for _, m := range o.managers {
		if owns, whole := m.fields.owns(path, o.doc); owns {
			found = max(found, o.sortOf(m, whole))
		}
	}
	return found
}

// Declares reports whether an applied manifest has the field, with whatever value.
func (o *Object) Declares(at string) bool {
	o.decode()
	path := object.ParseQuoted(at)
	return path.Get(o.manifest) != nil || o.ownerOf(path) == Declared
}

// ResolverAlone reports whether a resolver set a field, and no user has since.
// It decodes nothing unless a resolver owns some field of that name.
func (o *Object) ResolverAlone(at string) bool {
	name := []byte(`"f:` + at[strings.LastIndex(at, ".")+1:] + `":`)
	mayOwn := func(e metav1.ManagedFieldsEntry) bool {
		return IsResolver(e) && e.FieldsV1 != nil && bytes.Contains(e.FieldsV1.Raw, name)
	}
	return slices.ContainsFunc(o.of.GetManagedFields(), mayOwn) && o.Owner(at) == Resolver && !o.Declares(at)
}

// sortOf takes a manager of a field, or of the whole list around it.
func (o *Object) sortOf(m manager, whole bool) Owner {
	applies := m.Operation == metav1.ManagedFieldsOperationApply
	switch resolves, provides := IsResolver(m.ManagedFieldsEntry), IsProvider(o.of, m.ManagedFieldsEntry); {
	case whole && (resolves || provides):
		return Nobody
	case resolves:
		return Resolver
	case provides:
		return Provider
	case whole && (applies || m.appliesClientSide()):
		return Applier
	case applies:
		return Declared
	case m.Manager == editorManager:
		return Editor
	}
	return Updater
}

func (m manager) appliesClientSide() bool {
	_, ok := m.fields["f:metadata"]["f:annotations"]["f:"+corev1.LastAppliedConfigAnnotation]
	return ok
}

// IsProvider reports whether an entry is the reconciler's own. Its name is the
// binary's, so it is known as one that did not create o, and that added
// Crossplane's finalizer or writes status.
func IsProvider(o metav1.Object, e metav1.ManagedFieldsEntry) bool {
	if e.Operation != metav1.ManagedFieldsOperationUpdate || e.FieldsV1 == nil || bytes.Contains(e.FieldsV1.Raw, []byte(`"f:spec":{".":`)) {
		return false
	}
	return bytes.Contains(e.FieldsV1.Raw, []byte(`"v:\"finalizer.managedresource.crossplane.io\""`)) ||
		slices.ContainsFunc(o.GetManagedFields(), func(s metav1.ManagedFieldsEntry) bool {
			return s.Subresource == "status" && s.Manager == e.Manager
		})
}

// owns reports whether t has the field at a path, or a whole list on the way.
func (t tree) owns(path object.Path, doc any) (owns, whole bool) {
	for i, s := range path {
		if s.InList() && len(t) == 0 {
			return true, true
		}
		key := "f:" + s.Name()
		if s.InList() {
			key = t.keyOf(path[:i+1].Get(doc))
		}
		t, owns = t[key]
		if !owns {
			return false, false
		}
	}
	return true, false
}

// keyOf finds an element of a list that is merged by key or by value.
func (t tree) keyOf(element any) string {
	block, _ := element.(map[string]any)
	for key := range t {
		_, text, _ := strings.Cut(key, ":")
		want, err := number.Decode[any]([]byte(text))
		if fields, isKey := want.(map[string]any); isKey {
			for name := range fields {
				if reflect.DeepEqual(fields[name], block[name]) {
					delete(fields, name)
				}
			}
			if len(fields) == 0 {
				return key
			}
		} else if err == nil && reflect.DeepEqual(want, element) {
			return key
		}
	}
	return ""
}

// HasResolver reports whether a resolver owns anything. It decodes nothing.
func (o *Object) HasResolver() bool {
	return len(o.Filled) > 0 || slices.ContainsFunc(o.of.GetManagedFields(), IsResolver)
}

// Vendor returns the values that status shows for a field of forProvider.
func (o *Object) Vendor(at string) []string {
	path := object.ParseQuoted(at).InStatus()
	if path == nil {
		return nil
	}
	return slices.Sorted(slices.Values(o.Values(path)))
}

// VendorAnywhere is Vendor for that field in every block, whatever the indices of the path.
func (o *Object) VendorAnywhere(at string) []string {
	path := object.ParseQuoted(at).InStatus()
	if path == nil {
		return nil
	}
	o.decode()
	return leaves(path.GetAll(o.doc))
}

// Observed reports whether status shows anything of the vendor's.
func (o *Object) Observed() bool {
	return len(o.Values(object.ParseQuoted("status.atProvider"))) > 0
}

// AppliedElements returns the elements that a server-side apply has put into a set. It
// returns nil for a list that Kubernetes does not merge by value.
func (o *Object) AppliedElements(at string) (texts []string) {
	o.decode()
	path := object.ParseQuoted(at)
	elements, _ := path.Get(o.doc).([]any)
	for i, element := range elements {
		applied := func(m manager) bool {
			owns, whole := m.fields.owns(path.Then(object.Index(i)), o.doc)
			return owns && !whole && o.sortOf(m, false) == Declared
		}
		if slices.ContainsFunc(o.managers, applied) {
			texts = append(texts, leaves(element)...)
		}
	}
	return texts
}

// Values returns the text of each value at or below a path.
func (o *Object) Values(path object.Path) []string {
	o.decode()
	return leaves(path.Get(o.doc))
}

// leaves returns the text of each string, number and bool in decoded JSON.
func leaves(doc any) (texts []string) {
	for _, v := range object.Values(doc) {
		switch v := v.(type) {
		case string:
			texts = append(texts, v)
		case json.Number:
			texts = append(texts, v.String())
		case bool:
			texts = append(texts, strconv.FormatBool(v))
		}
	}
	return texts
}
