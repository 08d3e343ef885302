// Package vendors runs providers from typedref new --plugin on published plugins: Vault and Kubernetes
// against their real servers, and random and tls, which have no vendor but their state.
package vendors
