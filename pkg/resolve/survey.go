package resolve

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
)

// noteRead adds a link for a target, or a selector, that a survey was about to
// read. So the watches go by the same decision as the reconcile.
func (l *lookup) noteRead(t decide.Target, u decide.Urgency) {
	if u != decide.Checking {
		l.note(t, u)
	}
}

// noteHeld adds a link for each target that a field names or has a value of.
func (l *lookup) noteHeld(refs []decide.Ref, recorded []string) {
	for _, r := range refs {
		l.note(r.Target, decide.Checking)
	}
	for _, text := range recorded {
		l.note(decide.ParseTarget(text), decide.Checking)
	}
}

// noteLeaving adds a link for each target that the vendor still has a value of. If its
// block is gone, so is the sign of its kind, and every kind that the object refers to gets one.
func (r *Pass) noteLeaving(s *session.Session) {
	for _, left := range s.Leaving {
		target := decide.ParseTarget(left.Target)
		if i := slices.IndexFunc(r.fields, func(f decide.Field) bool { return f.Place == left.Place }); i >= 0 {
			r.fields[i].Lookup.(*lookup).note(target, decide.Checking)
			continue
		}
		referrer, knowsKinds := r.api.from.(interface{ ReferencedKinds() []string })
		if !knowsKinds || target.Key != "" {
			continue
		}
		for _, name := range referrer.ReferencedKinds() {
			kind, namespace := schema.ParseGroupKind(name).WithVersion(""), cmp.Or(target.Namespace, r.api.from.GetNamespace())
			s.Links = append(s.Links, session.Link{Kind: kind, Namespace: namespace, Name: target.Name})
		}
	}
}

func (l *lookup) note(t decide.Target, u decide.Urgency) {
	reads := u != decide.Checking
	src, err := l.pick(t)
	if err != nil || l.api.purpose() != session.Surveying || (t.Name == "" && (!reads || l.selector == nil)) {
		return
	}
	link := session.Link{Kind: src.gvk, Namespace: l.key(t).Namespace, Name: t.Name}
	if src.object != nil {
		kinds, _, err := schemeOf(l.api.reader).ObjectKinds(src.object)
		if err != nil {
			return
		}
		link.Kind = kinds[0]
	}
	if t.Name == "" {
		link.Selection, link.Gathers = l.selection(), !l.one && u == decide.Following
	}
	if reads && src.isConfigMap() {
		link.Key = t.Key
	} else if reads {
		link.Reads = watched{src}
	}
	l.api.session.Links = append(l.api.session.Links, link)
}

// watched is a Source as the watches use it.
type watched struct {
	*Source
}

func (w watched) Read(target resource.Managed) string {
	if w.extractor != nil {
		target = target.DeepCopyObject().(resource.Managed)
	}
	texts, _, err := w.texts(target)
	return strconv.FormatBool(err == nil && (!w.waitReady || isReady(target))) + record.Digest(texts...)
}

// RefsAt looks for the field of the references, whose name an author may choose.
func (l *lookup) RefsAt() string {
	return pathTo(reflect.ValueOf(l.api.from), reflect.ValueOf(l.refs), "")
}

// pathTo returns "" when v does not lead to the field that want points at.
func pathTo(v, want reflect.Value, at string) (found string) {
	switch {
	case v.CanAddr() && v.Type() == want.Type().Elem() && v.Addr().Pointer() == want.Pointer():
		return strings.TrimPrefix(at, ".")
	case v.Kind() == reflect.Pointer && !v.IsNil():
		return pathTo(v.Elem(), want, at)
	case v.Kind() == reflect.Struct:
		for i := 0; i < v.NumField() && found == ""; i++ {
			if name := tagOf(v.Type().Field(i), "json"); name == "" {
				found = pathTo(v.Field(i), want, at)
			} else if at != "" || name == "spec" {
				found = pathTo(v.Field(i), want, at+"."+name)
			}
		}
	case v.Kind() == reflect.Slice:
		for i := 0; i < v.Len() && found == ""; i++ {
			found = pathTo(v.Index(i), want, at+"["+strconv.Itoa(i)+"]")
		}
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		for keys := v.MapRange(); keys.Next() && found == ""; {
			found = pathTo(keys.Value(), want, record.KeyAt(at, keys.Key().String()))
		}
	}
	return found
}
