// Package discovery lists existing objects through the list resources of a
// Terraform provider that is linked into the program, and makes an
// Observe-only manifest of each, for references and selectors to point at.
//
//	results := discovery.List(ctx, config.GetProviderNamespaced(), setup, discovery.Query{
//		Resource:  "acme_server",
//		Config:    map[string]any{"region": "eu"},
//		Namespace: "default",
//	})
//	err := discovery.Write(os.Stdout, os.Stderr, results)
//
// [List] takes the steps that `terraform query` takes: configure the provider,
// validate the list's config, call the ListResource RPC. The manifests are
// those of `typedref discover`, except that the external name comes from the
// provider's own configuration.
//
// This is a module of its own because list resources need a newer Plugin
// Framework than upjet does.
package discovery
