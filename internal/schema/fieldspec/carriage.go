package fieldspec

import "strings"

// Method is the generated method that returns a kind's carriages, by Terraform
// path. Its name and its values are a stored format.
const Method = "TypedrefFields"

// A Carriage tells the connector how a field's value travels.
type Carriage string

// A secret's carriage ends in a colon and the Go name of its SecretRef field,
// unless only the vendor sets it.
const (
	CarryFloat      Carriage = "float"
	CarryJSON       Carriage = "json"
	CarrySecret     Carriage = "secret"
	CarrySecretKeys Carriage = "secretKeys"
	// CarryList is a list around a secret, whose key in a connection Secret has an index even where the CRD has an object.
	CarryList Carriage = "list"
)

// From adds the Go name of a SecretRef field.
func (c Carriage) From(goField string) Carriage {
	return c + ":" + Carriage(goField)
}

// IsSecret reports whether the field is sensitive.
func (c Carriage) IsSecret() bool {
	kind, _ := c.Split()
	return kind == CarrySecret || kind == CarrySecretKeys
}

// Split is the inverse of From.
func (c Carriage) Split() (kind Carriage, goField string) {
	before, goField, _ := strings.Cut(string(c), ":")
	return Carriage(before), goField
}

// A ProviderConfig's SecretRef has one of these struct tags, with the name of the
// setting that it fills. They are a stored format too.
const (
	SecretTag     = "secret"
	JSONSecretTag = "jsonSecret"
)

// NamespaceSelector is the Go name of the one field in a ClusterProviderConfig's spec that is no setting.
const NamespaceSelector = "NamespaceSelector"
