# The kind of internal/testkit/kinds. Its maps are merged by key, and its lists are atomic.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodes.example.org
spec:
  group: example.org
  names: {kind: Node, plural: nodes}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                forProvider:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    keys: {type: object, additionalProperties: {type: integer}}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
