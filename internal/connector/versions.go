package connector

import (
	"context"
	"maps"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/internal/webhook/kept"
)

// checkConverted stops an object whose spec lacks a value that was written in another API version.
// The vendor would otherwise be told to unset it.
func (c *connection) checkConverted(ctx context.Context) error {
	tr := c.Resource
	if tr.GetAnnotations()[kept.Annotation] == "" {
		return nil
	}
	kind, err := c.Kube.GroupVersionKindFor(tr)
	if err != nil {
		return err
	}

	var given []object.Path
	for _, r := range session.Declared(tr) {
		field, _ := object.ParseFieldPath(r.Field) // The resolver has reported one that is no path.
		at := object.Root(tr).ForProvider().Path(object.InManifest)
		secret, _ := object.ParseFieldPath(r.Field + "SecretRef")
		given = append(given, at.Then(field...), at.Then(secret...))
	}
	before := maps.Clone(tr.GetAnnotations())
	gaps := kept.Open(tr, given)
	if err := c.ledger.saveAnnotations(ctx, before); err != nil {
		return err
	}

	var problems []string
	c.notSent = nil
	for _, g := range gaps {
		if g.Stops() {
			problems = append(problems, g.Explain(kind.Version))
		} else {
			c.notSent = append(c.notSent, g.Explain(kind.Version))
		}
	}
	if len(c.notSent) > 0 && c.Memory.Warned != tr.GetGeneration() {
		c.Memory.Warned = tr.GetGeneration()
		c.Guard.Event(tr, event.Warning(eventNotSent, errors.New(strings.Join(spell.Few(c.notSent), "; "))))
	}
	if len(problems) == 0 {
		return nil
	}
	return c.Refusal.unlessDeleting(errors.New(strings.Join(spell.Few(problems), "; ")))
}

// checkNotSent is for an update. One that comes before the object has agreed with its spec may be
// for a field that has only been renamed, and would then unset that at the vendor.
func (c *connection) checkNotSent() error {
	if len(c.notSent) == 0 || c.Memory.Agreed != nil || c.notReplaced != "" {
		return nil
	}
	return errors.Errorf("%s, and that update waits, since it may come of a renamed field: %s",
		c.converge.Describe(c.changing, c.Sent), strings.Join(spell.Few(c.notSent), "; "))
}
