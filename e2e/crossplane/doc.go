// Package crossplane has the real Crossplane, from its own Helm chart, install what `make push` sends to a registry.
//
// There is no kubelet, so the tests stand in for one: they unpack a Deployment's image, and run its entrypoint there with the
// Deployment's arguments, environment, volumes, user and service account. They have the build tag packaged.
package crossplane
