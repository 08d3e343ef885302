package exact

import (
	"context"
	"maps"
	"runtime"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
)

// The wrappers in this file give an author's functions exact numbers. upjet
// calls some of them before any conversion.

func (c *connection) wrapID(get config.GetIDFn) config.GetIDFn {
	if get == nil {
		return nil
	}
	return func(ctx context.Context, name string, params, setup map[string]any) (id string, err error) {
		refused := c.refuseUnlessDeleting(c.try("GetIDFn", params, func() { id, err = get(ctx, name, params, setup) }))
		if refused != nil {
			return "", refused
		}
		if c.specRefused != nil {
			return c.idForDeletion(err == nil && id == name, name)
		}
		if err != nil || !c.hooks.DecimalNames {
			return id, err
		}
		configuration, _ := setup["configuration"].(terraform.ProviderConfiguration)
		return number.WithPlainDecimals(id, name, params, setup, map[string]any(configuration)), nil
	}
}

func (c *connection) wrapExternalName(get config.GetExternalNameFn) config.GetExternalNameFn {
	if get == nil {
		return nil
	}
	current := meta.GetExternalName(c.resource)
	return func(state map[string]any) (name string, err error) {
		defer c.unfit()()
		if err := c.restore(state); err != nil {
			return "", err
		}
		if c.numericID {
			state = maps.Clone(state) // The author's conversions are yet to see the number.
			idToString(state)
		}
		if refused := c.try("GetExternalNameFn", state, func() { name, err = get(state) }); refused != nil {
			if c.deleting {
				return current, nil
			}
			return "", refused
		}
		if err != nil || !c.hooks.DecimalNames {
			return name, err
		}
		return number.WithPlainDecimals(name, state), nil
	}
}

func (c *connection) wrapDetails(get config.AdditionalConnectionDetailsFn) config.AdditionalConnectionDetailsFn {
	if get == nil {
		return nil
	}
	return func(state map[string]any) (details map[string][]byte, err error) {
		defer c.unfit()()
		if err := c.restore(state); err != nil {
			return nil, err
		}
		if refused := c.try("AdditionalConnectionDetailsFn", state, func() { details, err = get(state) }); refused != nil {
			c.detailsRefused = refused // Not an error here, for the reasons that fit gives.
		}
		if err != nil || len(c.carried.secrets) == 0 {
			return details, err
		}
		all, err := c.publish(state)
		if all == nil {
			return details, err
		}
		maps.Copy(all, details)
		return all, nil
	}
}

// try turns an author's failed .(float64) on a large integer into an error. Any
// other panic goes on.
func (c *connection) try(function string, inputs map[string]any, call func()) (refused error) {
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		var found []string
		if _, ok := r.(*runtime.TypeAssertionError); ok {
			visit(inputs, "", func(path string, v any) {
				_, isFloat := v.(float64)
				if text, ok := number.LargeText(v); ok && !isFloat {
					path, text = c.shown(path, text)
					found = append(found, path+": "+text)
				}
			})
		}
		if len(found) == 0 {
			panic(r)
		}
		refused = errors.Errorf("%s cannot be carried exactly: the provider's %s takes only a float64 (%v); use a number below 2^53, or have the provider's author accept an int there", strings.Join(found, ", "), function, r)
	}()
	call()
	return nil
}
