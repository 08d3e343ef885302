package exact

import (
	"cmp"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/template"
)

// Plain upjet evaluates templates and drops empty lists, and so did earlier releases. An
// upgrade must not change what the vendor has, so an object that this matters to stops.

// asWrittenAnnotation lets such an object go on.
const asWrittenAnnotation = "typedref.github.io/as-written"

func (c *connection) sendsAsWritten() bool {
	return c.resource.GetAnnotations()[asWrittenAnnotation] == "true"
}

func wasManaged(tr resource.Terraformed) bool {
	_, hasPrivateState := tr.GetAnnotations()[resource.AnnotationKeyPrivateRawAttribute]
	return hasPrivateState || tr.GetID() != "" || !meta.GetExternalCreateSucceeded(tr).IsZero()
}

// checkInherited returns why an inherited object stops. One that need not is inherited no longer.
func (c *connection) checkInherited(o managed.ExternalObservation, readErr error) error {
	if !c.inherited {
		return nil
	}
	problem := cmp.Or(c.changedText(), c.changedSecret(), c.changedSetting())
	if emptied := c.unemptied(); problem == "" && len(emptied) > 0 && !o.ResourceUpToDate {
		problem = emptied[0].String() + ", and an empty value was not sent before: to keep the vendor's, remove the field"
	}
	if problem != "" && c.mayWrite() && !c.sendsAsWritten() {
		return errors.Errorf(`%s; to send it as it is written, set the annotation %s to "true"`, problem, asWrittenAnnotation)
	}
	// An empty list shows only in a plan, and an object that is only observed may yet be managed.
	undecided := problem != "" && !c.mayWrite()
	unplanned := len(c.unemptied()) > 0 && (readErr != nil || !c.route.planned())
	c.inherited = undecided || unplanned
	return nil
}

// wasSentAs reports whether a text of the spec used to arrive as it is now meant.
func (c *connection) wasSentAs(text, meant string) bool {
	if c.workspace != nil {
		return template.Gives(text, meant)
	}
	return !c.evaluatesCalls() || !template.CallsFunction(text)
}

func (c *connection) changedText() (problem string) {
	atVendor := map[string]bool{}
	status, _ := c.resource.GetObservation() // Connect has reported any error.
	eachText(status, nil, func(_ path, text string) { atVendor[text] = true })

	meaning := c.meaning()
	for _, part := range []struct {
		name string
		get  func() (map[string]any, error)
	}{{forProvider, c.resource.GetParameters}, {initProvider, c.resource.GetInitParameters}} {
		parameters, _ := part.get()
		eachText(parameters, nil, func(at path, text string) {
			meant := meaning(text)
			if problem != "" || atVendor[meant] || c.wasSentAs(text, meant) {
				return
			}
			had := ""
			if have, isText := valueAt(status, at).(string); isText {
				had = ", " + brief(have)
			}
			problem = fmt.Sprintf("%s: %s was evaluated as a template before, and is now text: write the text that the vendor has%s",
				part.name+c.crdPath(at), brief(text), had)
		})
	}
	return problem
}

const secretFix = "it holds ${ or %{, which was evaluated as a template before, and is now text: " +
	"store the value that the vendor has, with ${ for $${ and %{ for %%{"

func (c *connection) changedSecret() (problem string) {
	for _, use := range c.secrets.uses {
		eachText(use.value, nil, func(_ path, text string) {
			changed := c.evaluatesCalls() && template.CallsFunction(text)
			if changed || (c.workspace != nil && template.WasChanged(text)) {
				problem = cmp.Or(problem, fmt.Sprintf("%s: %s: %s", use.field, use.ref, secretFix))
			}
		})
	}
	return problem
}

// changedSetting passes over a provider from typedref new, whose settings always were text.
func (c *connection) changedSetting() (problem string) {
	if !c.hasEscapes() {
		return ""
	}
	eachText(c.settings(), nil, func(at path, text string) {
		if template.WasChanged(text) && !template.Gives(text, c.settingMeaning(text)) {
			problem = cmp.Or(problem, fmt.Sprintf("the provider's setting %s, from the ProviderConfig or its Secret: %s", at, secretFix))
		}
	})
	return problem
}
