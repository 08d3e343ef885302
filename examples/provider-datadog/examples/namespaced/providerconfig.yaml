apiVersion: datadog.m.crossplane.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  secretRef: {namespace: default, name: datadog, key: credentials}
