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
	for _, g := range gaps {
		if g.Stops() {
			problems = append(problems, g.Explain(kind.Version))
		} else if c.Memory.Warned != tr.GetGeneration() {
			c.Guard.Event(tr, event.Warning(eventNotSent, errors.New(g.Explain(kind.Version))))
		}
	}
	c.Memory.Warned = tr.GetGeneration()
	if len(problems) == 0 {
		return nil
	}
	return c.Refusal.unlessDeleting(errors.New(strings.Join(spell.Few(problems), "; ")))
}
