package config_test

import (
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	trconfig "github.com/typedref/typedref/pkg/config"
)

func TestReplaceIsAConfiguratorOfOneKind(t *testing.T) {
	p := config.NewProvider(trconfig.Schema([]byte(schema)), "acme", "example.com/provider-acme", nil)
	p.AddResourceConfigurator("acme_runner", trconfig.Replace)
	p.ConfigureResources()

	if !fieldspec.Replaces(p.Resources["acme_runner"]) || fieldspec.Replaces(p.Resources["acme_repository"]) {
		t.Error("want only the runner replaced")
	}
}
