package secrets

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// After a restart, upjet makes up a state from the Secrets as they are now. Most vendors
// never return a password, so one that changed meanwhile would look as if it had been sent.

// removed stands in a state for a secret that the spec no longer names.
const removed = "typedref: a value that is no longer known"

type comparison struct {
	next   applied.Secrets
	unsent []string
}

// compare works once, since the hash is slow on purpose.
func (s *Spec) compare() *comparison {
	if s.compared != nil {
		return s.compared
	}
	last, values := s.LastSent(), map[string]applied.Value{}
	for _, use := range s.uses {
		if use.isInitial() {
			continue
		}
		if use.Value == nil && use.compose != nil && !slices.ContainsFunc(s.kept, func(k Use) bool { return k.Field == use.Field }) {
			continue // Its target is optional, and missing.
		}
		if use.Value == nil { // The object is only observed, and its Secret is missing.
			s.compared = &comparison{next: last}
			return s.compared
		}
		at := use.at.String()
		text, _ := json.Marshal(use.Value) // It is text, or was decoded from JSON.
		values[at] = applied.Value{Text: values[at].Text + string(text), Source: s.sources[at]}
	}

	next, unsent := last.Next(values)
	s.compared = &comparison{next: next, unsent: unsent}
	return s.compared
}

// Next returns the record for when the vendor has what the Secrets hold now.
func (s *Spec) Next() applied.Secrets {
	return s.compare().next
}

// HasUnsent reports whether a Secret holds other than was last sent.
func (s *Spec) HasUnsent() bool {
	return len(s.Unsent()) > 0
}

// Unsent returns the places of those.
func (s *Spec) Unsent() (places []object.Path) {
	if meta.WasDeleted(s.Resource) || s.LastSent() == nil {
		return nil
	}
	for _, attribute := range s.compare().unsent {
		if at, err := object.ParseFieldPath(attribute); err == nil && len(at) > 0 {
			places = append(places, at)
		}
	}
	return places
}

// ForgetUnsent makes a state differ from the configuration in each such attribute.
func (s *Spec) ForgetUnsent(state, configuration map[string]any) (changed bool) {
	for _, at := range s.Unsent() {
		if at.Parent().Get(state) == nil {
			continue
		}
		declared := s.Carried.Schema(at.Attribute())
		want, have := at.Get(configuration), s.Carried.FromState(at.Get(state), declared)
		switch {
		case declared == nil || declared.WriteOnly || len(tfvalue.Differences(at, want, have, declared)) > 0:
		case want != nil:
			at.Set(state, nil)
			changed = true
		case declared.Type == schema.TypeString && !declared.Computed:
			at.Set(state, removed)
			changed = true
		}
	}
	return changed
}

// DropRemoved keeps what ForgetUnsent has made up out of the connection Secret.
func DropRemoved(details managed.ConnectionDetails) {
	maps.DeleteFunc(details, func(_ string, value []byte) bool { return string(value) == removed })
}
