package discover

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
)

// misprinted finds what fmt makes of a number and a verb for another type.
var misprinted = regexp.MustCompile(`%!\w\((int|int64|float64|json\.Number)=`)

// askProvider runs the provider's own configuration on the state as its
// controller would see it.
func (k *Kind) askProvider(o Object) (name string, err error) {
	const fix = "check ExternalName.GetExternalNameFn in the resource's configuration"
	defer func() {
		if p := recover(); p != nil {
			err = errors.Errorf("computing the external name panicked (%v): %s", p, fix)
		}
	}()
	asController := number.Native
	if k.resource.ShouldUseTerraformPluginFrameworkClient() {
		asController = frameworkNumber
	}
	state := map[string]any{}
	for _, attributes := range []map[string]any{o.Identity, o.State} {
		for key := range attributes {
			state[key] = withNumbers(o.attribute(key), asController)
		}
	}
	state, err = k.resource.ApplyTFConversions(state, config.FromTerraform)
	if err != nil {
		return "", errors.Wrap(err, "cannot run the resource's Terraform conversions")
	}
	// Every CRD has id as a string, whatever Terraform has. With no state at all,
	// the identity stands in for it.
	if id, numeric := number.Text(state["id"]); numeric {
		state["id"] = id
	} else if _, text := state["id"].(string); !text && (o.State == nil || state["id"] != nil) {
		if id, err := k.id(o); err == nil {
			state["id"] = id
		}
	}
	name, err = k.resource.ExternalName.GetExternalNameFn(state)
	if err != nil {
		return "", errors.Errorf("cannot compute the external name (%v): %s", err, fix)
	}
	name = number.WithPlainDecimals(name, state)
	switch {
	case name == "":
		return "", errors.New("the external name is empty: " + fix)
	case k.isSecret(name, o):
		return "", errors.New("the external name would show a sensitive value: " + fix)
	case misprinted.MatchString(name):
		return "", errors.Errorf("the external name %q has a number that was printed with the wrong verb: "+
			"use fmt.Sprint in the resource's ExternalName.GetExternalNameFn", clip(name))
	}
	return name, nil
}

// isSecret reports whether only a sensitive attribute accounts for a name.
func (k *Kind) isSecret(name string, o Object) bool {
	return k.reveals(name, o) && (k.isSensitive("id") || !strings.Contains(fmt.Sprint(o.attribute("id")), name))
}
