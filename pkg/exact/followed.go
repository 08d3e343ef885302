package exact

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/session"
)

// undoMoves has the resolver take back each followed value that would replace the object, or name another.
func (c *connection) undoMoves(ctx context.Context) error {
	forcing := c.memory.Forcing
	c.memory.Forcing = nil
	if c.resource.GetID() == "" && !session.CreationSucceeded(c.resource) {
		return nil
	}

	refused := slices.DeleteFunc(session.Moved(c.resource), func(at string) bool {
		isAround := func(attribute string) bool {
			rest, found := strings.CutPrefix(at, c.specPath(path{fieldpath.Field(attribute)}))
			return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
		}
		return !slices.ContainsFunc(forcing, isAround) && !c.movesIdentity(ctx, at)
	})
	if len(refused) == 0 {
		return nil
	}

	before := maps.Clone(c.resource.GetAnnotations())
	if err := session.Undo(c.resource, refused...); err != nil {
		return err
	}
	if c.deleting {
		session.PutBack(ctx, c.kube, c.resource)
		return nil
	}
	if err := c.saveAnnotations(ctx, before); err != nil {
		return err
	}
	return errors.Errorf("%s: the followed value would replace the object or name another, so it is being taken back: see the condition %s",
		strings.Join(atMost(refused), ", "), session.ConditionType)
}

// movesIdentity reports whether Terraform's ID is another than before a field moved.
func (c *connection) movesIdentity(ctx context.Context, at string) bool {
	earlier := c.resource.DeepCopyObject().(resource.Terraformed)
	if session.Undo(earlier, at) != nil {
		return false
	}
	session.PutBack(ctx, c.kube, earlier)
	return c.idOf(ctx, earlier) != c.idOf(ctx, c.resource)
}

// idOf returns "" after an error, which upjet goes on to report.
func (c *connection) idOf(ctx context.Context, tr resource.Terraformed) (id string) {
	setup, err := c.setUp(ctx, c.kube, c.resource)
	get := c.shared.ExternalName.GetIDFn
	if err != nil || get == nil {
		return ""
	}
	parameters, err := tr.GetParameters()
	if err == nil {
		parameters, err = c.shared.ApplyTFConversions(parameters, config.ToTerraform)
	}
	if err != nil {
		return ""
	}
	name := meta.GetExternalName(tr)
	if set := c.shared.ExternalName.SetIdentifierArgumentFn; set != nil {
		set(parameters, name)
	}
	_ = c.try("GetIDFn", parameters, func() { id, _ = get(ctx, name, parameters, setup.Map()) })
	return id
}
