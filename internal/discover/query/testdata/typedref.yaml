prefix: acme
module: example.com/provider-acme
resources:
  acme_server: {shortGroup: compute}
  acme_firewall:
    shortGroup: compute
    references:
      server_ids: {terraformName: acme_server}
