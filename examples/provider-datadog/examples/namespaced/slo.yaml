apiVersion: monitor.datadog.m.crossplane.io/v1alpha1
kind: Monitor
metadata:
  namespace: default
  name: latency
  labels: {service: checkout}
spec:
  forProvider:
    name: Checkout latency
    type: query alert
    query: avg(last_5m):avg:checkout.latency{*} > 2
    message: Checkout is slow.
---
apiVersion: monitor.datadog.m.crossplane.io/v1alpha1
kind: Monitor
metadata:
  namespace: default
  name: errors
  labels: {service: checkout}
spec:
  forProvider:
    name: Checkout errors
    type: query alert
    query: sum(last_5m):sum:checkout.errors{*} > 10
    message: Checkout is failing.
---
apiVersion: slo.datadog.m.crossplane.io/v1alpha1
kind: ServiceLevelObjective
metadata:
  namespace: default
  name: by-name
spec:
  forProvider:
    name: Checkout by name
    type: monitor
    thresholds:
      - {timeframe: 7d, target: 99.9}
    monitorIdsRefs:
      - name: latency
      - name: errors
---
apiVersion: slo.datadog.m.crossplane.io/v1alpha1
kind: ServiceLevelObjective
metadata:
  namespace: default
  name: by-selector
spec:
  forProvider:
    name: Checkout by selector
    type: monitor
    thresholds:
      - {timeframe: 30d, target: 99.5}
    monitorIdsSelector:
      matchLabels: {service: checkout}
