terraform {
  required_providers {
    acme = { source = "example.com/typedref/acme" }
  }
}

provider "acme" {
  endpoint = "http://127.0.0.1:8480"
}
