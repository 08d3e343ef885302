// Package examples has published plugins validate the example manifests that typedref new writes for them.
package examples
