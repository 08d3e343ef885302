package config

import (
	"github.com/crossplane/upjet/v2/pkg/config"

	trconfig "github.com/typedref/typedref/pkg/config"
)

func addReferences(p *config.Provider) {
	// A repository's external name is its name. Its number is an attribute.
	repositoryID := trconfig.To("github_repository", trconfig.Attribute("repo_id"))

	p.AddResourceConfigurator("github_actions_runner_group", func(r *config.Resource) {
		r.References["selected_repository_ids"] = repositoryID
	})

	p.AddResourceConfigurator("github_organization_ruleset", func(r *config.Resource) {
		// An actor is a team, unless its reference names the other kind.
		r.References["bypass_actors.actor_id"] = trconfig.AnyOf([]config.Reference{
			trconfig.To("github_team"),
			trconfig.To("github_organization_custom_role"),
		})

		// Managed repositories, after those that the user lists by number.
		r.References["conditions.repository_id"] = trconfig.With(repositoryID, trconfig.Append())
	})
}
