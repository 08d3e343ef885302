apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: appdatabases.example.com}
spec:
  scope: Namespaced
  group: example.com
  names: {kind: AppDatabase, plural: appdatabases}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties: {app: {type: string}, connections: {type: integer}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: appdatabase}
spec:
  compositeTypeRef: {apiVersion: example.com/v1, kind: AppDatabase}
  mode: Pipeline
  pipeline:
    - step: fill
      functionRef: {name: function-fill}
      input:
        apiVersion: example.com/v1
        kind: Manifests
        resources:
          role: |
            apiVersion: postgresql.m.crossplane.io/v1alpha1
            kind: Role
            spec:
              forProvider: {name: $app, login: true, connectionLimit: $connections, passwordSecretRef: {name: passwords, key: $app}}
          database: |
            apiVersion: postgresql.m.crossplane.io/v1alpha1
            kind: Database
            spec:
              forProvider: {name: $app, ownerSelector: {matchControllerRef: true}}
          grant: |
            apiVersion: postgresql.m.crossplane.io/v1alpha1
            kind: Grant
            spec:
              forProvider: {role: pg_monitor, databaseSelector: {matchControllerRef: true}, objectType: database, privileges: [CREATE]}
