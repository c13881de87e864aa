# Written by 'make manifests' from kubernetes/chart. Edit the chart, not this file.
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  # Mutators run in the order of their names, and this one sorts after LWS's.
  name: podmuster
  labels:
    app.kubernetes.io/name: podmuster
webhooks:
  # A member that is created without its group cannot be mended afterwards.
  - name: gang-pods.podmuster.io
    rules:
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    objectSelector:
      matchExpressions:
        - {key: podmuster.io/gang, operator: Exists}
        - {key: podmuster.io/gang, operator: NotIn, values: [none]}
        - {key: podmuster.io/offload, operator: DoesNotExist}
    matchConditions:
      - name: switched-on
        expression: |-
          (!authorizer.serviceAccount('podmuster-system', 'podmuster-off').group('podmuster.io').resource('switches').check('use').allowed() || authorizer.serviceAccount('podmuster-system', 'podmuster-nobody').group('podmuster.io').resource('switches').check('use').allowed())
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    reinvocationPolicy: IfNeeded
    failurePolicy: Fail
    timeoutSeconds: 3
    clientConfig:
      service: {name: podmuster, namespace: podmuster-system, path: /mutate, port: 443}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","podmuster-system"]

  # Without its gate such a pod would run in this cluster, so the off switch spares this entry.
  - name: offload-pods.podmuster.io
    rules:
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    objectSelector:
      matchExpressions:
        - {key: podmuster.io/offload, operator: Exists}
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    reinvocationPolicy: IfNeeded
    failurePolicy: Fail
    timeoutSeconds: 3
    clientConfig:
      service: {name: podmuster, namespace: podmuster-system, path: /mutate, port: 443}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","podmuster-system"]

  - name: lws-pods.podmuster.io
    rules:
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    objectSelector:
      matchExpressions:
        - {key: leaderworkerset.sigs.k8s.io/name, operator: Exists}
        - {key: podmuster.io/gang, operator: NotIn, values: [workload, replica, role, existing]}
        - {key: podmuster.io/offload, operator: DoesNotExist}
    matchConditions:
      - name: switched-on
        expression: |-
          (!authorizer.serviceAccount('podmuster-system', 'podmuster-off').group('podmuster.io').resource('switches').check('use').allowed() || authorizer.serviceAccount('podmuster-system', 'podmuster-nobody').group('podmuster.io').resource('switches').check('use').allowed())
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    reinvocationPolicy: IfNeeded
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service: {name: podmuster, namespace: podmuster-system, path: /mutate, port: 443}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","podmuster-system"]

  # While Podmuster is down, such a workload is admitted as it was written.
  - name: default-gang.podmuster.io
    rules:
      - {operations: [CREATE], apiGroups: ["leaderworkerset.x-k8s.io"], apiVersions: ["v1"], resources: ["leaderworkersets"]}
      - {operations: [CREATE], apiGroups: ["jobset.x-k8s.io"], apiVersions: ["v1alpha2"], resources: ["jobsets"]}
      - {operations: [CREATE], apiGroups: ["ray.io"], apiVersions: ["v1"], resources: ["rayclusters"]}
      - {operations: [CREATE], apiGroups: ["kubeflow.org"], apiVersions: ["v2beta1"], resources: ["mpijobs"]}
      - {operations: [CREATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["pytorchjobs"]}
      - {operations: [CREATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["tfjobs"]}
      - {operations: [CREATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["xgboostjobs"]}
      - {operations: [CREATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["jaxjobs"]}
      - {operations: [CREATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["paddlejobs"]}
      - {operations: [CREATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["mpijobs"]}
    matchConditions:
      - name: switched-on
        expression: |-
          (!authorizer.serviceAccount('podmuster-system', 'podmuster-off').group('podmuster.io').resource('switches').check('use').allowed() || authorizer.serviceAccount('podmuster-system', 'podmuster-nobody').group('podmuster.io').resource('switches').check('use').allowed())
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    reinvocationPolicy: IfNeeded
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service: {name: podmuster, namespace: podmuster-system, path: /mutate, port: 443}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","podmuster-system"]
        - {key: podmuster.io/default-gang, operator: In, values: [enabled]}

  # Puts back the labels that an update drops; the selector also matches the old object. It fails open, or Kueue could not suspend the workload in an outage.
  - name: default-gang-updates.podmuster.io
    rules:
      - {operations: [UPDATE], apiGroups: ["leaderworkerset.x-k8s.io"], apiVersions: ["v1"], resources: ["leaderworkersets"]}
      - {operations: [UPDATE], apiGroups: ["jobset.x-k8s.io"], apiVersions: ["v1alpha2"], resources: ["jobsets"]}
      - {operations: [UPDATE], apiGroups: ["ray.io"], apiVersions: ["v1"], resources: ["rayclusters"]}
      - {operations: [UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v2beta1"], resources: ["mpijobs"]}
      - {operations: [UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["pytorchjobs"]}
      - {operations: [UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["tfjobs"]}
      - {operations: [UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["xgboostjobs"]}
      - {operations: [UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["jaxjobs"]}
      - {operations: [UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["paddlejobs"]}
      - {operations: [UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["mpijobs"]}
    objectSelector:
      matchExpressions:
        - {key: podmuster.io/default-gang, operator: Exists}
    matchConditions:
      - name: changed
        expression: |-
          (object.?spec != oldObject.?spec || object.metadata.?labels != oldObject.metadata.?labels)
          && (!authorizer.serviceAccount('podmuster-system', 'podmuster-off').group('podmuster.io').resource('switches').check('use').allowed() || authorizer.serviceAccount('podmuster-system', 'podmuster-nobody').group('podmuster.io').resource('switches').check('use').allowed())
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    reinvocationPolicy: IfNeeded
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service: {name: podmuster, namespace: podmuster-system, path: /mutate, port: 443}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","podmuster-system"]

  - name: defaults.podmuster.io
    rules:
      - {operations: [CREATE], apiGroups: ["trainer.kubeflow.org"], apiVersions: ["v1alpha1"], resources: ["trainjobs"]}
      - {operations: [CREATE], apiGroups: ["flux-framework.org"], apiVersions: ["v1alpha2"], resources: ["miniclusters"]}
      - {operations: [CREATE], apiGroups: ["ensemble.flux-framework.org"], apiVersions: ["v1alpha1"], resources: ["ensembles"]}
    matchConditions:
      - name: changed
        expression: |-
          (oldObject == null
            || object.?spec != oldObject.?spec
            || object.metadata.?labels != oldObject.metadata.?labels
            || object.metadata.?annotations != oldObject.metadata.?annotations)
          && (!authorizer.serviceAccount('podmuster-system', 'podmuster-off').group('podmuster.io').resource('switches').check('use').allowed() || authorizer.serviceAccount('podmuster-system', 'podmuster-nobody').group('podmuster.io').resource('switches').check('use').allowed())
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    reinvocationPolicy: IfNeeded
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service: {name: podmuster, namespace: podmuster-system, path: /mutate, port: 443}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","podmuster-system"]
