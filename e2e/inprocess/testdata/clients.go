package config

import "github.com/crossplane/upjet/v2/pkg/config"

// clients leaves every resource to the Terraform CLI.
func clients() []config.ProviderOption {
	return nil
}
