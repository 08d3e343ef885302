package declared

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// CheckValue refuses a field that the manifest also gives a value. One that the provider has put there does not count.
func (f *Field) CheckValue(mg resource.Managed, facts *owner.Object) error {
	root, own := object.Root(mg), f.Own()
	if f.has(root.ForProvider().At(own)) {
		at := root.ForProvider().At(own).Path(object.InManifest).Quoted()
		if o := facts.Owner(at); o != owner.Provider && o != owner.Resolver {
			return errors.New("both forProvider and spec.references give it: keep one")
		}
	}

	// What only initProvider has is ignored after the creation, with all that is in it.
	for depth := 1; depth <= len(own); depth++ {
		lasting, initial := root.ForProvider().At(own[:depth]), root.InitProvider().At(own[:depth])
		if lasting.IsZero() && !initial.IsZero() {
			return errors.Errorf("both %s and spec.references give it: keep one, or move the rest of that to forProvider",
				initial.Path(object.InManifest))
		}
	}
	return nil
}

func (f *Field) has(n object.Node) bool {
	if n.IsZero() {
		return false
	}
	if raw, isJSON := n.Elem().Interface().(extv1.JSON); isJSON {
		doc, _ := number.Decode[any](raw.Raw) // The API server has decoded it.
		return f.Inside.Get(doc) != nil
	}
	return !f.IsSensitive || !n.Elem().IsZero() // A SecretRef that was required is stored even when it names nothing.
}
