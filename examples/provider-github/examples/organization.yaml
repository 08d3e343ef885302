apiVersion: org.github.m.crossplane.io/v1alpha1
kind: Repository
metadata: {namespace: default, name: api, labels: {runners: large}}
spec:
  forProvider: {visibility: private}
---
apiVersion: org.github.m.crossplane.io/v1alpha1
kind: Repository
metadata: {namespace: default, name: web, labels: {runners: large}}
spec:
  forProvider: {visibility: private}
---
# selectedRepositoryIds comes from each repository's repo_id.
apiVersion: org.github.m.crossplane.io/v1alpha1
kind: RunnerGroup
metadata: {namespace: default, name: large}
spec:
  forProvider:
    name: large
    visibility: selected
    selectedRepositoryIdsSelector:
      matchLabels: {runners: large}
