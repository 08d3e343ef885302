package connector

import (
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/session"
)

// AnotherID is the fix for an import that fails.
const AnotherID = "set the annotation " + meta.AnnotationKeyExternalName + " to the ID that terraform import takes"

// notFound is the error of an object that may not create. It starts as Crossplane's own does.
func (j *Job) notFound() error {
	return errors.Errorf("external resource does not exist: %s: %s", j.searched(), AnotherID)
}

func (j *Job) searched() string {
	if j.triedID == "" {
		return "there is no ID to look for"
	}
	return fmt.Sprintf("the vendor has nothing with the ID %q", j.triedID)
}

// warnOfFailedImport is for a creation. A name that only the vendor gives, on a new object, was meant to import one.
func (j *Job) warnOfFailedImport() {
	tr := j.Resource
	isNew := !j.ledger.recorded && !j.ledger.inherited
	if isNew && j.Config.ExternalName.DisableNameInitializer && meta.GetExternalName(tr) != "" {
		const fix = "to import one, leave Create out of managementPolicies, and " + AnotherID
		j.Guard.Event(tr, event.Warning(eventNotImported, j.hidden.Error(errors.Errorf("%s, so a new object is created: %s", j.searched(), fix))))
	}
}

// WasCreated reports whether the provider has seen a creation of the object through.
func (j *Job) WasCreated() bool {
	return session.CreationSucceeded(j.Resource) && j.Resource.GetAnnotations()[creatingAnnotation] == ""
}

// CreationUnknown reports whether one has begun that this process has not seen end.
func (j *Job) CreationUnknown() bool {
	return j.ledger.creationUnknown()
}
