// Package lifecycle makes a provider of each of several published plugins, with typedref new --plugin and no edit. Every kind that
// can run on loopback is then created, read after a restart, updated and deleted. docs/reference/plugins.md has the results.
//
// The manifests are in testdata, a file for each plugin, and fixtures_test.go describes their form. To work on a few of them:
//
//	make e2e E2E='-v ./lifecycle -run TestLifeCycle/vault -only=pki_secret -patience=1m'
package lifecycle
