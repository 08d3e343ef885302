version: 5.9.0
sdk: Both

# Each setting that names a further service names the stub, or the test's PostgreSQL.
given:
  alicloud-auth: {resource: vault_auth_backend, forProvider: {type: alicloud}}
  approle: {resource: vault_auth_backend, forProvider: {type: approle}}
  aws-auth: {resource: vault_auth_backend, forProvider: {type: aws}}
  aws-client:
    resource: vault_aws_auth_backend_client
    forProvider: &awsClient
      backend: ${aws-auth.path}
      accessKeySecretRef: key
      secretKeyWoSecretRef: hush-first
      ec2Endpoint: http://${stub}
      iamEndpoint: http://${stub}
      stsEndpoint: http://${stub}
      stsRegion: us-east-1
  aws-bare: {resource: vault_auth_backend, forProvider: {type: aws, path: aws-bare}}
  azure-auth: {resource: vault_auth_backend, forProvider: {type: azure}}
  cert: {resource: vault_auth_backend, forProvider: {type: cert}}
  cf: {resource: vault_auth_backend, forProvider: {type: cf}}
  gcp-auth: {resource: vault_auth_backend, forProvider: {type: gcp}}
  github: {resource: vault_auth_backend, forProvider: {type: github}}
  kubernetes-auth: {resource: vault_auth_backend, forProvider: {type: kubernetes}}
  ldap-auth: {resource: vault_auth_backend, forProvider: {type: ldap}}
  oci: {resource: vault_auth_backend, forProvider: {type: oci}}
  okta: {resource: vault_auth_backend, forProvider: {type: okta}}
  userpass: {resource: vault_auth_backend, forProvider: {type: userpass}}
  jwt: {resource: vault_jwt_auth_backend, forProvider: {path: jwt, jwtValidationPubkeys: ["${publicKey}"]}}

  alicloud: {resource: vault_mount, forProvider: {type: alicloud, path: alicloud}}
  atlas: {resource: vault_mount, forProvider: {type: mongodbatlas, path: atlas}}
  aws: {resource: vault_mount, forProvider: {type: aws, path: aws}}
  consul: {resource: vault_mount, forProvider: {type: consul, path: consul}}
  database: {resource: vault_mount, forProvider: {type: database, path: database}}
  kubernetes: {resource: vault_mount, forProvider: {type: kubernetes, path: kubernetes}}
  kv: {resource: vault_mount, forProvider: {type: kv, path: kv}}
  kv2: {resource: vault_mount, forProvider: {type: kv, path: kv2, options: {version: "2"}}}
  nomad: {resource: vault_mount, forProvider: {type: nomad, path: nomad}}
  rabbitmq: {resource: vault_mount, forProvider: {type: rabbitmq, path: rabbitmq}}
  ssh: {resource: vault_mount, forProvider: {type: ssh, path: ssh}}
  transit: {resource: vault_mount, forProvider: {type: transit, path: transit}}
  ldap:
    resource: vault_ldap_secret_backend
    forProvider: {path: ldap, url: "ldap://${stub}", binddn: cn=admin, bindpassSecretRef: hush-first}
  terraform:
    resource: vault_terraform_cloud_secret_backend
    forProvider: {backend: terraform, address: "http://${stub}", tokenSecretRef: hush-first}
  connection:
    resource: vault_database_secret_backend_connection
    forProvider:
      backend: ${database.path}
      name: given
      allowedRoles: ["*"]
      postgresql: &postgres
        connectionUrl: postgresql://{{username}}:{{password}}@127.0.0.1:${port}/postgres?sslmode=disable
        username: postgres
        passwordSecretRef: ${password}

  pki: {resource: vault_mount, forProvider: {type: pki, path: pki, maxLeaseTtlSeconds: 864000}}
  pki-empty: {resource: vault_mount, forProvider: {type: pki, path: pki-empty}}
  pki-root: {resource: vault_mount, forProvider: {type: pki, path: pki-root}}
  pki-imported: {resource: vault_mount, forProvider: {type: pki, path: pki-imported}}
  pki-signed: {resource: vault_mount, forProvider: {type: pki, path: pki-signed}}
  pki-issuer: {resource: vault_mount, forProvider: {type: pki, path: pki-issuer}}
  pki-keys: {resource: vault_mount, forProvider: {type: pki, path: pki-keys}}
  pki-cluster: {resource: vault_pki_secret_backend_config_cluster, forProvider: {backend: "${pki.path}", path: "http://${stub}/v1/pki"}}
  root:
    resource: vault_pki_secret_backend_root_cert
    forProvider: {backend: "${pki.path}", type: internal, commonName: root.test, keyType: ec, keyBits: 256, ttl: "864000"}
  issuer:
    resource: vault_pki_secret_backend_root_cert
    forProvider: {backend: "${pki-issuer.path}", type: internal, commonName: issuer.test, keyType: ec, keyBits: 256}
  pki-role:
    resource: vault_pki_secret_backend_role
    forProvider: {backend: "${root.backend}", name: given, allowAnyName: true, keyType: ec, keyBits: 256, ttl: "3600"}

  role: {resource: vault_approle_auth_backend_role, forProvider: {backend: "${approle.path}", roleName: given}}
  open-role:
    resource: vault_approle_auth_backend_role
    forProvider: {backend: "${approle.path}", roleName: open}
  secret-id:
    resource: vault_approle_auth_backend_role_secret_id
    forProvider: {backend: "${approle.path}", roleName: "${open-role.roleName}", secretIdSecretRef: hush-login}
  tagged-role:
    resource: vault_aws_auth_backend_role
    forProvider: {backend: "${aws-client.backend}", role: tagged, authType: ec2, boundAccountIds: ["123456789012"], roleTag: Vault}
  entity: {resource: vault_identity_entity, forProvider: {name: given}}
  other-entity: {resource: vault_identity_entity, forProvider: {name: other}}
  ruled-entity: {resource: vault_identity_entity, forProvider: {name: ruled, externalPolicies: true}}
  group: {resource: vault_identity_group, forProvider: {name: given}}
  other-group: {resource: vault_identity_group, forProvider: {name: other}}
  external-group: {resource: vault_identity_group, forProvider: {name: external, type: external}}
  ruled-group: {resource: vault_identity_group, forProvider: {name: ruled, externalPolicies: true}}
  of-entities: {resource: vault_identity_group, forProvider: {name: of-entities, externalMemberEntityIds: true}}
  of-groups: {resource: vault_identity_group, forProvider: {name: of-groups, externalMemberGroupIds: true}}
  totp: {resource: vault_identity_mfa_totp, forProvider: {issuer: given}}
  key: {resource: vault_identity_oidc_key, forProvider: {name: given, allowedClientIds: ["*"]}}
  closed-key: {resource: vault_identity_oidc_key, forProvider: {name: closed}}
  plugin-1:
    resource: vault_plugin
    forProvider: &plugin
      type: secret
      name: given
      command: plugin
      version: v1.0.0
      sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 # Of an empty file.
  plugin-2: {resource: vault_plugin, forProvider: {<<: *plugin, version: v2.0.0}}

kinds:
  # The system.
  vault_audit:
    forProvider: {type: file, path: "${name}", options: {file_path: "${dir}/audit.log"}}
    edit: &described {description: second}
    replace: true
    look: sys/audit
    has: second
    leaves: rest
  vault_audit_request_header:
    forProvider: {name: x-round}
    edit: {hmac: true}
    look: sys/config/auditing/request-headers
    has: '"x-round":{"hmac":true}'
    leaves: rest
  vault_auth_backend:
    forProvider: {type: userpass, path: "${name}", tune: [{maxLeaseTtl: 2h}]}
    edit: {tune: [{maxLeaseTtl: 3h, listingVisibility: unauth}]}
    look: sys/mounts/auth/${name}
  vault_mount:
    forProvider: {type: kv, path: "${name}"}
    edit: *described
    look: &mount sys/mounts/${name}
  vault_password_policy:
    forProvider: {name: made, policy: "length = 20\nrule \"charset\" { charset = \"abcde\" }"}
    edit: {policy: "length = 24\nrule \"charset\" { charset = \"abcde\" }"}
    look: sys/policies/password/made
  vault_plugin:
    forProvider: {<<: *plugin, name: made}
    edit: {args: [second]}
    look: sys/plugins/catalog/secret/made?version=v1.0.0
  vault_plugin_pinned_version:
    forProvider: {type: secret, name: "${plugin-2.name}", version: "${plugin-1.version}"}
    edit: {version: v2.0.0}
    look: sys/plugins/pins/secret/given
  vault_plugin_runtime:
    forProvider: {type: container, name: made, ociRuntime: runc}
    edit: {memoryBytes: 1073741824}
    look: sys/plugins/runtimes/catalog/container/made
  vault_policy:
    forProvider: {name: made, policy: 'path "first" { capabilities = ["read"] }'}
    edit: {policy: 'path "second" { capabilities = ["read"] }'}
    look: sys/policies/acl/made
  vault_quota_config:
    forProvider: {enableRateLimitAuditLogging: true}
    edit: {enableRateLimitResponseHeaders: true}
    look: sys/quotas/config
    leaves: rest
  vault_quota_rate_limit:
    forProvider: {name: made, path: secret/, rate: 1000.5}
    edit: {rate: 2000.5}
    look: sys/quotas/rate-limit/made
  vault_sys_config_cors:
    forProvider: {allowedOrigins: ["http://first.test"]}
    edit: {allowedOrigins: ["http://second.test"]}
    look: sys/config/cors
    has: second
    leaves: rest

  # Tokens and AppRole.
  vault_token:
    forProvider: {policies: [first], ttl: 10m}
    edit: {policies: [second]}
    replace: true
    look: 'auth/token/lookup-accessor {"accessor": "${self.id}"}'
  vault_token_auth_backend_role:
    forProvider: {roleName: made}
    edit: {allowedPolicies: [second]}
    look: &id ${self.id}
  vault_approle_auth_backend_role:
    forProvider: {backend: "${approle.path}", roleName: made}
    edit: &tokenPolicies {tokenPolicies: [second]}
    look: *id
  vault_approle_auth_backend_role_secret_id:
    forProvider: {backend: "${approle.path}", roleName: "${role.roleName}"}
    edit: {metadata: '{"round":"second"}'}
    replace: true
    look: 'auth/approle/role/given/secret-id-accessor/lookup {"secret_id_accessor": "${self.accessor}"}'
  vault_approle_auth_backend_login:
    forProvider: {backend: "${secret-id.backend}", roleId: "${open-role.roleId}", secretIdSecretRef: hush-login}
    edit: {secretIdSecretRef: null, secretIdWoSecretRef: hush-login}
    replace: true
    look: 'auth/token/lookup-accessor {"accessor": "${self.accessor}"}'

  # Other ways to log in. Vault stores their settings and roles, and nobody logs in.
  vault_alicloud_auth_backend_role:
    forProvider: {backend: "${alicloud-auth.path}", role: made, arn: "acs:ram::123456:role/made"}
    edit: *tokenPolicies
    look: *id
  vault_aws_auth_backend_cert:
    forProvider: {backend: "${aws-client.backend}", certName: made, awsPublicCert: "${certificateBase64}"}
    edit: {type: identity}
    replace: true
    look: *id
  vault_aws_auth_backend_client:
    forProvider: {<<: *awsClient, backend: "${aws-bare.path}"}
    edit: {secretKeyWoSecretRef: hush-second, iamServerIdHeaderValue: second}
    look: *id
  vault_aws_auth_backend_config_identity:
    forProvider: {backend: "${aws-client.backend}", iamAlias: unique_id}
    edit: {iamAlias: full_arn}
    look: *id
    leaves: all
  vault_aws_auth_backend_identity_whitelist: &tidy
    forProvider: {backend: "${aws-client.backend}", safetyBuffer: 3600}
    edit: {safetyBuffer: 7200}
    look: *id
  vault_aws_auth_backend_roletag_blacklist: *tidy
  vault_aws_auth_backend_role:
    forProvider:
      backend: ${aws-client.backend}
      role: made
      boundIamPrincipalArns: ["arn:aws:iam::123456789012:role/made"]
      resolveAwsUniqueIds: false
    edit: *tokenPolicies
    look: *id
  vault_aws_auth_backend_role_tag:
    forProvider: {backend: "${aws-client.backend}", role: "${tagged-role.role}"}
    edit: {instanceId: i-second}
    replace: true
    unseen: Vault signs a tag, and does not store it
  vault_aws_auth_backend_sts_role:
    forProvider: {backend: "${aws-client.backend}", accountId: "210987654321", stsRole: "arn:aws:iam::210987654321:role/first"}
    edit: {stsRole: "arn:aws:iam::210987654321:role/second"}
    look: *id
  vault_azure_auth_backend_role:
    forProvider: {backend: "${azure-auth.path}", role: made, boundGroupIds: [first]}
    edit: *tokenPolicies
    look: *id
  vault_cert_auth_backend_role:
    forProvider: {backend: "${cert.path}", name: made, certificate: "${certificate}"}
    edit: *tokenPolicies
    look: *id
  vault_cf_auth_backend_role:
    forProvider: {mount: "${cf.path}", name: made}
    edit: *tokenPolicies
    look: auth/cf/roles/made
  vault_gcp_auth_backend:
    forProvider:
      path: ${name}
      credentialsWoSecretRef: >-
        {"type": "service_account", "client_id": "1", "client_email": "first@site.test",
        "private_key_id": "1", "private_key": "hush-first", "token_uri": "http://${stub}"}
      customEndpoint: {api: "http://${stub}", compute: "http://${stub}", crm: "http://${stub}", iam: "http://${stub}"}
    edit:
      credentialsWoSecretRef: >-
        {"type": "service_account", "client_id": "1", "client_email": "second@site.test",
        "private_key_id": "1", "private_key": "hush-second", "token_uri": "http://${stub}"}
    look: &authConfig auth/${name}/config
    has: second
  vault_gcp_auth_backend_role:
    forProvider: {backend: "${gcp-auth.path}", role: made, type: iam, boundServiceAccounts: [first@site.test]}
    edit: *tokenPolicies
    look: *id
  vault_github_auth_backend:
    # With the ID, Vault does not look the organization up.
    forProvider: {path: "${name}", baseUrl: "http://${stub}/", organization: first, organizationId: 7}
    edit: *tokenPolicies
    look: *authConfig
  vault_github_team:
    forProvider: {backend: "${github.path}", team: made, policies: [first]}
    edit: &policies {policies: [second]}
    look: *id
  vault_github_user:
    forProvider: {backend: "${github.path}", user: made, policies: [first]}
    edit: *policies
    look: *id
  vault_jwt_auth_backend:
    forProvider: {path: "${name}", jwtValidationPubkeys: ["${publicKey}"]}
    edit: {boundIssuer: second}
    look: *authConfig
  vault_jwt_auth_backend_role:
    forProvider: {backend: "${jwt.path}", roleName: made, roleType: jwt, userClaim: sub, boundAudiences: [first]}
    edit: *tokenPolicies
    look: *id
  vault_kubernetes_auth_backend_config:
    forProvider:
      backend: ${kubernetes-auth.path}
      kubernetesHost: https://${stub}
      kubernetesCaCert: ${certificate}
      disableLocalCaJwt: true
      tokenReviewerJwtWoSecretRef: hush-first
    edit: {issuer: second}
    look: *id
    leaves: all
  vault_kubernetes_auth_backend_role:
    forProvider: {backend: "${kubernetes-auth.path}", roleName: made, boundServiceAccountNames: [a], boundServiceAccountNamespaces: [b]}
    edit: *tokenPolicies
    look: *id
  vault_ldap_auth_backend:
    forProvider: {path: "${name}", url: "ldap://${stub}", binddn: cn=admin, bindpassWoSecretRef: hush-first}
    edit: {bindpassWoSecretRef: hush-second, userdn: ou=second}
    look: *authConfig
  vault_ldap_auth_backend_group:
    forProvider: {backend: "${ldap-auth.path}", groupname: made}
    edit: *policies
    look: *id
  vault_ldap_auth_backend_user:
    forProvider: {backend: "${ldap-auth.path}", username: made}
    edit: *policies
    look: *id
  vault_oci_auth_backend_role:
    forProvider: {backend: "${oci.path}", name: made, ocidList: [first]}
    edit: *tokenPolicies
    look: *id
  vault_okta_auth_backend:
    # Okta's host is these two with a dot between.
    forProvider: {path: "${name}", orgName: "127", baseUrl: "0.0.1:${stubPort}", apiTokenWoSecretRef: hush-first}
    edit: *tokenPolicies
    look: *authConfig
  vault_okta_auth_backend_group:
    forProvider: {path: "${okta.path}", groupName: made}
    edit: *policies
    look: auth/okta/groups/made
  vault_okta_auth_backend_user:
    forProvider: {path: "${okta.path}", username: made}
    edit: *policies
    look: auth/okta/users/made

  # Identities.
  vault_identity_entity:
    forProvider: {name: made, metadata: {team: a, dropped: b}}
    edit: {policies: [second], metadata: {dropped: null}}
    look: identity/entity/id/${self.id}
  vault_identity_entity_alias:
    forProvider: {name: first, canonicalId: "${entity.id}", mountAccessor: "${userpass.accessor}"}
    edit: {name: second}
    look: identity/entity-alias/id/${self.id}
  vault_identity_entity_policies:
    forProvider: {entityId: "${ruled-entity.id}", policies: [first]}
    edit: *policies
    look: identity/entity/id/${self.id}
    has: second
    leaves: rest
  vault_identity_group:
    forProvider: {name: made}
    edit: *policies
    look: &group identity/group/id/${self.id}
  vault_identity_group_alias:
    forProvider: {name: first, canonicalId: "${external-group.id}", mountAccessor: "${github.accessor}"}
    edit: {name: second}
    look: identity/group-alias/id/${self.id}
  vault_identity_group_member_entity_ids:
    forProvider: {groupId: "${of-entities.id}", memberEntityIds: ["${entity.id}"]}
    edit: {memberEntityIds: ["${other-entity.id}"]}
    look: *group
    leaves: rest
  vault_identity_group_member_group_ids:
    forProvider: {groupId: "${of-groups.id}", memberGroupIds: ["${group.id}"]}
    edit: {memberGroupIds: ["${other-group.id}"]}
    look: *group
    leaves: rest
  vault_identity_group_policies:
    forProvider: {groupId: "${ruled-group.id}", policies: [first]}
    edit: *policies
    look: *group
    has: second
    leaves: rest
  vault_identity_mfa_duo:
    forProvider: {apiHostname: "${stub}", integrationKeySecretRef: hush-key, secretKeySecretRef: hush-first}
    edit: {usernameFormat: second}
    look: &method identity/mfa/method/${self.methodId}
  vault_identity_mfa_okta:
    forProvider: {orgName: "127", baseUrl: "0.0.1:${stubPort}", apiTokenSecretRef: hush-first}
    edit: {usernameFormat: second}
    look: *method
  vault_identity_mfa_pingid:
    forProvider: {settingsFileBase64: "${pingID-first}"}
    edit: {settingsFileBase64: "${pingID-second}"}
    look: *method
  vault_identity_mfa_totp:
    forProvider: {issuer: first}
    edit: {issuer: second}
    look: *method
  vault_identity_mfa_login_enforcement:
    forProvider: {name: made, mfaMethodIds: ["${totp.methodId}"], authMethodTypes: [userpass]}
    edit: {authMethodTypes: [ldap]}
    look: identity/mfa/login-enforcement/made
  vault_identity_oidc:
    forProvider: {issuer: "https://${stub}"}
    edit: {issuer: "http://${stub}"}
    look: identity/oidc/config
    leaves: rest
  vault_identity_oidc_assignment:
    forProvider: {name: made, entityIds: ["${entity.id}"]}
    edit: {groupIds: ["${group.id}"]}
    look: *id
  vault_identity_oidc_client:
    forProvider: {name: made, key: "${key.name}", idTokenTtl: 600}
    edit: {idTokenTtl: 1200}
    look: *id
  vault_identity_oidc_key:
    forProvider: {name: made}
    edit: {rotationPeriod: 43200}
    look: identity/oidc/key/made
  vault_identity_oidc_key_allowed_client_id:
    forProvider: {keyName: "${closed-key.name}", allowedClientId: first}
    edit: {allowedClientId: second}
    replace: true
    look: identity/oidc/key/closed
    has: '["second"]'
    leaves: rest
  vault_identity_oidc_provider:
    forProvider: {name: made, issuerHost: "${stub}"}
    edit: {allowedClientIds: [second]}
    look: *id
  vault_identity_oidc_role:
    forProvider: {name: made, key: "${key.name}"}
    edit: {ttl: 1200}
    look: identity/oidc/role/made
  vault_identity_oidc_scope:
    forProvider: {name: made}
    edit: *described
    look: *id

  # Secrets that Vault itself keeps or makes.
  vault_generic_endpoint:
    forProvider: {path: "auth/${userpass.path}/users/made", ignoreAbsentFields: true, dataJsonSecretRef: '{"password":"hush-first"}'}
    edit: {dataJsonSecretRef: '{"password":"hush-second","token_policies":["second"]}'}
    look: *id
    has: second
  vault_generic_secret: &kv
    forProvider: {path: "${kv.path}/${name}", dataJsonSecretRef: '{"round":"hush-first"}'}
    edit: {dataJsonSecretRef: '{"round":"hush-second"}'}
    look: *id
    has: hush-second
  vault_kv_secret: *kv
  vault_kv_secret_backend_v2:
    forProvider: {mount: "${kv2.path}", maxVersions: 5}
    edit: {maxVersions: 6}
    look: *id
    leaves: all
  vault_kv_secret_v2:
    forProvider:
      mount: ${kv2.path}
      name: made
      dataJsonWoSecretRef: '{"round":"hush-first"}'
      customMetadata: {maxVersions: 3, data: {team: a}}
    edit: {dataJsonWoSecretRef: '{"round":"hush-second"}'}
    look: *id
    has: hush-second
  vault_ssh_secret_backend_ca:
    forProvider: {backend: "${ssh.path}", generateSigningKey: true, keyType: ed25519}
    edit: {keyType: ec}
    replace: true
    look: ssh/config/ca
  vault_ssh_secret_backend_role:
    forProvider:
      {backend: "${ssh.path}", name: made, keyType: ca, allowUserCertificates: true, allowedUserKeyConfig: [{type: rsa, lengths: [2048]}]}
    edit: {allowedUsers: second}
    look: *id
  vault_transit_secret_backend_key:
    forProvider: {backend: "${transit.path}", name: made, deletionAllowed: true}
    edit: {exportable: true}
    look: *id
  vault_transit_secret_cache_config:
    forProvider: {backend: "${transit.path}", size: 100}
    edit: {size: 200}
    look: *id
    leaves: all

  # Certificates.
  vault_pki_secret_backend_acme_eab:
    forProvider: {backend: "${pki-role.backend}"}
    edit: {role: given}
    replace: true
    look: pki/eab?list=true
  vault_pki_secret_backend_cert:
    forProvider: {backend: "${pki-role.backend}", name: given, commonName: first.test, revoke: true}
    edit: &renamed {commonName: second.test}
    replace: true
    look: &serial pki/cert/${self.serialNumber}
    leaves: rest
  vault_pki_secret_backend_sign:
    forProvider: {backend: "${pki-role.backend}", name: given, commonName: first.test, csr: "${request}"}
    edit: *renamed
    replace: true
    look: *serial
    leaves: all
  vault_pki_secret_backend_root_sign_intermediate:
    forProvider: {backend: "${root.backend}", commonName: first.test, csr: "${request}", ttl: "3600", revoke: true}
    edit: *renamed
    replace: true
    look: *serial
    leaves: rest
  vault_pki_secret_backend_root_cert:
    forProvider: {backend: "${pki-root.path}", type: internal, commonName: first.test, keyType: ec, keyBits: 256}
    edit: *renamed
    replace: true
    look: pki-root/issuer/${self.issuerId}
  vault_pki_secret_backend_intermediate_cert_request:
    forProvider: {backend: "${pki-keys.path}", type: internal, commonName: first.test, keyType: ec, keyBits: 256}
    edit: *renamed
    replace: true
    look: pki-keys/key/${self.keyId}
    leaves: all
  vault_pki_secret_backend_intermediate_set_signed:
    forProvider: {backend: "${pki-signed.path}", certificate: "${certificate}"}
    edit: {certificate: "${root.certificate}"}
    replace: true
    look: pki-signed/issuers?list=true
    leaves: all
  vault_pki_secret_backend_config_ca:
    forProvider: {backend: "${pki-imported.path}", pemBundleSecretRef: "${privateKey}${certificate}"}
    edit: {pemBundleSecretRef: "${root.certificate}"}
    replace: true
    look: pki-imported/issuers?list=true
    leaves: all
  vault_pki_secret_backend_config_acme:
    forProvider: {backend: "${pki-cluster.backend}", enabled: true, dnsResolver: "${stub}"}
    edit: {eabPolicy: always-required}
    look: *id
    leaves: all
  vault_pki_secret_backend_config_auto_tidy:
    forProvider: {backend: "${pki-empty.path}", enabled: true, tidyCertStore: true}
    edit: {tidyRevokedCerts: true}
    look: *id
    leaves: all
  vault_pki_secret_backend_config_cluster:
    forProvider: {backend: "${pki-empty.path}", path: "http://${stub}/first"}
    edit: {path: "http://${stub}/second"}
    look: *id
    leaves: all
  vault_pki_secret_backend_config_issuers:
    forProvider: {backend: "${root.backend}", default: "${root.issuerId}"}
    edit: {defaultFollowsLatestIssuer: true}
    look: *id
    leaves: all
  vault_pki_secret_backend_config_urls:
    forProvider: {backend: "${pki-empty.path}", issuingCertificates: ["http://${stub}/first"]}
    edit: {issuingCertificates: ["http://${stub}/second"]}
    look: *id
    leaves: all
  vault_pki_secret_backend_crl_config:
    forProvider: {backend: "${pki-empty.path}", expiry: 48h}
    edit: {expiry: 96h}
    look: *id
    leaves: all
  vault_pki_secret_backend_issuer:
    forProvider: {backend: "${issuer.backend}", issuerRef: "${issuer.issuerId}", issuerName: first}
    edit: {issuerName: second}
    look: *id
  vault_pki_secret_backend_key:
    forProvider: {backend: "${pki-keys.path}", type: internal, keyName: first, keyType: ec, keyBits: 256}
    edit: {keyName: second}
    look: *id
  vault_pki_secret_backend_role:
    forProvider: {backend: "${pki.path}", name: made, allowedDomains: [first.test], policyIdentifier: [{oid: 1.2.3, notice: first}]}
    edit: {allowedDomains: [], allowLocalhost: false}
    look: *id

  # Databases.
  vault_database_secret_backend_connection:
    forProvider:
      backend: ${database.path}
      name: made
      postgresql: &writeOnly
        connectionUrl: postgresql://{{username}}:{{password}}@127.0.0.1:${port}/postgres?sslmode=disable
        username: postgres
        passwordWoSecretRef: ${password}
    edit: {allowedRoles: [second]}
    look: *id
  vault_database_secret_backend_role:
    forProvider: {backend: "${database.path}", name: made, dbName: "${connection.name}", creationStatements: ['create role "{{name}}"']}
    edit: {defaultTtl: 1200}
    look: *id
  vault_database_secret_backend_static_role:
    forProvider: {backend: "${database.path}", name: static, dbName: "${connection.name}", username: rotated, rotationPeriod: 3600}
    edit: {rotationPeriod: 7200}
    look: *id
  vault_database_secrets_mount:
    forProvider: {path: "${name}", postgresql: [{<<: *writeOnly, name: made}]}
    edit: {postgresql: [{<<: *writeOnly, name: made, allowedRoles: [second]}]}
    look: ${name}/config/made

  # Secrets of other services. Vault stores their settings and roles, and nobody asks for a secret.
  vault_alicloud_secret_backend_role:
    forProvider: {mount: "${alicloud.path}", name: made, remotePolicies: [{name: first, type: System}]}
    edit: {remotePolicies: [{name: second, type: System}]}
    look: alicloud/role/made
  vault_aws_secret_backend:
    forProvider:
      path: ${name}
      accessKeySecretRef: key
      secretKeyWoSecretRef: hush-first
      iamEndpoint: http://${stub}
      stsEndpoint: http://${stub}
    edit: {secretKeyWoSecretRef: hush-second, description: second}
    look: *mount
  vault_aws_secret_backend_role:
    forProvider: {backend: "${aws.path}", name: made, credentialType: iam_user, iamGroups: [first]}
    edit: {iamGroups: [second]}
    look: *id
  vault_consul_secret_backend:
    forProvider: {path: "${name}", address: "${stub}", tokenWoSecretRef: hush-first}
    edit: *described
    look: *mount
  vault_consul_secret_backend_role:
    forProvider: {backend: "${consul.path}", name: made, consulPolicies: [first]}
    edit: {consulPolicies: [second]}
    look: *id
  vault_kubernetes_secret_backend:
    forProvider: {path: "${name}", kubernetesHost: "https://${stub}", disableLocalCaJwt: true, serviceAccountJwtWoSecretRef: hush-first}
    edit: *described
    look: *mount
  vault_kubernetes_secret_backend_role:
    forProvider: {backend: "${kubernetes.path}", name: made, allowedKubernetesNamespaces: [a], serviceAccountName: first}
    edit: {serviceAccountName: second}
    look: *id
  vault_ldap_secret_backend:
    forProvider: {path: "${name}", url: "ldap://${stub}", binddn: cn=admin, bindpassWoSecretRef: hush-first}
    edit: *described
    look: *mount
  vault_ldap_secret_backend_dynamic_role:
    forProvider:
      mount: ${ldap.path}
      roleName: made
      creationLdif: "dn: cn={{.Username}}\nobjectClass: person\n"
      deletionLdif: "dn: cn={{.Username}}\nchangetype: delete\n"
    edit: {defaultTtl: 1200}
    look: *id
  vault_ldap_secret_backend_static_role:
    forProvider: {mount: "${ldap.path}", roleName: static, username: static, rotationPeriod: 3600, skipImportRotation: true}
    edit: {rotationPeriod: 7200}
    look: *id
  vault_ad_secret_backend:
    forProvider: {backend: "${name}", url: "ldap://${stub}", binddn: cn=admin, bindpassSecretRef: hush-first}
    edit: {userdn: ou=second}
    look: ${name}/config
  vault_mongodbatlas_secret_role:
    forProvider:
      {mount: "${atlas.path}", name: made, organizationId: 5b71ff2f11e82120d0aaec14, roles: [ORG_MEMBER], ttl: "60", maxTtl: "120"}
    edit: {roles: [ORG_READ_ONLY]}
    look: *id
  vault_nomad_secret_backend:
    forProvider: {backend: "${name}", address: "http://${stub}", tokenWoSecretRef: hush-first}
    edit: {maxTokenNameLength: 100}
    look: ${name}/config/access
  vault_nomad_secret_role:
    forProvider: {backend: "${nomad.path}", role: made, type: client, policies: [first]}
    edit: *policies
    look: *id
  vault_rabbitmq_secret_backend:
    forProvider:
      {path: "${name}", connectionUri: "http://${stub}", usernameSecretRef: user, passwordWoSecretRef: hush-first, verifyConnection: false}
    edit: *described
    look: *mount
  vault_rabbitmq_secret_backend_role:
    forProvider: {backend: "${rabbitmq.path}", name: made, tags: first}
    edit: {vhost: [{host: /, configure: "", read: .*, write: ""}]}
    look: *id
  vault_terraform_cloud_secret_backend:
    forProvider: {backend: "${name}", address: "http://${stub}", tokenWoSecretRef: hush-first}
    edit: *described
    look: *mount
  vault_terraform_cloud_secret_role:
    forProvider: {backend: "${terraform.backend}", name: made, credentialType: user, userId: first}
    edit: {ttl: 1200}
    look: *id

cannot:
  Needs a path or an engine that the Community edition lacks:
    - vault_azure_secret_backend_static_role
    - vault_config_ui_custom_message
    - vault_egp_policy
    - vault_keymgmt_aws_kms
    - vault_keymgmt_azure_kms
    - vault_keymgmt_distribute_key
    - vault_keymgmt_gcp_kms
    - vault_keymgmt_key
    - vault_keymgmt_key_rotate
    - vault_keymgmt_replicate_key
    - vault_kmip_secret_backend
    - vault_kmip_secret_ca_generated
    - vault_kmip_secret_ca_imported
    - vault_kmip_secret_listener
    - vault_kmip_secret_role
    - vault_kmip_secret_scope
    - vault_managed_keys
    - vault_mfa_duo
    - vault_mfa_okta
    - vault_mfa_pingid
    - vault_mfa_totp
    - vault_namespace
    - vault_os_secret_backend
    - vault_os_secret_backend_account
    - vault_os_secret_backend_host
    - vault_pki_external_ca_secret_backend_acme_account
    - vault_pki_external_ca_secret_backend_order
    - vault_pki_external_ca_secret_backend_order_certificate
    - vault_pki_external_ca_secret_backend_order_challenge_fulfilled
    - vault_pki_external_ca_secret_backend_role
    - vault_pki_secret_backend_config_cmpv2
    - vault_pki_secret_backend_config_est
    - vault_pki_secret_backend_config_scep
    - vault_quota_lease_count
    - vault_raft_snapshot_agent_config
    - vault_rgp_policy
    - vault_rotation_policy
    - vault_saml_auth_backend
    - vault_saml_auth_backend_role
    - vault_scep_auth_backend_role
    - vault_secrets_sync_association
    - vault_secrets_sync_aws_destination
    - vault_secrets_sync_azure_destination
    - vault_secrets_sync_config
    - vault_secrets_sync_gcp_destination
    - vault_secrets_sync_gh_destination
    - vault_secrets_sync_github_apps
    - vault_secrets_sync_vercel_destination
    - vault_spiffe_auth_backend_config
    - vault_spiffe_auth_backend_role
    - vault_spiffe_secret_backend_config
    - vault_spiffe_secret_backend_role
    - vault_transform_alphabet
    - vault_transform_role
    - vault_transform_template
    - vault_transform_transformation
  Configures or calls a cloud whose host cannot be set to loopback:
    - vault_alicloud_secret_backend
    - vault_azure_auth_backend_config
    - vault_azure_secret_backend
    - vault_azure_secret_backend_role
    - vault_gcp_secret_backend
    - vault_gcp_secret_impersonated_account
    - vault_gcp_secret_roleset
    - vault_gcp_secret_static_account
    - vault_mongodbatlas_secret_backend
    - vault_oci_auth_backend
  Calls a service that the test does not start, such as LDAP:
    - vault_ad_secret_library
    - vault_ad_secret_role
    - vault_aws_auth_backend_login
    - vault_aws_secret_backend_static_role
    - vault_cf_auth_backend_config
    - vault_ldap_secret_backend_library_set
    - vault_terraform_cloud_secret_creds
  Needs Raft storage, which the development server lacks:
    - vault_raft_autopilot

pluginFails:
  Each read of `vault_pki_secret_backend_acme_eab` makes a new key, under OpenTofu too: [vault_pki_secret_backend_acme_eab]
