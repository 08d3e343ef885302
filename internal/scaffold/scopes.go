package scaffold

import (
	"slices"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/project/edit"
)

// withScopes returns a config's text, and what it says, with the scopes of the flag, or else its own, or else
// the namespaced one. With both, `kubectl get KIND` would find the cluster-scoped twin of each kind.
func (c Config) withScopes(text []byte, before project.Config) ([]byte, project.Config, error) {
	scopes := edit.Key{Path: []string{"scopes"}, List: []string{definition.ScopeNamespaced}}
	if len(c.Scopes) > 0 {
		scopes.List, scopes.Force = c.Scopes, true
	}
	text, after, err := set(text, scopes)
	if err != nil || !needsItsGroupKept(after) {
		return text, after, err
	}
	return set(text, edit.Key{Path: []string{"namespacedGroup"}, Value: before.GroupOf(definition.ScopeNamespaced)})
}

// needsItsGroupKept reports whether the namespaced kinds would move when the cluster scope is added.
// A rootGroup is theirs as it stands only while they are alone.
func needsItsGroupKept(c project.Config) bool {
	return c.RootGroup != "" && !slices.Contains(c.Scopes, definition.ScopeCluster)
}

func set(text []byte, key edit.Key) ([]byte, project.Config, error) {
	text, err := edit.Set(text, key)
	if err != nil {
		return nil, project.Config{}, err
	}
	config, err := project.ParseStart(text)
	return text, config, err
}
