package config

import (
	"github.com/crossplane/upjet/v2/pkg/config"

	trconfig "github.com/typedref/typedref/pkg/config"
)

func addReferences(p *config.Provider) {
	network := config.Reference{TerraformName: "acme_network"}
	server := config.Reference{TerraformName: "acme_server"}
	public := trconfig.To("acme_network", trconfig.Attribute("public"))

	p.AddResourceConfigurator("acme_server", func(r *config.Resource) {
		r.References["network_id"] = network // TypeInt
		r.References["peer_ids"] = network   // TypeSet of TypeInt
		r.References["public"] = public      // TypeBool
	})

	p.AddResourceConfigurator("acme_route", func(r *config.Resource) {
		r.References["network_id"] = network
		r.References["via.server_id"] = server // In an embedded singleton list.
	})

	p.AddResourceConfigurator("acme_firewall", func(r *config.Resource) {
		r.References["network_id"] = network // Int64Attribute
		r.References["server_id"] = server
		r.References["peer_ids"] = network // SetAttribute of Int64Type
		r.References["public"] = public    // BoolAttribute
	})
}
