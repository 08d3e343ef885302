apiVersion: datadog.crossplane.io/v1beta1
kind: ProviderConfig
metadata:
  name: default
spec:
  secretRef: {namespace: default, name: datadog, key: credentials}
