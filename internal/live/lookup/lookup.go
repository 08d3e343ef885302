// Package lookup reads the targets of references.
//
// A value goes from its target to text (value.go, attribute.go, configmap.go), and from
// text to the field's type, exactly or with an error (convert.go).
package lookup

import (
	"cmp"
	"context"
	"reflect"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/session"
)

// A Visit is what the look-ups of one object share.
type Visit struct {
	Context context.Context
	Reader  client.Reader
	// Object has the references.
	Object  resource.Managed
	Session *session.Session
}

// A Field reads one field's targets. It is a decide.Lookup.
type Field struct {
	Visit

	From *Source
	To   Type
	// Selector may be nil.
	Selector *decide.Selector
	// One is set for a field, or a key, that takes one value.
	One bool
	// Refs points at the field's references, whatever their type.
	Refs any
	// IsDeclared is set instead for an item of spec.references.
	IsDeclared bool

	// target is used again while the references stay with its source.
	source *Source
	target resource.Managed
}

func (l *Field) key(t decide.Target) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(t.Namespace, l.Object.GetNamespace()), Name: t.Name}
}

// Describe takes a target whose kind has been picked before.
func (l *Field) Describe(t decide.Target) string {
	src, err := l.From.pick(t.Kind)
	if err != nil {
		return t.Kind
	}
	return src.describe(l.key(t), t.Key)
}

// prepare picks a source, and leaves an empty managed resource of its kind in l.target.
func (l *Field) prepare(t decide.Target) (*Source, error) {
	src, err := l.pick(t)
	if err != nil || src.isConfigMap() {
		return src, err
	}
	if src == l.source {
		// Decoding would keep what the next object lacks.
		reflect.ValueOf(l.target).Elem().SetZero()
		return src, nil
	}
	target, err := newTarget[resource.Managed](l.Reader, src.gvk, src.object)
	if err == nil {
		l.source, l.target = src, target
	}
	return src, err
}

func (l *Field) read(u decide.Urgency, read func(context.Context) error) error {
	if s := l.Session; s.Gate != nil {
		return s.Gate.Read(l.Context, l.target, u, read)
	}
	return read(l.Context)
}

// Get implements decide.Lookup.
func (l *Field) Get(t decide.Target, u decide.Urgency) decide.Found {
	if l.Session.Purpose.IsBlind() {
		l.noteRead(t, u)
		return decide.Found{Target: t, Result: decide.Unreadable, Err: session.ErrNotRead}
	}
	src, err := l.prepare(t)
	if err != nil {
		return decide.Found{Target: t, Result: decide.Unfit, Err: err}
	}
	key := l.key(t)
	var target client.Object = l.target
	if src.isConfigMap() {
		target, err = l.configMaps().Find(l.Context, key, u)
	} else {
		err = l.read(u, func(ctx context.Context) error { return l.Reader.Get(ctx, key, l.target, src.getOptions...) })
	}
	if err != nil {
		found := decide.Found{
			Target: t, Result: decide.Unreadable, Err: errors.Wrapf(err, "cannot get referenced resource %s", src.describe(key, "")),
		}
		if kerrors.IsNotFound(err) {
			found.Result, found.Err = decide.Missing, withHint(found.Err, l.From.otherKinds(src))
		}
		return found
	}
	var m match
	if src.isConfigMap() {
		m = l.foundKey(src, t, target)
	} else {
		m = l.found(src, t, l.target)
		m.Doomed = isDoomed(l.target)
	}
	// A target that is being deleted was a right choice until it is gone.
	m.Unselected = l.Selector != nil && target.GetDeletionTimestamp() == nil && !l.selects(target)
	return m.Found
}

func isDoomed(target resource.Managed) bool {
	return target.GetDeletionTimestamp() != nil && session.Does(target, xpv2.ManagementActionDelete)
}
