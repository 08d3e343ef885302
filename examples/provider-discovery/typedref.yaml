# For `typedref discover`. The provider itself is configured in config/provider.go.
prefix: acme
module: github.com/typedref/typedref/examples/provider-discovery
rootGroup: acme.m.example.com
scopes: [namespaced]
resources:
  acme_server: {kind: Server, shortGroup: compute}
  acme_firewall: {kind: Firewall, shortGroup: compute}
