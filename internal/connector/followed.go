package connector

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/numbers"
	"github.com/typedref/typedref/internal/connector/referenced"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/text/spell"
)

// moves are the values that following has changed, and that the vendor does not have yet.
type moves struct {
	connector *Connector
	job       *Job
}

// undoRefused has the resolver take back each that would replace the object, or name another.
func (m moves) undoRefused(ctx context.Context) error {
	tr, memory := m.job.Resource, m.job.Memory
	forcing := memory.Forcing
	memory.Forcing = nil
	if tr.GetID() == "" && !session.CreationSucceeded(tr) {
		return nil
	}

	refused := slices.DeleteFunc(session.Moved(tr), func(at string) bool {
		return !m.isAmong(at, forcing) && !m.changesID(ctx, at)
	})
	if len(refused) == 0 {
		return nil
	}

	before := maps.Clone(tr.GetAnnotations())
	if err := session.Undo(tr, refused...); err != nil {
		return err
	}
	if m.job.Deleting {
		session.PutBack(ctx, m.connector.Kube, tr)
		return nil
	}
	if err := m.job.ledger.saveAnnotations(ctx, before); err != nil {
		return err
	}
	return errors.Errorf("%s: the followed value would replace the object or name another, so it is being taken back: see the condition %s",
		strings.Join(spell.Few(refused), ", "), session.ConditionType)
}

// isAmong reports whether a field is in one of some attributes.
func (m moves) isAmong(at string, attributes []string) bool {
	return slices.ContainsFunc(attributes, func(attribute string) bool {
		around, _ := carried.Locate(object.Root(m.job.Resource).ForProvider(), object.Path{object.Field(attribute)})
		return object.ParseQuoted(at).HasPrefix(around)
	})
}

// changesID reports whether Terraform's ID is another than before a field moved.
func (m moves) changesID(ctx context.Context, at string) bool {
	earlier := m.job.Resource.DeepCopyObject().(resource.Terraformed)
	if session.Undo(earlier, at) != nil {
		return false
	}
	session.PutBack(ctx, m.connector.Kube, earlier)
	return m.idOf(ctx, earlier) != m.idOf(ctx, m.job.Resource)
}

// idOf returns "" after an error, which upjet goes on to report.
func (m moves) idOf(ctx context.Context, tr resource.Terraformed) (id string) {
	cfg := m.connector.Config
	setup, err := m.job.Setup.Get(ctx, m.connector.Kube, m.job.Resource)
	if err != nil || cfg.ExternalName.GetIDFn == nil {
		return ""
	}
	parameters, err := tr.GetParameters()
	if err == nil {
		values, _ := referenced.Read(m.connector.Kube.Scheme(), tr, m.job.Carried) // Connecting reports the error.
		values.Set(parameters)
		parameters, err = cfg.ApplyTFConversions(parameters, config.ToTerraform)
	}
	if err != nil {
		return ""
	}

	name := meta.GetExternalName(tr)
	if set := cfg.ExternalName.SetIdentifierArgumentFn; set != nil {
		set(parameters, name)
	}
	_ = numbers.Try("GetIDFn", parameters, m.job.Carried, func() { id, _ = cfg.ExternalName.GetIDFn(ctx, name, parameters, setup.Map()) })
	return id
}
