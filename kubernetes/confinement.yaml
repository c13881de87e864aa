# Written by 'make manifests' from kubernetes/chart. Edit the chart, not this file.
---
# RBAC can grant a patch of the whole pod only, images included. This narrows it to what Podmuster owns.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: podmuster-pods
  labels:
    app.kubernetes.io/name: podmuster
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods, pods/status]}
  # A write that at most lifts the gate and sets the rank passes every validation, so it is spared them:
  # they would make the API server convert the pod three more times.
  matchConditions:
    - name: by-podmuster
      expression: |-
        request.userInfo.username == 'system:serviceaccount:podmuster-system:podmuster' && !(
          request.?subResource.orValue('') == '' &&
          oldObject.spec.?schedulingGates.orValue([]).all(gate,
            gate.name == 'podmuster.io/pod-group' || gate in object.spec.?schedulingGates.orValue([])) &&
          (object.metadata.?labels == oldObject.metadata.?labels
            || [object, oldObject].all(o, o.metadata.?labels.orValue({}).all(key,
                 key == 'podmuster.io/rank' || object.metadata.?labels[?key] == oldObject.metadata.?labels[?key]))) &&
          object.metadata.?annotations == oldObject.metadata.?annotations &&
          object.metadata.?finalizers == oldObject.metadata.?finalizers &&
          object.spec.?containers == oldObject.spec.?containers &&
          object.spec.?initContainers == oldObject.spec.?initContainers &&
          object.spec.?tolerations == oldObject.spec.?tolerations &&
          object.spec.?nodeSelector == oldObject.spec.?nodeSelector &&
          object.spec.?affinity == oldObject.spec.?affinity &&
          object.spec.?activeDeadlineSeconds == oldObject.spec.?activeDeadlineSeconds &&
          object.spec.?terminationGracePeriodSeconds == oldObject.spec.?terminationGracePeriodSeconds &&
          object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences)
  # A policy sees a patch together with what mutating webhooks have added to it, hence extraKeyPrefixes.
  variables:
    - name: prefixes
      expression: '["podmuster.io/"]'
    - name: labels
      expression: "[dyn(object.metadata.?labels.orValue({})), dyn(oldObject.metadata.?labels.orValue({}))]"
    - name: foreignLabels
      expression: |-
        variables.labels.map(side, side.filter(key, !variables.prefixes.exists(prefix, key.startsWith(prefix))
          && !variables.labels.all(other, key in other && other[key] == side[key])))
        .filter(keys, keys.size() > 0)
    - name: annotations
      expression: "[dyn(object.metadata.?annotations.orValue({})), dyn(oldObject.metadata.?annotations.orValue({}))]"
    - name: foreignAnnotations
      expression: |-
        variables.annotations.map(side, side.filter(key, !variables.prefixes.exists(prefix, key.startsWith(prefix))
          && !variables.annotations.all(other, key in other && other[key] == side[key])))
        .filter(keys, keys.size() > 0)
    - name: finalizers
      expression: "[dyn(object.metadata.?finalizers.orValue([])), dyn(oldObject.metadata.?finalizers.orValue([]))]"
    - name: foreignFinalizers
      expression: |-
        variables.finalizers.map(side, side.filter(key, !variables.prefixes.exists(prefix, key.startsWith(prefix))
          && !variables.finalizers.all(other, key in other)))
        .filter(keys, keys.size() > 0)
    - name: gates
      expression: object.spec.?schedulingGates.orValue([]).map(gate, gate.name)
    - name: oldGates
      expression: oldObject.spec.?schedulingGates.orValue([]).map(gate, gate.name)
  validations:
    - message: Podmuster may lift only the gate podmuster.io/pod-group
      reason: Forbidden
      expression: variables.oldGates.all(gate, gate == 'podmuster.io/pod-group' || gate in variables.gates)
    - messageExpression: >-
        'Podmuster may change only labels that start with podmuster.io/, not ' + string(variables.foreignLabels[0][0])
        + '. If another webhook writes that key on update, add it to the Helm value confinement.extraKeyPrefixes'
      reason: Forbidden
      expression: variables.foreignLabels.size() == 0
    - messageExpression: >-
        'Podmuster may change only annotations that start with podmuster.io/, not ' + string(variables.foreignAnnotations[0][0])
        + '. If another webhook writes that key on update, add it to the Helm value confinement.extraKeyPrefixes'
      reason: Forbidden
      expression: variables.foreignAnnotations.size() == 0
    - messageExpression: >-
        'Podmuster may change only finalizers that start with podmuster.io/, not ' + string(variables.foreignFinalizers[0][0])
        + '. If another webhook writes that key on update, add it to the Helm value confinement.extraKeyPrefixes'
      reason: Forbidden
      expression: variables.foreignFinalizers.size() == 0
    # The API server itself keeps the rest of a pod's spec from changing.
    - message: Podmuster may not change a pod's owners, containers, placement or deadlines
      reason: Forbidden
      expression: |-
        object.spec.?containers == oldObject.spec.?containers &&
        object.spec.?initContainers == oldObject.spec.?initContainers &&
        object.spec.?tolerations == oldObject.spec.?tolerations &&
        object.spec.?nodeSelector == oldObject.spec.?nodeSelector &&
        object.spec.?affinity == oldObject.spec.?affinity &&
        object.spec.?activeDeadlineSeconds == oldObject.spec.?activeDeadlineSeconds &&
        object.spec.?terminationGracePeriodSeconds == oldObject.spec.?terminationGracePeriodSeconds &&
        object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
    - message: Podmuster may write the status of offloaded pods only
      reason: Forbidden
      expression: request.?subResource.orValue('') != 'status' || 'podmuster.io/offload' in variables.oldGates
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: podmuster-pods
  labels:
    app.kubernetes.io/name: podmuster
spec:
  policyName: podmuster-pods
  validationActions: [Deny]
