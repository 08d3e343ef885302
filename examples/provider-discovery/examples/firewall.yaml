apiVersion: compute.acme.m.example.com/v1alpha1
kind: Firewall
metadata: {name: web, namespace: default}
spec:
  forProvider:
    name: web
    serverIdsSelector:
      matchLabels: {tier: web}
