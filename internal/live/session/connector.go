package session

import (
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/object"
)

// This file has what a connector needs of the references.

// PutBack restores, in memory, the values that a re-apply has taken out of the
// lists of an object that is being deleted, and those that Undo asks for. It resolves nothing.
func PutBack(ctx context.Context, c client.Client, mg resource.Managed) {
	if s := New(mg, Restoring); len(s.Old.Fields) > 0 {
		_ = s.Run(ctx, c) // Restoring does what it can, and has no errors.
	}
}

// ResolvedTexts returns the text of each value that references have given an
// object, by its record. A joined field gives one text, and a literal none.
func ResolvedTexts(mg resource.Managed) (texts []string) {
	facts := owner.Of(mg)
	for _, e := range record.Read(mg).Fields {
		switch {
		case !e.HasResolved():
		case e.Appended:
			texts = append(texts, e.Values...)
		default:
			// The record has only the parts of a joined text, and only a digest of a long one.
			texts = append(texts, facts.Values(object.ParseQuoted(e.At))...)
		}
	}
	return texts
}

// Moved returns the fields that following has moved, and whose new values status does not show.
func Moved(mg resource.Managed) (fields []string) {
	facts := owner.Of(mg)
	for _, e := range record.Read(mg).Fields {
		if decide.Pending(&e, facts) {
			fields = append(fields, e.At)
		}
	}
	return fields
}

// Undo notes in the record that some of those must move back.
func Undo(mg resource.Managed, fields ...string) error {
	r := record.Read(mg)
	for i, e := range r.Fields {
		r.Fields[i].Undo = e.Undo || slices.Contains(fields, e.At)
	}
	return record.Write(mg, r)
}
