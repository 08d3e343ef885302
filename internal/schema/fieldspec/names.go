package fieldspec

import (
	"regexp"
	"strings"
)

// NamesID reports whether a path ends in a field that is named id, *_id or *_ids.
func NamesID(path string) bool {
	name := path[strings.LastIndex(path, ".")+1:]
	return name == "id" || strings.HasSuffix(name, "_id") || strings.HasSuffix(name, "_ids")
}

// These match the end of a path whose dots are underscores. The last word says what
// a field holds: token_url and password_file hold no credential.
var (
	// packaging says how a value is written, and not what it is.
	packaging = regexp.MustCompile(`(_(base64|b64|hex|pem|json|raw|data|contents?|value|wo|v?[0-9]+))+$`)

	credential = regexp.MustCompile(`(token|secret|password|passwd|passphrase|passcode|credential|jwt|kubeconfig|keytab)s?$` +
		`|(^|_)(pass|pwd|pat|pin|otp|totp|creds|auth|authorization|bearer|assertion|cookie|dsn|headers)$` +
		`|(^|_)(secret_id|connection_string|conn_str|webhook_url|pem_file|client_certificate|kube_config)$`)

	// Most keys are credentials, so it is the others that are listed.
	key      = regexp.MustCompile(`keys?$`)
	plainKey = regexp.MustCompile(`(^|_)(public|pub|host|kms|tags?|labels?|annotations?|project|space|site|` +
		`partition|sort|hash|range|object|cache|idempotency)_?keys?$`)
)

// NamesCredential reports whether a dotted Terraform path is named as a credential
// is. It goes by the name alone, so the caller must see that the field holds text.
func NamesCredential(path string) bool {
	words := strings.ToLower(strings.NewReplacer(".", "_", "-", "_").Replace(path))
	words = packaging.ReplaceAllString(words, "")
	return credential.MatchString(words) || (key.MatchString(words) && !plainKey.MatchString(words))
}
