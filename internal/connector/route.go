package connector

import (
	"context"
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/resource"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/numbers"
	"github.com/typedref/typedref/internal/connector/template"
)

// A Route is one way to Terraform, for one reconcile of one object. Attributes are named
// as Terraform names them, at the top of the resource.
type Route interface {
	Habits() Habits
	// KnownAbsent reports, without asking the vendor, that an earlier read found nothing.
	KnownAbsent() bool
	// Connect returns a client that waits for its writes. It is called again after a
	// change to what Terraform is to get.
	Connect(ctx context.Context) (managed.ExternalClient, error)
	// State returns Terraform's own attributes, with exact numbers, or nil when it has none.
	State() (map[string]any, error)
	// Planned reports whether the last Observe compared the state with the configuration.
	Planned() bool
	// Changes returns the attributes that the last Observe found to differ.
	Changes(ctx context.Context) ([]string, error)
	// Forcing returns the attributes that need a replacement, when that is what err refuses.
	Forcing(ctx context.Context, err error) []string
	// Problems has the plugin validate a configuration, and returns a summary of each error.
	Problems(ctx context.Context, configuration map[string]any) ([]string, error)
}

// A Planner is a Route that has the plugin's plans in its own hands.
type Planner interface {
	// NeedsReplacement returns the attributes that the last Observe found to need one.
	NeedsReplacement() []string
	// WasJustReplaced reports whether the object is the result of one for this very spec, and has never agreed with that.
	WasJustReplaced() bool
	// Replace stands in for the client's Create, and first deletes the object.
	Replace(ctx context.Context, tr resource.Terraformed) (managed.ExternalCreation, error)
	// PlannedState returns the attributes of the last plan, in the form of State. Unknown ones are nil.
	PlannedState() map[string]any
	// Preview plans a configuration for the object that the last Observe found.
	Preview(ctx context.Context, configuration map[string]any) (changing, forcing []string, err error)
}

// An Opener makes a job's route, and may edit the job's Config.
type Opener func(context.Context, *Job) Route

// Habits are how a route differs from one that has nothing to allow for.
type Habits struct {
	carried.Form

	// Rounds is set when the client decodes the state through float64.
	Rounds bool
	// Evaluates is what plain upjet makes of a template on this route.
	Evaluates template.Evaluation
	// AlwaysHasID is set when a resource has an id, whatever its schema says.
	AlwaysHasID bool
	// ValidatesOnRead is set when fields that conflict fail a read.
	ValidatesOnRead bool
	// Floats is set when a live schema tells floats from integers.
	Floats numbers.Floats
	// Unquote, if set, gives the number that a string in a numeric field of the state stands for.
	Unquote func(text string) (n json.Number, ok bool)
}
