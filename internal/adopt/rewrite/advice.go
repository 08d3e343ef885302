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
		{`undefined: \w+\.WithProviderRunner`, "remove the option, and set Scheduler in the terraform.Setup that the SetupFn returns"},
		{`no required module|does not contain package`, "the module no longer has that package: change the import, or delete the code"},
	} {
		if regexp.MustCompile(known.pattern).MatchString(message) {
			return known.fix
		}
	}
	return ""
}
