package lateinit

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/object"
)

// A Plugin is the only one that knows which fields conflict: a JSON schema does not say.
type Plugin interface {
	// Configuration returns what Terraform has been given, and what it would get of the spec as it is now.
	Configuration() (sent, now map[string]any, err error)
	// Problems returns a summary of each error in a configuration.
	Problems(ctx context.Context, configuration map[string]any) ([]string, error)
}

// DropConflicting unsets the fields that were late-initialized before the user set
// one that they conflict with. It reports whether there were any.
func (t *Turn) DropConflicting(ctx context.Context) bool {
	generation := t.Resource.GetGeneration()
	if t.Memory.Validated == generation {
		return false
	}
	owners := owner.Of(t.Resource)
	lateInitialized := t.fields(func(f object.Node) bool {
		return !f.IsZero() && owners.Owner(f.Path(object.InManifest).Quoted()) == owner.Provider
	})

	conflicting, err := t.conflicting(ctx, lateInitialized)
	if err == nil && len(conflicting) == 0 {
		t.Memory.Validated = generation
	}
	t.unset(conflicting)
	return len(conflicting) > 0
}

func (t *Turn) unset(conflicting []object.Node) {
	for _, f := range conflicting {
		f.Value().SetZero()
		if !slices.Contains(t.Record.Conflicting, attributeOf(f)) {
			t.Record.Conflicting = append(t.Record.Conflicting, attributeOf(f))
		}
	}
}

// The SDK's summaries, and those of the Framework's validators.
var conflict = regexp.MustCompile(`(?i)conflict|combination`)

// conflicting returns those of some fields that the plugin refuses beside the others.
// It asks about half of them at a time.
func (t *Turn) conflicting(ctx context.Context, fields []object.Node) (refused []object.Node, err error) {
	if len(fields) == 0 {
		return nil, nil
	}
	sent, values, err := t.Plugin.Configuration()
	if err != nil {
		return nil, err
	}
	problemsWith := func(some []object.Node) (problems []string) {
		configuration := maps.Clone(sent)
		for _, f := range fields {
			delete(configuration, attributeOf(f))
		}
		for _, f := range some {
			configuration[attributeOf(f)] = values[attributeOf(f)]
		}
		if err == nil {
			problems, err = t.Plugin.Problems(ctx, configuration)
		}
		return problems
	}
	all := problemsWith(fields)
	if len(all) == 0 {
		return nil, err
	}

	usersOwn := len(problemsWith(nil))
	var accepted []object.Node
	var sift func(some []object.Node, problems []string)
	sift = func(some []object.Node, problems []string) {
		switch {
		case len(problems) <= usersOwn:
			accepted = append(accepted, some...)
		case len(some) > 1:
			for half := range slices.Chunk(some, (len(some)+1)/2) {
				sift(half, problemsWith(slices.Concat(accepted, half)))
			}
		case t.isComputed(some[0]) || slices.ContainsFunc(problems, conflict.MatchString):
			refused = append(refused, some[0])
		default:
			// Unsetting it would remove the vendor's value. Kept, it is named in the plugin's own error.
			accepted, usersOwn = append(accepted, some[0]), len(problems)
		}
	}
	sift(fields, all)
	if err != nil {
		return nil, err
	}
	return refused, nil
}

func (t *Turn) isComputed(f object.Node) bool {
	s := t.Carried.Schema(attributeOf(f))
	return s != nil && s.Computed
}
