# Framework. Its id is a number, which the API picks above 2^53.
apiVersion: cloud.acme.m.crossplane.io/v1alpha1
kind: Network
metadata:
  name: main
  namespace: default
  labels: {tier: web}
spec:
  forProvider:
    name: main
    public: true
---
# SDKv2: a TypeInt, a set of them and a TypeBool.
apiVersion: cloud.acme.m.crossplane.io/v1alpha1
kind: Server
metadata:
  name: web
  namespace: default
spec:
  forProvider:
    name: web
    networkIdRef: {name: main}
    peerIdsSelector:
      matchLabels: {tier: web}
    publicRef: {name: main}
---
# Framework: the same three, and an Int64 from an SDKv2 resource's string id.
apiVersion: cloud.acme.m.crossplane.io/v1alpha1
kind: Firewall
metadata:
  name: edge
  namespace: default
spec:
  forProvider:
    name: edge
    networkIdRef: {name: main}
    peerIdsRefs: [{name: main}]
    publicRef: {name: main}
    serverIdRef: {name: web}
---
# SDKv2: a number in a templated ID, and one in a block.
apiVersion: cloud.acme.m.crossplane.io/v1alpha1
kind: Route
metadata:
  name: default
  namespace: default
spec:
  forProvider:
    networkIdRef: {name: main}
    via:
      serverIdRef: {name: web}
