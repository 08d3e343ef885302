package guard

import "sigs.k8s.io/controller-runtime/pkg/client"

// Options are a provider's choices for all its guards.
type Options struct {
	// NoSecretCache has each Secret read from the API server every time, and none held.
	NoSecretCache bool
	// Changes may be nil.
	Changes *ChangeLog
}

// In returns the client for a manager whose guards are to have the options. A generated
// Setup takes nothing else that is ours, and the client outlasts every wrapping of its manager.
func (o Options) In(c client.Client) client.Client {
	return withOptions{c, o}
}

type withOptions struct {
	client.Client
	options Options
}

func optionsOf(c client.Client) Options {
	with, _ := c.(withOptions)
	return with.options
}
