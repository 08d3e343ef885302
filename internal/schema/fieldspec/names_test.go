package fieldspec

import (
	"strings"
	"testing"
)

func TestNamesCredential(t *testing.T) {
	for want, paths := range map[bool]string{
		true: `token api_token apitoken tls_key consumer_key apikey key api_keys clientcert.key auth_login_jwt.jwt client_secret
			password_wo private_key_pem credentials_json client_key_data token.value api_key_v2 auth approle.secret_id
			app_auth.pem_file client_certificate connection_string http_headers API-Key`,
		false: `url token_url token_name token_file key_file password_file key_id access_key_id public_key ssh_host_key kms_key
			ignore_tags.keys tag.key project_key token.ttl auth.username auth_type compat bypass author ca_certificate value data`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if NamesCredential(path) != want {
				t.Errorf("%s: want %t", path, want)
			}
		}
	}
}
