package connector

import (
	"context"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/terraform"

	"github.com/typedref/typedref/internal/connector/numbers"
	"github.com/typedref/typedref/internal/number"
)

// authors wraps the functions of a resource's config, to give them exact numbers.
// upjet calls some of them before any conversion.
type authors struct {
	job *Job
}

// identifier uses the last function that upjet calls on the parameters, after it has
// put its secrets there. In process, it then calls it on a state that it rebuilds.
func (a authors) identifier(set config.SetIdentifierArgumentsFn) config.SetIdentifierArgumentsFn {
	j := a.job
	return func(m map[string]any, name string) {
		j.Secrets.Send(m)
		if set != nil {
			set(m, name)
		}
		if j.Sent == nil {
			j.Sent = m
			return
		}
		j.Secrets.ForgetUnsent(m, j.Sent)
	}
}

func (a authors) id(get config.GetIDFn) config.GetIDFn {
	if get == nil {
		return nil
	}
	j := a.job
	return func(ctx context.Context, name string, parameters, setup map[string]any) (id string, err error) {
		defer func() { j.triedID = id }()
		refused := numbers.Try("GetIDFn", parameters, j.Carried, func() { id, err = get(ctx, name, parameters, setup) })
		if stop := j.Refusal.unlessDeleting(refused); stop != nil {
			return "", stop
		}
		if j.Refusal.Happened() {
			return j.Refusal.idForDeletion(err == nil && id == name, name)
		}
		if err != nil || !j.DecimalNames {
			return id, err
		}
		settings, _ := setup["configuration"].(terraform.ProviderConfiguration)
		return number.WithPlainDecimals(id, name, parameters, setup, map[string]any(settings)), nil
	}
}

func (a authors) externalName(get config.GetExternalNameFn) config.GetExternalNameFn {
	if get == nil {
		return nil
	}
	j, current := a.job, meta.GetExternalName(a.job.Resource)
	return func(state map[string]any) (name string, err error) {
		defer j.inbound.Unfit()()
		if err := a.restore(state); err != nil {
			return "", err
		}
		if j.numericID {
			state = maps.Clone(state) // The author's conversions are yet to see the number.
			j.IDToString(state)
		}

		refused := numbers.Try("GetExternalNameFn", state, j.Carried, func() { name, err = get(state) })
		switch {
		case (refused != nil && j.Deleting) || (j.keepsName && current != ""):
			return current, nil
		case refused != nil:
			return "", refused
		case err != nil || !j.DecimalNames:
			return name, err
		}
		return number.WithPlainDecimals(name, state), nil
	}
}

func (a authors) details(get config.AdditionalConnectionDetailsFn) config.AdditionalConnectionDetailsFn {
	if get == nil {
		return nil
	}
	j := a.job
	return func(state map[string]any) (details map[string][]byte, err error) {
		defer j.inbound.Unfit()()
		if err := a.restore(state); err != nil {
			return nil, err
		}

		refused := numbers.Try("AdditionalConnectionDetailsFn", state, j.Carried, func() { details, err = get(state) })
		if refused != nil {
			j.inbound.NoteRefusedDetails(refused) // Not an error here, for the reasons that Fit gives.
		}
		if err != nil || len(j.Carried.Secrets()) == 0 {
			return details, err
		}

		all, err := j.Carried.Publish(state)
		if all == nil {
			return details, err
		}
		maps.Copy(all, details)
		return all, nil
	}
}

func (a authors) restore(state map[string]any) error {
	if !a.job.Numbers {
		return nil
	}
	return a.job.inbound.Restore(state)
}
