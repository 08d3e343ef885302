# These refer to the objects in slo.yaml.

# join: query becomes "<latency's ID> && <errors' ID>".
apiVersion: monitor.datadog.crossplane.io/v1alpha1
kind: Monitor
metadata:
  name: slow-and-failing
spec:
  forProvider:
    name: Checkout is slow and failing
    type: composite
    message: Page the owner.
    queryRefs:
      - name: latency
      - name: errors
---
# A map: critical becomes the SLO's target, and warning stays.
apiVersion: monitor.datadog.crossplane.io/v1alpha1
kind: Monitor
metadata:
  name: availability
spec:
  forProvider:
    name: Checkout availability
    type: query alert
    query: avg(last_1h):avg:checkout.availability{*} < 99.9
    message: Below the objective.
    thresholds:
      warning: "99.95"
    thresholdsRefs:
      critical: {name: by-name}
---
# One number, and a format: message becomes "Silences Checkout errors (monitor <ID>)".
apiVersion: monitor.datadog.crossplane.io/v1alpha1
kind: Downtime
metadata:
  name: maintenance
spec:
  forProvider:
    scope: ["env:staging"]
    monitorIdRef: {name: errors}
    messageRef: {name: errors}
---
# A format and append: Datadog gets the tags team:shop and monitor:<ID>.
apiVersion: slo.datadog.crossplane.io/v1alpha1
kind: ServiceLevelObjective
metadata:
  name: tagged
spec:
  forProvider:
    name: Checkout errors only
    type: monitor
    thresholds:
      - {timeframe: 7d, target: 99}
    monitorIdsRefs:
      - name: errors
    tags: ["team:shop"]
    tagsRefs:
      - name: errors
