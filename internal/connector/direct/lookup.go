package direct

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector"
	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/plugin/block"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// A lookup is the route of a data source, and its own client. It only reads, and stores nothing.
type lookup struct {
	caller
	managed.NopClient

	// answer has the attributes of the last Observe.
	answer json.RawMessage
}

// A data source has no plan, so nothing of it differs or needs a replacement.

func (*lookup) KnownAbsent() bool                         { return false }
func (*lookup) Planned() bool                             { return false }
func (*lookup) Changes(context.Context) ([]string, error) { return nil, nil }
func (*lookup) Forcing(context.Context, error) []string   { return nil }

func (l *lookup) Connect(ctx context.Context) (managed.ExternalClient, error) {
	if err := l.prepare(ctx); err != nil {
		return nil, err
	}
	l.addTimeouts(l.request.parameters)
	return l, nil
}

func (l *lookup) State() (map[string]any, error) {
	if l.answer == nil {
		return nil, nil
	}
	return number.Decode[map[string]any](l.answer)
}

// Observe implements managed.ExternalClient.
func (l *lookup) Observe(ctx context.Context, mg xpresource.Managed) (o managed.ExternalObservation, err error) {
	tr, question := mg.(resource.Terraformed), l.question(mg)
	l.answer = l.memory.Echo.Take(question)
	if l.answer != nil {
		return l.report(tr)
	}

	l.answer, err = l.ask(ctx)
	if err != nil {
		return o, err
	}
	o, err = l.report(tr)
	if meta.GetExternalName(tr) != l.request.name {
		l.memory.Echo = stored.NewEcho(question, l.answer)
	}
	return o, err
}

// question is a checksum of all that asks for a new read.
func (l *lookup) question(mg xpresource.Managed) [sha256.Size]byte {
	requested, _ := meta.GetReconcileRequest(mg)
	encoded, _ := json.Marshal([]any{l.request.parameters, l.request.provider, requested}) // The validation reports what does not encode.
	return sha256.Sum256(encoded)
}

func (l *lookup) ask(ctx context.Context) (answer json.RawMessage, err error) {
	refused := false
	err = l.with(ctx, func(p *plugin.Process) error {
		config, err := l.validated(ctx, p)
		if err == nil {
			answer, err = p.LookUp(ctx, l.resource, config)
		}
		refused = errors.As(err, &plugin.Diagnostics{}) || errors.As(err, &block.Mistake{})
		return err
	})
	if err == nil || refused {
		l.memory.Suspect = false
	}
	if refused {
		return nil, connector.NoResultError{Cause: err}
	}
	return answer, err
}

// report shows the answer in the object.
func (l *lookup) report(tr resource.Terraformed) (o managed.ExternalObservation, err error) {
	attributes, err := l.State()
	if err != nil {
		return o, err
	}
	tfvalue.Native(attributes)

	o = managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}
	o.ConnectionDetails, err = resource.GetConnectionDetails(attributes, tr, l.job.Config)
	if err != nil {
		return o, err
	}
	if id := l.resource.Block.Fields["id"]; id != nil && id.Sensitive {
		o.ConnectionDetails = withIDMoved(o.ConnectionDetails, attributes)
	}
	if err := l.takeName(tr, attributes); err != nil {
		return o, err
	}
	if _, err := l.show(tr, attributes); err != nil {
		return o, err
	}
	l.markAvailable(tr)
	return o, nil
}

// withIDMoved takes a sensitive id out of the attributes. The generated types take every id to be plain.
func withIDMoved(details managed.ConnectionDetails, attributes map[string]any) managed.ConnectionDetails {
	moved := managed.ConnectionDetails{"attribute.id": []byte(textOf(attributes["id"]))}
	maps.Copy(moved, details)
	attributes["id"] = nil
	return moved
}

func (l *lookup) takeName(tr resource.Terraformed, attributes map[string]any) error {
	if textOf(attributes["id"]) == "" {
		meta.RemoveAnnotations(tr, meta.AnnotationKeyExternalName)
		return nil
	}
	name, err := l.job.Config.ExternalName.GetExternalNameFn(attributes)
	if err != nil {
		return errors.Wrap(err, "cannot get external name")
	}
	meta.SetExternalName(tr, name)
	return nil
}
