---
apiVersion: compute.acme.m.crossplane.io/v1alpha1
kind: Firewall
metadata:
  name: legacy-vlg5xy3px52a
  namespace: default
  annotations:
    crossplane.io/external-name: "500"
    typedref.github.io/display-name: legacy
  labels:
    identity.typedref.github.io/id: "500"
    typedref.github.io/discovered: "true"
    typedref.github.io/name: legacy
spec:
  managementPolicies: [Observe]
  forProvider: {}
---
apiVersion: compute.acme.m.crossplane.io/v1alpha1
kind: Server
metadata:
  name: web-3-leybldjc2ck2
  namespace: default
  annotations:
    crossplane.io/external-name: "42"
    typedref.github.io/display-name: "Web 3"
  labels:
    identity.typedref.github.io/id: "42"
    identity.typedref.github.io/region: us
    typedref.github.io/discovered: "true"
    typedref.github.io/name: web-3
spec:
  managementPolicies: [Observe]
  forProvider:
    name: "Web 3"
    region: us
---
apiVersion: compute.acme.m.crossplane.io/v1alpha1
kind: Server
metadata:
  name: web-1-damcu3tb7rnq
  namespace: default
  annotations:
    crossplane.io/external-name: "7"
    typedref.github.io/display-name: "Web 1"
  labels:
    identity.typedref.github.io/id: "7"
    identity.typedref.github.io/region: eu
    typedref.github.io/discovered: "true"
    typedref.github.io/name: web-1
spec:
  managementPolicies: [Observe]
  forProvider:
    name: "Web 1"
    region: eu
---
apiVersion: compute.acme.m.crossplane.io/v1alpha1
kind: Server
metadata:
  name: web-2-zbldnnnzzkps
  namespace: default
  annotations:
    crossplane.io/external-name: "12345678"
    typedref.github.io/display-name: "web: #2"
  labels:
    identity.typedref.github.io/id: "12345678"
    identity.typedref.github.io/region: eu
    typedref.github.io/discovered: "true"
    typedref.github.io/name: web-2
spec:
  managementPolicies: [Observe]
  forProvider:
    name: "web: #2"
    region: eu
---
apiVersion: compute.acme.m.crossplane.io/v1alpha1
kind: Server
metadata:
  name: web-1-tt5jwhhhw4rm
  namespace: default
  annotations:
    crossplane.io/external-name: "9007199254740993"
    typedref.github.io/display-name: "Web 1"
  labels:
    identity.typedref.github.io/id: "9007199254740993"
    identity.typedref.github.io/region: eu
    typedref.github.io/discovered: "true"
    typedref.github.io/name: web-1
spec:
  managementPolicies: [Observe]
  forProvider:
    name: "Web 1"
    region: eu
# Discovered 5 objects.
