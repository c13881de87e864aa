# Written by 'make manifests' from kubernetes/chart. Edit the chart, not this file.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  # Mutators run in the order of their names, and this one sorts after LWS's.
  name: podmuster
  labels:
    app.kubernetes.io/name: podmuster
webhooks:
  - name: workloads.podmuster.io
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: ["leaderworkerset.x-k8s.io"], apiVersions: ["v1"], resources: ["leaderworkersets","leaderworkersets/scale"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["disaggregatedset.x-k8s.io"], apiVersions: ["v1"], resources: ["disaggregatedsets"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["jobset.x-k8s.io"], apiVersions: ["v1alpha2"], resources: ["jobsets"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["trainer.kubeflow.org"], apiVersions: ["v1alpha1"], resources: ["trainjobs"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["trainer.kubeflow.org"], apiVersions: ["v1alpha1"], resources: ["trainingruntimes"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["trainer.kubeflow.org"], apiVersions: ["v1alpha1"], resources: ["clustertrainingruntimes"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["ray.io"], apiVersions: ["v1"], resources: ["rayclusters"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["ray.io"], apiVersions: ["v1"], resources: ["rayjobs"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["ray.io"], apiVersions: ["v1"], resources: ["raycronjobs"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["ray.io"], apiVersions: ["v1"], resources: ["rayservices"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v2beta1"], resources: ["mpijobs"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["pytorchjobs","pytorchjobs/scale"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["tfjobs"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["xgboostjobs"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["jaxjobs","jaxjobs/scale"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["paddlejobs","paddlejobs/scale"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["kubeflow.org"], apiVersions: ["v1"], resources: ["mpijobs"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["flux-framework.org"], apiVersions: ["v1alpha2"], resources: ["miniclusters","miniclusters/scale"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["ensemble.flux-framework.org"], apiVersions: ["v1alpha1"], resources: ["ensembles"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["batch.volcano.sh"], apiVersions: ["v1alpha1"], resources: ["jobs"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["sparkoperator.k8s.io"], apiVersions: ["v1beta2"], resources: ["sparkapplications"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["grove.io"], apiVersions: ["v1alpha1"], resources: ["podcliquesets"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["workloads.x-k8s.io"], apiVersions: ["v1alpha2","v1alpha1"], resources: ["rolebasedgroups"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["serving.kserve.io"], apiVersions: ["v1alpha2","v1alpha1"], resources: ["llminferenceservices"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["workload.codeflare.dev"], apiVersions: ["v1beta2"], resources: ["appwrappers"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["scheduling.k8s.io"], apiVersions: ["v1beta1","v1alpha2","v1alpha3"], resources: ["podgroups"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["scheduling.k8s.io"], apiVersions: ["v1beta1","v1alpha2","v1alpha3"], resources: ["workloads"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["scheduling.volcano.sh"], apiVersions: ["v1beta1"], resources: ["podgroups"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["scheduling.x-k8s.io"], apiVersions: ["v1alpha1"], resources: ["podgroups"]}
      - {operations: [CREATE, UPDATE], apiGroups: ["scheduling.run.ai"], apiVersions: ["v2alpha2"], resources: ["podgroups"]}
    matchConditions:
      - name: changed-by-someone-else
        expression: |-
          request.userInfo.username != 'system:serviceaccount:podmuster-system:podmuster' &&
          (oldObject == null
            || object.?spec != oldObject.?spec
            || object.metadata.?labels != oldObject.metadata.?labels
            || object.metadata.?annotations != oldObject.metadata.?annotations)
          && (!authorizer.serviceAccount('podmuster-system', 'podmuster-off').group('podmuster.io').resource('switches').check('use').allowed() || authorizer.serviceAccount('podmuster-system', 'podmuster-nobody').group('podmuster.io').resource('switches').check('use').allowed())
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service: {name: podmuster, namespace: podmuster-system, path: /validate, port: 443}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","podmuster-system"]

  # Anyone can write an owner reference, so only Kubernetes' own controllers get a child past this entry with one.
  - name: built-in.podmuster.io
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs]}
      - {operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments, statefulsets]}
      - {operations: [CREATE, UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    matchConditions:
      - name: asks-for-a-claim-gang-or-queue
        expression: |-
          request.userInfo.username != 'system:serviceaccount:podmuster-system:podmuster' &&
          !(request.kind.kind in ['Pod', 'ReplicaSet'] && object.metadata.?ownerReferences.hasValue()
            && (request.userInfo.username == 'system:kube-controller-manager'
              || request.userInfo.username.startsWith('system:serviceaccount:kube-system:'))) &&
          (request.kind.kind != 'Pod' || oldObject == null
            || object.metadata.?labels != oldObject.metadata.?labels
            || object.metadata.?annotations != oldObject.metadata.?annotations) &&
          (oldObject == null
            || object.?spec != oldObject.?spec
            || object.metadata.?labels != oldObject.metadata.?labels
            || object.metadata.?annotations != oldObject.metadata.?annotations) &&
          [object, oldObject].exists(o, o != null && [
            dyn(o),
            dyn(o.?spec.?template.orValue({})),
            dyn(o.?spec.?jobTemplate.orValue({})),
            dyn(o.?spec.?jobTemplate.?spec.?template.orValue({}))
          ].exists(t,
            t.?spec.?resourceClaims.hasValue()
            || t.?spec.?schedulingGroup.hasValue()
            || t.?spec.?scheduling.hasValue()
            || t.?spec.?schedulerName.orValue('default-scheduler') != 'default-scheduler'
            || [dyn(t.?metadata.?labels.orValue({})), dyn(t.?metadata.?annotations.orValue({}))].exists(keys, size(keys) > 100 || keys.exists(key,
                 key.startsWith('podmuster.io/')
                 || key.startsWith('kueue.x-k8s.io/')
                 || key.startsWith('leaderworkerset.sigs.k8s.io/')
                 || key.startsWith('scheduling.k8s.io/')
                 || key.contains('volcano.sh/')
                 || key.startsWith('scheduling.x-k8s.io/')
                 || key.startsWith('pod-group')
                 || key.startsWith('kai.scheduler/')
                 || key.contains('scheduling.koordinator.sh/')
                 || key.startsWith('yunikorn.apache.org/')))))
          && (!authorizer.serviceAccount('podmuster-system', 'podmuster-off').group('podmuster.io').resource('switches').check('use').allowed() || authorizer.serviceAccount('podmuster-system', 'podmuster-nobody').group('podmuster.io').resource('switches').check('use').allowed())
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service: {name: podmuster, namespace: podmuster-system, path: /validate, port: 443}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","podmuster-system"]

  # Workloads with several pods or with devices, which the entry above does not get. Nobody asked Podmuster to look at them, so it never fails closed.
  - name: ordinary.podmuster.io
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs]}
      - {operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments, statefulsets]}
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    # The condition would turn these away too, but only after the API server has converted the pod for it.
    objectSelector:
      matchExpressions:
        - {key: podmuster.io/gang, operator: DoesNotExist}
        - {key: leaderworkerset.sigs.k8s.io/name, operator: DoesNotExist}
    matchConditions:
      - name: has-several-pods-or-devices
        expression: |-
          !(object.metadata.?ownerReferences.hasValue()
            && (request.kind.kind == 'Pod' || request.userInfo.username == 'system:kube-controller-manager'
              || request.userInfo.username.startsWith('system:serviceaccount:kube-system:'))) &&
          (oldObject == null || object.?spec != oldObject.?spec) &&
          [dyn(object.?spec.?jobTemplate.orValue(object))].exists(o,
            o.?spec.?replicas.orValue(1) > 1 || o.?spec.?parallelism.orValue(1) > 1
            || [dyn(o.?spec.?template.orValue(o))].exists(t,
              [t.?spec.?containers.orValue([]) + t.?spec.?initContainers.orValue([])].exists(all, size(all) > 100
                   || all.exists(c, [dyn(c.?resources.?limits.orValue({})), dyn(c.?resources.?requests.orValue({}))]
                        .exists(names, size(names) > 16 || names.exists(name, name.contains('/'))))))) &&
          ![object, oldObject].exists(o, o != null && [
            dyn(o),
            dyn(o.?spec.?template.orValue({})),
            dyn(o.?spec.?jobTemplate.orValue({})),
            dyn(o.?spec.?jobTemplate.?spec.?template.orValue({}))
          ].exists(t,
            t.?spec.?resourceClaims.hasValue()
            || t.?spec.?schedulingGroup.hasValue()
            || t.?spec.?scheduling.hasValue()
            || t.?spec.?schedulerName.orValue('default-scheduler') != 'default-scheduler'
            || [dyn(t.?metadata.?labels.orValue({})), dyn(t.?metadata.?annotations.orValue({}))].exists(keys, size(keys) > 100 || keys.exists(key,
                 key.startsWith('podmuster.io/')
                 || key.startsWith('kueue.x-k8s.io/')
                 || key.startsWith('leaderworkerset.sigs.k8s.io/')
                 || key.startsWith('scheduling.k8s.io/')
                 || key.contains('volcano.sh/')
                 || key.startsWith('scheduling.x-k8s.io/')
                 || key.startsWith('pod-group')
                 || key.startsWith('kai.scheduler/')
                 || key.contains('scheduling.koordinator.sh/')
                 || key.startsWith('yunikorn.apache.org/')))))
          && (!authorizer.serviceAccount('podmuster-system', 'podmuster-off').group('podmuster.io').resource('switches').check('use').allowed() || authorizer.serviceAccount('podmuster-system', 'podmuster-nobody').group('podmuster.io').resource('switches').check('use').allowed())
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service: {name: podmuster, namespace: podmuster-system, path: /validate, port: 443}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","podmuster-system"]

  # Lifting the offload gate would run a pod both here and at the remote site, so the off switch spares this entry.
  # It goes by the gate and has no selector, since a label can be removed unseen, through the status route.
  - name: offloaded-pods.podmuster.io
    rules:
      - {operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    matchConditions:
      - name: offloaded
        expression: |-
          [object, oldObject].exists(o, o != null
            && o.?spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'podmuster.io/offload'))
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Fail
    timeoutSeconds: 3
    clientConfig:
      service: {name: podmuster, namespace: podmuster-system, path: /validate, port: 443}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","podmuster-system"]
