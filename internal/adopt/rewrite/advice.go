package rewrite

import "regexp"

// FixFor returns what to do about one of the go command's messages, or "".
func FixFor(message string) string {
	for _, known := range []struct{ pattern, fix string }{
		{`PublishConnectionDetails|SecretStore|StoreConfig|ESSOptions|ConnectionPublisher|NewDetailsManager`, storesFix},
		{
			`[GS]et(ProviderConfigReference|DeletionPolicy|WriteConnectionSecretToReference)|(Legacy|Modern)Managed`,
			"assert the resource to resource.LegacyManaged, or to resource.ModernManaged if its kind is namespaced",
		},
		{`\bResourceSpec\b`, "the embedded struct is now ClusterManagedResourceSpec"},
		{`\bResourceStatus\b`, "the embedded struct is now ManagedResourceStatus"},
		{
			`method (Delete|Disconnect)\b`,
			"an external client's Delete now returns (managed.ExternalDelete, error), and it needs a method Disconnect(context.Context) error",
		},
		{`undefined: \w+\.(SetupGated|SetupWebhookWithManager)`, "add the function to that package, beside its Setup"},
		{
			`undefined: features\.EnableBetaManagementPolicies`,
			"declare it in the features package, as crossplane-runtime's feature.EnableBetaManagementPolicies",
		},
		{
			`reading \S+://|no required module|cannot find module|unknown revision|invalid version|does not contain package`,
			"make the module available to the go command, or add a replace for it to go.mod",
		},
	} {
		if regexp.MustCompile(known.pattern).MatchString(message) {
			return known.fix
		}
	}
	return ""
}
