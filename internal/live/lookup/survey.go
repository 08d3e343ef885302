package lookup

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/object"
)

// noteRead adds a link for a target, or a selector, that a survey was about to
// read. So the watches go by the same decision as the reconcile.
func (l *Field) noteRead(t decide.Target, u decide.Urgency) {
	if u != decide.Checking {
		l.note(t, u)
	}
}

// NoteHeld adds a link for each target that a field names or has a value of.
func (l *Field) NoteHeld(refs []decide.Ref, recorded []string) {
	for _, r := range refs {
		l.note(r.Target, decide.Checking)
	}
	for _, text := range recorded {
		l.note(decide.ParseTarget(text), decide.Checking)
	}
}

func (l *Field) note(t decide.Target, u decide.Urgency) {
	reads := u != decide.Checking
	src, err := l.pick(t)
	if err != nil || l.Session.Purpose != session.Surveying || (t.Name == "" && (!reads || l.Selector == nil)) {
		return
	}
	link := session.Link{Kind: src.gvk, Namespace: l.key(t).Namespace, Name: t.Name}
	if src.object != nil {
		kinds, _, err := SchemeOf(l.Reader).ObjectKinds(src.object)
		if err != nil {
			return
		}
		link.Kind = kinds[0]
	}
	if t.Name == "" {
		link.Selection, link.Gathers = l.selection(), !l.One && u == decide.Following
	}
	if reads && src.isConfigMap() {
		link.Key = t.Key
	} else if reads {
		link.Reads = watched{src}
	}
	l.Session.Links = append(l.Session.Links, link)
}

// noteUnmarked is for a target that has been read. Only a provider that orders deletion says which kinds it refers to.
func (l *Field) noteUnmarked(src *Source, target resource.Managed) {
	if _, ordersDeletion := l.Object.(session.KindsReferrer); !l.IsDeclared || !ordersDeletion {
		return
	}
	own, _, err := SchemeOf(l.Reader).ObjectKinds(l.Object)
	if err != nil || slices.Contains(session.Marks(target), own[0].GroupKind()) {
		return
	}
	isNoted := func(noted session.Link) bool { return noted.Kind == src.gvk && noted.Name == target.GetName() }
	if !slices.ContainsFunc(l.Session.Unmarked, isNoted) {
		l.Session.Unmarked = append(l.Session.Unmarked, session.Link{Kind: src.gvk, Namespace: target.GetNamespace(), Name: target.GetName()})
	}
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
	gives := err == nil && (!w.waitReady || isReady(target))
	return strconv.FormatBool(gives) + record.Digest(texts...) + strconv.Itoa(len(session.Marks(target)))
}

// RefsAt looks for the field of the references, whose name an author may choose.
func (l *Field) RefsAt() string {
	if l.IsDeclared {
		return ""
	}
	want := reflect.ValueOf(l.Refs)
	for n := range object.Root(l.Object).GoField("Spec").All() {
		if v := n.Value(); v.CanAddr() && v.Type() == want.Type().Elem() && v.Addr().Pointer() == want.Pointer() {
			return n.Path(object.InManifest).Quoted()
		}
	}
	return ""
}
