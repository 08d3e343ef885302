list "acme_server" "web" {
  for_each         = toset(["eu", "us"])
  provider         = acme
  include_resource = true
  limit            = 10000

  config {
    region      = each.key
    name_prefix = "web"
  }
}

list "acme_firewall" "all" {
  provider = acme
  limit    = 10000
}
