package declared

import (
	"encoding/json"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/typedref/typedref/internal/live/configmap"
	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/pkg/spec"
)

// An Item is one target of a reference.
type Item struct {
	// Target has its kind with the whole group.
	spec.Target

	// ID stands for all that it asks for. So an item that is edited is a new one, and one that moves in its list is not.
	ID     string
	Source *lookup.Source
	// IsSecret is set when its values only say where a secret is.
	IsSecret bool
}

func (r *Reference) item(scheme *runtime.Scheme, mg resource.Managed, t spec.Target) (item Item, err error) {
	if (t.Name == "") == (t.Selector == nil) {
		return item, errors.Errorf("its target of the kind %.80q needs a name or a selector: give it one of the two", t.Kind)
	}
	item.Target = t
	if t.Kind == configmap.Kind().Kind {
		item.Source = lookup.ConfigMap()
		if t.Attribute != "" {
			err = errors.New("a ConfigMap has no attribute: name its key")
		}
	} else {
		err = r.readManaged(scheme, mg, &item)
	}

	asks := item.Target
	asks.Policy, asks.Selector = nil, asks.Selector.DeepCopy()
	if asks.Selector != nil {
		asks.Selector.Policy = nil
	}
	text, _ := json.Marshal(asks) // It was decoded from JSON.
	item.ID = record.Digest(string(text), r.ItemType().String(), strconv.FormatBool(r.Many), strconv.FormatBool(item.IsSecret))
	return item, err
}

func (r *Reference) readManaged(scheme *runtime.Scheme, mg resource.Managed, item *Item) error {
	kind, blank, err := findKind(scheme, mg, item.Kind)
	switch {
	case err != nil:
		return err
	case item.Key != "":
		return errors.Errorf("only a ConfigMap has a key, and the target is of the kind %s: write attribute in its place", kind.Kind)
	case item.Namespace != "" && item.Namespace != mg.GetNamespace():
		return errors.New("a target is in the object's own namespace: remove namespace")
	}
	item.Kind, item.Namespace = kind.GroupKind().String(), ""
	item.Source = lookup.Kind(kind.Group, kind.Version, kind.Kind).WaitReady()
	if item.Attribute == "" {
		return nil
	}

	a, err := findAttribute(blank, item.Attribute)
	switch {
	case err != nil:
		return errors.Wrapf(err, "cannot read the attribute %.256q of a %s", item.Attribute, kind.Kind)
	case a.secret.Name != "" && !r.IsSensitive:
		return errors.Errorf("the attribute %s of a %s is sensitive, and the field is not, so it would be shown: "+
			"use another attribute, or a field that takes a SecretRef", item.Attribute, kind.Kind)
	case a.secret.Name != "":
		item.Source, item.IsSecret = item.Source.Secret(a.secret), true
	case a.many && !r.Many:
		return errors.Errorf("the attribute %s of a %s has several values, and one is needed here: choose it by its index, as in [0]",
			item.Attribute, kind.Kind)
	default:
		item.Source = item.Source.Attributes(a.path.String())
	}
	return nil
}
