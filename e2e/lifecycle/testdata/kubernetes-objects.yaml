# What the fixtures of kubernetes.yaml use, and do not manage.
{apiVersion: v1, kind: Namespace, metadata: {name: kubernetes-default-service-account}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: kubernetes-default-service-account-v1}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: limited}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: kubernetes-annotations}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: kubernetes-labels}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: kubernetes-config-map-v1-data}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: kubernetes-secret-v1-data}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: default, name: kubernetes-token-request-v1}}
---
{apiVersion: v1, kind: Node, metadata: {name: kubernetes-node-taint}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: default, name: kubernetes-env}
spec:
  selector: {matchLabels: {app: env}}
  template:
    metadata: {labels: {app: env}}
    spec: {containers: [{name: app, image: app}]}
