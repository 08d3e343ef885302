version: 3.1.0
sdk: Both
kinds:
  kubernetes_config_map: &configMap
    forProvider:
      metadata: &named {name: "${name}"}
      data: {round: first}
    edit: {data: {round: second}}
    look: api/v1/namespaces/default/configmaps/${name}
    has: second
  kubernetes_config_map_v1: *configMap
  kubernetes_secret:
    forProvider: {metadata: *named, dataSecretRef: {round: hush-first}}
    edit: {dataSecretRef: {round: hush-second}}
    look: api/v1/namespaces/default/secrets/${name}
    has: aHVzaC1zZWNvbmQ=
  kubernetes_secret_v1:
    forProvider: {metadata: *named, dataWoSecretRef: {round: hush-first}, binaryDataWoSecretRef: {bytes: AAEC}}
    edit: {dataWoSecretRef: {round: hush-second}}
    look: api/v1/namespaces/default/secrets/${name}
    has: aHVzaC1zZWNvbmQ=
  kubernetes_namespace: &namespace
    forProvider: {metadata: *named}
    edit: &labelled {metadata: {labels: {round: second}}}
    look: api/v1/namespaces/${name}
  kubernetes_namespace_v1: *namespace
  kubernetes_limit_range: &limitRange
    forProvider:
      metadata: {name: "${name}", namespace: limited}
      spec: {limit: [{type: Pod, max: {cpu: "1"}}]}
    edit: {spec: {limit: [{type: Pod, max: {cpu: "2"}}]}}
    look: api/v1/namespaces/limited/limitranges/${name}
  kubernetes_limit_range_v1: *limitRange
  kubernetes_resource_quota: &quota
    forProvider:
      metadata: {name: "${name}", namespace: limited}
      spec: {hard: {pods: "1"}}
    edit: {spec: {hard: {pods: "2"}}}
    look: api/v1/namespaces/limited/resourcequotas/${name}
  kubernetes_resource_quota_v1: *quota
  kubernetes_manifest:
    forProvider:
      manifest:
        apiVersion: v1
        kind: Service
        metadata: {namespace: default, name: "${name}"}
        spec: {selector: {round: first}, ports: [{name: a, port: 80, targetPort: http}, {name: b, port: 81, targetPort: 8081}]}
    edit: {manifest: {spec: {selector: {round: second}}}}
    look: api/v1/namespaces/default/services/${name}
    has: second

  # Parts of other objects.
  kubernetes_annotations:
    forProvider: {apiVersion: v1, kind: ConfigMap, metadata: *named, annotations: {round: first}}
    edit: {annotations: {round: second}}
    look: api/v1/namespaces/default/configmaps/${name}
    has: second
    leaves: rest
  kubernetes_labels:
    forProvider: {apiVersion: v1, kind: ConfigMap, metadata: *named, labels: {round: first}}
    edit: {labels: {round: second}}
    look: api/v1/namespaces/default/configmaps/${name}
    has: second
    leaves: rest
  kubernetes_config_map_v1_data:
    <<: *configMap
    leaves: rest
  kubernetes_secret_v1_data:
    <<: *configMap
    look: api/v1/namespaces/default/secrets/${name}
    has: c2Vjb25k
    leaves: rest
  kubernetes_env:
    forProvider: {apiVersion: apps/v1, kind: Deployment, metadata: *named, container: app, env: [{name: ROUND, value: first}]}
    edit: {env: [{name: ROUND, value: second}]}
    look: apis/apps/v1/namespaces/default/deployments/${name}
    has: second
    leaves: rest
  kubernetes_node_taint:
    forProvider: {metadata: *named, force: true, taint: [{key: round, value: first, effect: NoSchedule}]}
    edit: {taint: [{key: round, value: second, effect: NoSchedule}]}
    look: api/v1/nodes/${name}
    has: second
    leaves: rest

  # Workloads. No pod of theirs is ever run.
  kubernetes_pod: &pod
    forProvider:
      metadata: *named
      spec: &podSpec
        securityContext: {runAsUser: "1000", runAsNonRoot: true}
        volume: [{name: scratch, emptyDir: {}}, {name: settings, configMap: {name: settings}}]
        container:
          - name: app
            image: app
            env: [{name: ROUND, value: first}, {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
            port: [{containerPort: 80}]
            resources: {limits: {cpu: 500m}, requests: {cpu: 250m}}
            readinessProbe: {httpGet: {path: /, port: "80"}}
            volumeMount: [{name: scratch, mountPath: /scratch}]
      targetState: [Pending]
    edit: *labelled
    look: api/v1/namespaces/default/pods/${name}
  kubernetes_pod_v1: *pod
  kubernetes_deployment: &deployment
    forProvider:
      metadata: *named
      spec:
        selector: &selector {matchLabels: {app: "${name}"}}
        template: &template {metadata: {labels: {app: "${name}"}}, spec: *podSpec}
      waitForRollout: false
      timeouts: {create: 2m}
    edit: &newImage {spec: {template: {spec: {container: [{name: app, image: second}]}}}}
    look: apis/apps/v1/namespaces/default/deployments/${name}
    has: second
  kubernetes_deployment_v1: *deployment
  kubernetes_daemonset: &daemonSet
    <<: *deployment
    look: apis/apps/v1/namespaces/default/daemonsets/${name}
  kubernetes_daemon_set_v1: *daemonSet
  kubernetes_stateful_set: &statefulSet
    forProvider: {metadata: *named, spec: {serviceName: app, selector: *selector, template: *template}, waitForRollout: false}
    edit: *newImage
    look: apis/apps/v1/namespaces/default/statefulsets/${name}
    has: second
  kubernetes_stateful_set_v1: *statefulSet
  kubernetes_replication_controller: &replicationController
    forProvider:
      # Without labels, the server would copy the template's.
      metadata: {name: "${name}", labels: {round: first}}
      spec: {replicas: 0, selector: {app: "${name}"}, template: *template}
    edit: *labelled
    look: api/v1/namespaces/default/replicationcontrollers/${name}
  kubernetes_replication_controller_v1: *replicationController
  kubernetes_job: &job
    forProvider:
      metadata: *named
      spec: &jobSpec {template: {metadata: {}, spec: {restartPolicy: Never, container: [{name: app, image: app}]}}}
      waitForCompletion: false
    edit: {spec: {parallelism: 2}}
    look: apis/batch/v1/namespaces/default/jobs/${name}
  kubernetes_job_v1: *job
  kubernetes_cron_job_v1:
    forProvider: {metadata: *named, spec: {schedule: "0 0 * * *", jobTemplate: {metadata: {}, spec: *jobSpec}}}
    edit: {spec: {schedule: "0 1 * * *"}}
    look: apis/batch/v1/namespaces/default/cronjobs/${name}
  kubernetes_horizontal_pod_autoscaler: &autoscaler
    forProvider: {metadata: *named, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: app}}}
    edit: {spec: {maxReplicas: 3}}
    look: apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers/${name}
  kubernetes_horizontal_pod_autoscaler_v1: *autoscaler
  kubernetes_horizontal_pod_autoscaler_v2: *autoscaler
  kubernetes_pod_disruption_budget_v1:
    forProvider: {metadata: *named, spec: {maxUnavailable: "1", selector: *selector}}
    edit: *labelled
    look: apis/policy/v1/namespaces/default/poddisruptionbudgets/${name}
  kubernetes_priority_class: &priorityClass
    forProvider: {metadata: *named, value: 100}
    edit: {description: second}
    look: apis/scheduling.k8s.io/v1/priorityclasses/${name}
  kubernetes_priority_class_v1: *priorityClass
  kubernetes_runtime_class_v1:
    forProvider: {metadata: *named, handler: first}
    edit: *labelled
    look: apis/node.k8s.io/v1/runtimeclasses/${name}

  # Networks.
  kubernetes_service: &service
    forProvider: {metadata: *named, spec: {selector: {app: first}, port: [{port: 80}]}}
    edit: {spec: {selector: {app: second}}}
    look: api/v1/namespaces/default/services/${name}
  kubernetes_service_v1: *service
  kubernetes_endpoints: &endpoints
    forProvider: {metadata: *named, subset: [{address: [{ip: 192.0.2.1}], port: [{port: 80}]}]}
    edit: {subset: [{address: [{ip: 192.0.2.2}], port: [{port: 80}]}]}
    look: api/v1/namespaces/default/endpoints/${name}
  kubernetes_endpoints_v1: *endpoints
  kubernetes_endpoint_slice_v1:
    forProvider:
      metadata: *named
      addressType: IPv4
      endpoint: [{addresses: [192.0.2.1], condition: {ready: true}}]
      port: [{name: http, port: "80", appProtocol: http}]
    edit: {endpoint: [{addresses: [192.0.2.2], condition: {ready: true}}]}
    look: apis/discovery.k8s.io/v1/namespaces/default/endpointslices/${name}
  kubernetes_ingress_v1:
    forProvider: {metadata: *named, spec: {defaultBackend: {service: {name: first, port: {number: 80}}}}}
    edit: {spec: {defaultBackend: {service: {name: second}}}}
    look: apis/networking.k8s.io/v1/namespaces/default/ingresses/${name}
  kubernetes_ingress_class: &ingressClass
    forProvider: {metadata: *named, spec: {controller: example.com/ingress}}
    edit: *labelled
    look: apis/networking.k8s.io/v1/ingressclasses/${name}
  kubernetes_ingress_class_v1: *ingressClass
  kubernetes_network_policy: &networkPolicy
    # An empty block means every pod.
    forProvider: {metadata: *named, spec: {podSelector: {}, policyTypes: [Ingress]}}
    edit: {spec: {ingress: [{ports: [{port: "80", protocol: TCP}]}]}}
    look: apis/networking.k8s.io/v1/namespaces/default/networkpolicies/${name}
  kubernetes_network_policy_v1: *networkPolicy

  # Storage.
  kubernetes_persistent_volume: &volume
    forProvider:
      metadata: *named
      spec: [{accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, persistentVolumeSource: {hostPath: {path: /data}}}]
    edit: *labelled
    look: api/v1/persistentvolumes/${name}
  kubernetes_persistent_volume_v1: *volume
  kubernetes_persistent_volume_claim: &claim
    forProvider:
      metadata: *named
      spec: {accessModes: [ReadWriteMany], storageClassName: none, resources: {requests: {storage: 1Gi}}}
      waitUntilBound: false
    edit: *labelled
    look: api/v1/namespaces/default/persistentvolumeclaims/${name}
  kubernetes_persistent_volume_claim_v1: *claim
  kubernetes_storage_class: &storageClass
    forProvider: {metadata: *named, storageProvisioner: example.com/disk}
    edit: {allowVolumeExpansion: false}
    look: apis/storage.k8s.io/v1/storageclasses/${name}
  kubernetes_storage_class_v1: *storageClass
  kubernetes_csi_driver_v1:
    forProvider: {metadata: *named, spec: {attachRequired: true, volumeLifecycleModes: [Persistent]}}
    edit: *labelled
    look: apis/storage.k8s.io/v1/csidrivers/${name}

  # Access.
  kubernetes_service_account: &account
    forProvider: {metadata: *named}
    edit: {imagePullSecret: [{name: second}]}
    look: api/v1/namespaces/default/serviceaccounts/${name}
  kubernetes_service_account_v1: *account
  kubernetes_default_service_account: &defaultAccount
    forProvider: {metadata: {namespace: "${name}"}}
    edit: {imagePullSecret: [{name: second}]}
    look: api/v1/namespaces/${name}/serviceaccounts/default
    leaves: rest
  kubernetes_default_service_account_v1: *defaultAccount
  kubernetes_token_request_v1:
    forProvider: {metadata: *named, spec: {audiences: [first]}}
    edit: {spec: {audiences: [second]}}
    replace: true
    unseen: The server does not store a token
  kubernetes_role: &role
    forProvider: {metadata: *named, rule: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
    edit: {rule: [{apiGroups: [""], resources: [pods], verbs: [get, list]}]}
    look: apis/rbac.authorization.k8s.io/v1/namespaces/default/roles/${name}
  kubernetes_role_v1: *role
  kubernetes_cluster_role: &clusterRole
    <<: *role
    look: apis/rbac.authorization.k8s.io/v1/clusterroles/${name}
  kubernetes_cluster_role_v1: *clusterRole
  kubernetes_role_binding: &binding
    forProvider:
      metadata: *named
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subject: [{kind: ServiceAccount, name: first}]
    edit: {subject: [{kind: ServiceAccount, name: second}]}
    look: apis/rbac.authorization.k8s.io/v1/namespaces/default/rolebindings/${name}
  kubernetes_role_binding_v1: *binding
  kubernetes_cluster_role_binding: &clusterBinding
    <<: *binding
    look: apis/rbac.authorization.k8s.io/v1/clusterrolebindings/${name}
  kubernetes_cluster_role_binding_v1: *clusterBinding
  kubernetes_certificate_signing_request_v1:
    forProvider:
      metadata: *named
      spec: {request: "${request}", signerName: kubernetes.io/kube-apiserver-client, usages: [client auth]}
    edit: {spec: {usages: [client auth, digital signature]}}
    replace: true
    unseen: The plugin deletes the request once it has the certificate

  # Extensions of the API server. Their rules match a group that it does not have.
  kubernetes_api_service:
    forProvider:
      metadata: {name: v1.first.example.com}
      spec: {group: first.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
    edit: {spec: {versionPriority: 2}}
    look: apis/apiregistration.k8s.io/v1/apiservices/v1.first.example.com
  kubernetes_api_service_v1:
    forProvider:
      metadata: {name: v1.second.example.com}
      spec: {group: second.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
    edit: {spec: {versionPriority: 2}}
    look: apis/apiregistration.k8s.io/v1/apiservices/v1.second.example.com
  kubernetes_mutating_webhook_configuration: &mutating
    forProvider:
      metadata: *named
      webhook:
        - &webhook
          name: hook.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          clientConfig: {url: "https://${stub}"}
          rule: &rules [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
    edit: {webhook: [{<<: *webhook, timeoutSeconds: 5}]}
    look: apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/${name}
  kubernetes_mutating_webhook_configuration_v1: *mutating
  kubernetes_validating_webhook_configuration: &validating
    <<: *mutating
    look: apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/${name}
  kubernetes_validating_webhook_configuration_v1: *validating
  kubernetes_validating_admission_policy_v1:
    forProvider:
      metadata: *named
      spec:
        failurePolicy: Fail
        auditAnnotations: [{key: round, valueExpression: "'first'"}]
        matchConstraints: {resourceRules: *rules}
        validations: [{expression: "true", message: first}]
    edit: {spec: {validations: [{expression: "true", message: second}]}}
    look: apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/${name}
    has: second

cannot:
  Uses a beta API that Kubernetes 1.34 no longer serves:
    - kubernetes_certificate_signing_request
    - kubernetes_cron_job
    - kubernetes_csi_driver
    - kubernetes_horizontal_pod_autoscaler_v2beta2
    - kubernetes_ingress
    - kubernetes_pod_disruption_budget
