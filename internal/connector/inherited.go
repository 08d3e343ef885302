package connector

import (
	"cmp"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/converge"
	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/text/spell"
)

// asWrittenAnnotation lets an inherited object go on.
const asWrittenAnnotation = "typedref.github.io/as-written"

func sendsAsWritten(tr resource.Terraformed) bool {
	return tr.GetAnnotations()[asWrittenAnnotation] == "true"
}

func wasManaged(tr resource.Terraformed) bool {
	_, hasPrivateState := tr.GetAnnotations()[resource.AnnotationKeyPrivateRawAttribute]
	return hasPrivateState || tr.GetID() != "" || !meta.GetExternalCreateSucceeded(tr).IsZero()
}

// An inheritance is an object that plain upjet, or an earlier release, has managed. Those evaluate
// templates and drop empty values. An upgrade must not change what the vendor has, so an object
// that this matters to stops.
type inheritance struct {
	job *Job
}

// check returns why the object stops. One that need not is inherited no longer.
func (i inheritance) check(o managed.ExternalObservation, readErr error) error {
	j, tr := i.job, i.job.Resource
	if !j.ledger.inherited {
		return nil
	}

	problem, dropped := cmp.Or(i.changedText(), i.changedSecret(), i.changedSetting()), i.droppedValue()
	if problem == "" && !o.ResourceUpToDate {
		problem = dropped
	}
	if problem != "" && j.MayWrite() && !sendsAsWritten(tr) {
		return errors.Errorf(`%s; to send it as it is written, set the annotation %s to "true"`, problem, asWrittenAnnotation)
	}

	// A dropped value shows only in a plan, and an object that is only observed may yet be managed.
	undecided := problem != "" && !j.MayWrite()
	unplanned := dropped != "" && (readErr != nil || !j.route.Planned())
	j.ledger.inherited = undecided || unplanned
	return nil
}

func (i inheritance) droppedValue() (problem string) {
	const fix = "to keep the vendor's, remove the field"
	if emptied := converge.Unemptied(i.job.Resource); len(emptied) > 0 {
		return fmt.Sprintf("%s, and an empty value was not sent before: %s", emptied[0], fix)
	}
	if zeros := converge.Zeros(i.job.Resource); len(zeros) > 0 {
		return fmt.Sprintf("%s, which was sent in its place before: %s", zeros[0], fix)
	}
	return ""
}

func (i inheritance) changedText() (problem string) {
	tr, root := i.job.Resource, object.Root(i.job.Resource)
	// Connect has reported the errors of all three.
	status, _ := tr.GetObservation()
	parameters, _ := tr.GetParameters()
	initial, _ := tr.GetInitParameters()
	return cmp.Or(i.changedTextIn(root.ForProvider(), parameters, status), i.changedTextIn(root.InitProvider(), initial, status))
}

func (i inheritance) changedTextIn(part object.Node, parameters, status map[string]any) (problem string) {
	atVendor := map[string]bool{}
	for _, text := range object.Texts(status) {
		atVendor[text] = true
	}

	meaning := i.job.Escapes.meaning()
	for at, text := range object.Texts(parameters) {
		meant := meaning(text)
		if atVendor[meant] || i.job.habits.Evaluates.Gave(text, meant) {
			continue
		}
		had := ""
		if have, isText := at.Get(status).(string); isText {
			had = ", " + spell.Brief(have)
		}
		field, _ := carried.Locate(part, at)
		return fmt.Sprintf("%s: %s was evaluated as a template before, and is now text: write the text that the vendor has%s",
			field, spell.Brief(text), had)
	}
	return ""
}

const secretFix = "it holds ${ or %{, which was evaluated as a template before, and is now text: " +
	"store the value that the vendor has, with ${ for $${ and %{ for %%{"

func (i inheritance) changedSecret() (problem string) {
	for _, use := range i.job.Secrets.Uses() {
		for _, text := range object.Texts(use.Value) {
			if i.job.habits.Evaluates.Changed(text) {
				return fmt.Sprintf("%s: %s: %s", use.Field, use.Ref, secretFix)
			}
		}
	}
	return ""
}

// changedSetting passes over a provider from typedref new, whose settings always were text.
func (i inheritance) changedSetting() (problem string) {
	escapes := i.job.Escapes
	if !escapes.Apply {
		return ""
	}
	for at, text := range object.Texts(i.job.Setup.Settings()) {
		if template.Everything.Changed(text) && !template.Everything.Gave(text, escapes.SettingMeaning(text)) {
			return fmt.Sprintf("the provider's setting %s, from the ProviderConfig or its Secret: %s", at, secretFix)
		}
	}
	return ""
}
