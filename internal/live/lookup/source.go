package lookup

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/configmap"
	"github.com/typedref/typedref/internal/live/decide"
)

// A Source is a kind of target and the way to read a value from one: its
// external name, unless a method says otherwise. Methods return copies, and a
// Source is safe for concurrent use.
type Source struct {
	gvk, listGVK schema.GroupVersionKind
	// object and list are set when the kind is not found through the scheme.
	object, list runtime.Object
	getOptions   []client.GetOption

	attributes []*attribute
	extractor  func(resource.Managed) string
	format     string
	waitReady  bool
	secretKey  string

	// name is how users choose this among an AnyOf's choices.
	name    string
	choices []*Source
}

// Kind is a kind whose Go type is taken from the client's scheme, so that API
// groups need not import each other.
func Kind(group, version, kind string) *Source {
	gv := schema.GroupVersion{Group: group, Version: version}
	return &Source{
		gvk: gv.WithKind(kind), listGVK: gv.WithKind(kind + "List"),
		// Targets are only read, so the cache need not copy them.
		getOptions: []client.GetOption{client.UnsafeDisableDeepCopy},
	}
}

// OfType is a kind of another module, given by an empty object and list.
func OfType(empty resource.Managed, list resource.ManagedList) *Source {
	s := Kind("", "", reflect.TypeOf(empty).Elem().Name())
	s.object, s.list = empty, list
	return s
}

// ConfigMap is the key of a ConfigMap that a reference names.
func ConfigMap() *Source {
	return &Source{gvk: configmap.Kind()}
}

func (s *Source) isConfigMap() bool {
	return s.gvk == configmap.Kind()
}

// AnyOf lets each reference choose among Named sources. The first is the default.
func AnyOf(choices []*Source) *Source {
	return &Source{choices: choices}
}

// Named sets the kind by which users choose a source of an AnyOf.
func (s Source) Named(kind string) *Source {
	s.name = kind
	return &s
}

// Attributes reads Terraform attributes from the status, or else from the spec. A
// path such as servers[*] gives every element, and the other paths go with each.
func (s Source) Attributes(paths ...string) *Source {
	s.attributes = make([]*attribute, len(paths))
	for i, path := range paths {
		s.attributes[i] = newAttribute(path, inStatus, inSpec)
	}
	return &s
}

// Status reads a Terraform attribute from the status alone.
func (s Source) Status(path string) *Source {
	s.attributes = []*attribute{newAttribute(path, inStatus)}
	return &s
}

// Spec reads a Terraform argument from the spec alone.
func (s Source) Spec(path string) *Source {
	s.attributes = []*attribute{newAttribute(path, inSpec)}
	return &s
}

// Extractor reads with a function, which is given its own copy of the target.
func (s Source) Extractor(extract func(resource.Managed) string) *Source {
	s.extractor, s.getOptions = extract, nil
	return &s
}

// Format passes what is read through a format that has one %s for each value.
func (s Source) Format(format string) *Source {
	s.format = format
	return &s
}

// WaitReady takes a value only from a target whose condition Ready is True.
func (s Source) WaitReady() *Source {
	s.waitReady, s.choices = true, slices.Clone(s.choices)
	for i, c := range s.choices {
		s.choices[i] = c.WaitReady()
	}
	return &s
}

// pick returns the source that a reference names. It never tries another.
func (s *Source) pick(kind string) (*Source, error) {
	if s.choices == nil {
		return s, nil
	}
	for _, c := range s.choices {
		if kind == "" || kind == c.name {
			return c, nil
		}
	}
	return nil, errors.Errorf("cannot refer to the kind %s: use one of %s", decide.Quote(kind), s.kindsBut(nil))
}

func (s *Source) kindsBut(left *Source) string {
	var names []string
	for _, c := range s.choices {
		if c != left {
			names = append(names, c.name)
		}
	}
	return strings.Join(names, ", ")
}

// otherKinds is a hint for a miss under AnyOf, and "" elsewhere.
func (s *Source) otherKinds(tried *Source) string {
	if others := s.kindsBut(tried); others != "" {
		return "if you mean another kind, set kind to one of " + others
	}
	return ""
}

func newTarget[T runtime.Object](c client.Reader, gvk schema.GroupVersionKind, empty runtime.Object) (T, error) {
	var none T
	var object runtime.Object
	if empty != nil {
		object = empty.DeepCopyObject()
	} else {
		scheme := SchemeOf(c)
		if scheme == nil {
			return none, errors.Errorf("the client has no scheme to find %s in: pass the manager's client, or give a test's client a scheme",
				gvk.Kind)
		}
		var err error
		object, err = scheme.New(gvk)
		if err != nil {
			return none, errors.Errorf("the client's scheme lacks %s in %s: register it, as apis.AddToScheme does", gvk.Kind, gvk.GroupVersion())
		}
	}
	target, ok := object.(T)
	if !ok {
		return none, errors.Errorf("%s in %s is not a managed resource: refer to one that is", gvk.Kind, gvk.GroupVersion())
	}
	return target, nil
}

// SchemeOf returns nil for a client that has none.
func SchemeOf(c client.Reader) *runtime.Scheme {
	// crossplane-runtime's test.MockClient has the method, and panics without a MockScheme.
	defer func() { _ = recover() }()
	if owner, ok := c.(interface{ Scheme() *runtime.Scheme }); ok {
		return owner.Scheme()
	}
	return nil
}

// withHint adds some words to the end of an error.
func withHint(err error, hint string) error {
	if hint == "" {
		return err
	}
	return fmt.Errorf("%w; %s", err, hint)
}
