// Package inprocess has the routes through upjet's clients for a Terraform provider that is
// linked in: sdk.go for SDKv2, and framework.go for the Plugin Framework.
package inprocess

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/controller"

	"github.com/typedref/typedref/internal/connector"
)

// An Upjet makes upjet's connector anew for each reconcile. That is one small struct,
// and the only way for a conversion to know whose state it converts.
type Upjet func(*connector.Job) managed.ExternalConnector

// linked is what the two routes have in common.
type linked struct {
	job     *connector.Job
	upjet   managed.ExternalConnector
	tracker *controller.AsyncTracker
}

func link(job *connector.Job, store *controller.OperationTrackerStore, upjet Upjet) linked {
	return linked{job: job, upjet: upjet(job), tracker: store.Tracker(job.Resource)}
}

func (linked) KnownAbsent() bool { return false }

func (linked) Planned() bool { return true }
