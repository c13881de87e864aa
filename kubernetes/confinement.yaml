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
  matchConditions:
    - name: by-podmuster
      expression: request.userInfo.username == 'system:serviceaccount:podmuster-system:podmuster'
  variables:
    - name: labels
      expression: "[dyn(object.metadata.?labels.orValue({})), dyn(oldObject.metadata.?labels.orValue({}))]"
    - name: annotations
      expression: "[dyn(object.metadata.?annotations.orValue({})), dyn(oldObject.metadata.?annotations.orValue({}))]"
    - name: finalizers
      expression: "[dyn(object.metadata.?finalizers.orValue([])), dyn(oldObject.metadata.?finalizers.orValue([]))]"
    - name: gates
      expression: object.spec.?schedulingGates.orValue([]).map(gate, gate.name)
    - name: oldGates
      expression: oldObject.spec.?schedulingGates.orValue([]).map(gate, gate.name)
  validations:
    - message: Podmuster may lift only the gate podmuster.io/pod-group
      reason: Forbidden
      expression: variables.oldGates.all(gate, gate == 'podmuster.io/pod-group' || gate in variables.gates)
    - message: Podmuster may change only labels that start with podmuster.io/
      reason: Forbidden
      expression: |-
        variables.labels.all(side, side.all(key, key.startsWith('podmuster.io/')
          || variables.labels.all(other, key in other && other[key] == side[key])))
    - message: Podmuster may change only annotations that start with podmuster.io/
      reason: Forbidden
      expression: |-
        variables.annotations.all(side, side.all(key, key.startsWith('podmuster.io/')
          || variables.annotations.all(other, key in other && other[key] == side[key])))
    - message: Podmuster may change only finalizers that start with podmuster.io/
      reason: Forbidden
      expression: |-
        variables.finalizers.all(side, side.all(name, name.startsWith('podmuster.io/')
          || variables.finalizers.all(other, name in other)))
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
