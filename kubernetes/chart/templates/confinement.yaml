{{- if and .Values.confinement.enabled (include "podmuster.enforcesAnywhere" .) }}
# RBAC can grant a patch of the whole pod only, images included. This narrows it to what Podmuster owns.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: podmuster-pods
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods, pods/status]}
  matchConditions:
    - name: by-podmuster
      expression: request.userInfo.username == '{{ include "podmuster.user" . }}'
  variables:
    {{- range list "labels" "annotations" }}
    - name: {{ . }}
      expression: "[dyn(object.metadata.?{{ . }}.orValue({})), dyn(oldObject.metadata.?{{ . }}.orValue({}))]"
    {{- end }}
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
    {{- range list "labels" "annotations" }}
    - message: Podmuster may change only {{ . }} that start with podmuster.io/
      reason: Forbidden
      expression: |-
        variables.{{ . }}.all(side, side.all(key, key.startsWith('podmuster.io/')
          || variables.{{ . }}.all(other, key in other && other[key] == side[key])))
    {{- end }}
    - message: Podmuster may change only finalizers that start with podmuster.io/
      reason: Forbidden
      expression: |-
        variables.finalizers.all(side, side.all(name, name.startsWith('podmuster.io/')
          || variables.finalizers.all(other, name in other)))
    # The API server itself keeps the rest of a pod's spec from changing.
    - message: Podmuster may not change a pod's owners, containers, placement or deadlines
      reason: Forbidden
      expression: |-
        {{- range list "containers" "initContainers" "tolerations" "nodeSelector" "affinity" "activeDeadlineSeconds" "terminationGracePeriodSeconds" }}
        object.spec.?{{ . }} == oldObject.spec.?{{ . }} &&
        {{- end }}
        object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
    - message: Podmuster may write the status of offloaded pods only
      reason: Forbidden
      expression: request.?subResource.orValue('') != 'status' || 'podmuster.io/offload' in variables.oldGates
{{ include "podmuster.policyBinding" "podmuster-pods" }}
{{- end }}
