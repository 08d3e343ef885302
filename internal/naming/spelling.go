package naming

import (
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/name"
)

// kindOf puts the provider's name before a kind that could not stand alone.
func kindOf(prefix string, words []string, version string) string {
	kind := camel(words) + name.NewFromSnake(version).Camel
	if startsWithLetter(words[0]) && !IsProviderConfig(kind) {
		return kind
	}
	return name.NewFromSnake(prefix).Camel + kind
}

func camel(words []string) string {
	var kind strings.Builder
	for _, word := range words {
		kind.WriteString(spell(word))
	}
	return kind.String()
}

// spell adds to upjet's acronyms. Its own table must stay as it is, since that names the fields of released providers.
func spell(word string) string {
	known, ok := acronym(word)
	if ok {
		return known
	}
	known, ok = acronym(strings.TrimSuffix(word, "s"))
	if ok && !strings.HasSuffix(word, "ss") {
		return known + "s"
	}
	if isUnpronounceable(word) {
		return strings.ToUpper(word)
	}
	return name.NewFromSnake(word).Camel
}

func acronym(word string) (spelt string, ok bool) {
	upjets := name.NewFromSnake(word)
	if upjets.Camel != upjets.CamelComputed {
		return upjets.Camel, true
	}
	ours := strings.Fields(`
		AAAA AES APM ARN ASN AWS CIDR CNAME CORS CSI DDoS ECDSA GitHub GitLab GRE IdP IKE IPAM IPSec K8s KMIP LAN LDAP MariaDB MFA
		MongoDB NIC OAuth OAuth2 OIDC OpenAPI OS OTP PKI PostgreSQL QoS RBAC RSA SCIM SSO TOTP VLAN WAF WAN YAML`)
	i := slices.IndexFunc(ours, func(a string) bool { return strings.EqualFold(a, word) })
	if i < 0 {
		return "", false
	}
	return ours[i], true
}

// isUnpronounceable reports whether a word is read letter by letter, as cdn and jwt are.
func isUnpronounceable(word string) bool {
	return !strings.ContainsAny(word, "aeiouy0123456789")
}

func startsWithLetter(word string) bool {
	return word[0] >= 'a'
}
