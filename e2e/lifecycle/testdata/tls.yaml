version: 4.3.0
sdk: Framework
kinds:
  tls_cert_request:
    forProvider: {privateKeyPemSecretRef: "${privateKey}", subject: [{commonName: first.test}]}
    edit: {dnsNames: [second.test]}
    replace: true
  tls_locally_signed_cert:
    forProvider:
      certRequestPem: ${request}
      caCertPem: ${certificate}
      caPrivateKeyPemSecretRef: ${privateKey}
      validityPeriodHours: 24
      allowedUses: [server_auth]
    edit: {earlyRenewalHours: 2}
  tls_private_key: {forProvider: {algorithm: ECDSA, ecdsaCurve: P256}, edit: {ecdsaCurve: P384}, replace: true}
  tls_self_signed_cert:
    forProvider:
      privateKeyPemSecretRef: ${privateKey}
      subject: [{commonName: first.test}]
      validityPeriodHours: 24
      allowedUses: [server_auth]
    edit: {earlyRenewalHours: 2}
